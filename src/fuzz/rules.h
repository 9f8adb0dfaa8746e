/* Shorthand for the tables of rules. */
#ifndef FUZZ_RULES_H
#define FUZZ_RULES_H

#include "fuzz/grammar.h"
#include "support/arena.h"

enum {
    OBJECT = 1 << SORT_OBJECT,
    BOX = 1 << SORT_BOX,
    ACTION = 1 << SORT_ACTION,
    MAPPER = 1 << SORT_MAPPER,
    INT = 1 << SORT_INT,
    SLOT = 1 << SORT_SLOT,
    PAIR = 1 << SORT_PAIR,
    WATCH = 1 << SORT_WATCH,
    NEST = 1 << SORT_NEST,
    RECT = 1 << SORT_RECT,
    OWNER = 1 << SORT_OWNER,
    RISKY = 1 << SORT_RISKY,
    LIGHT = 1 << SORT_LIGHT,
    SHAPE = 1 << SORT_SHAPE,
    HOLDER = 1 << SORT_HOLDER,
    VOID = 1 << SORT_VOID,
    OBJECTS = OBJECT | BOX,
    BLOCKS = ACTION | MAPPER,
    RETAINABLE = OBJECTS | BLOCKS,
    NILLED = RETAINABLE | SLOT | PAIR | NEST, /* wholly defined without an initialiser */
    STRUCTS = SLOT | PAIR | WATCH | NEST | RECT,
    CLASSES = OWNER | RISKY | LIGHT | SHAPE | HOLDER,
    RECORDS = STRUCTS | CLASSES,
    ANY = RETAINABLE | RECORDS | INT,
};

#define RETAINED "__attribute__((ns_returns_retained))"
#define DIRECT "__attribute__((objc_direct))"
#define PRECISE "__attribute__((objc_precise_lifetime))"
#define CONSUMED "__attribute__((ns_consumed))"

#endif

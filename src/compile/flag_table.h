/* What we do with each flag of cc1. */
#ifndef COMPILE_FLAG_TABLE_H
#define COMPILE_FLAG_TABLE_H

#include "options/options.h"

typedef enum { UNSTATED, STATED_ON, STATED_OFF } Stated;

/* The command line as written, before defaults and implications are applied. */
typedef struct {
    CompileOptions options;
    const char *triple, *runtime, *language, *standard, *optimization, *sdk_version, *float_abi;
    const char *code_generator_flag; /* the last that we could not pass on to LLVM */
    Stated weak, unroll_loops, finite_loops, sized_deallocation;
    bool runtime_has_weak, unsigned_char, builtin_headers;
} FlagValues;

typedef enum {
    STORE_NOTHING,
    STORE_BOOL,     /* `constant` */
    STORE_ENUM,     /* `constant` */
    STORE_TEXT,     /* the flag's value */
    STORE_NUMBER,   /* its value */
    STORE_CHOICE,   /* the position of its value among `choices` */
    STORE_IN_LIST,  /* its value */
    STORE_SPELLING, /* the flag itself */
} FlagStore;

typedef struct {
    FlagStore store;
    size_t offset; /* in FlagValues */
    unsigned constant;
    const char *choices; /* "a|b" */
} FlagEffect;

typedef struct {
    size_t word_count; /* 1 or 2; more than there are words if the value is missing */
    const char *value; /* or NULL */
    FlagEffect effect;
    bool for_parser;
    const char *refusal; /* what the flag asks for that we do not offer, or NULL */
} Flag;

/* Looks up the flag that `words` starts with. Returns false for one that is in no table. */
bool flag_table_find(const char *const *words, size_t count, Flag *flag);

#endif

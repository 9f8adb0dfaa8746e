/* Where the arguments that a prototype declares are among those of the IR. Nothing here fails: IR
 * that no prototype fits gets a signature without one. */
#ifndef EXECUTE_PROGRAM_SIGNATURE_H
#define EXECUTE_PROGRAM_SIGNATURE_H

#include "execute/program/program.h"

typedef struct {
    Parameter declared;
    unsigned first, count; /* the IR's arguments that carry it */
    bool is_indirect;      /* the one argument points to it */
} Passing;

struct Signature {
    const Prototype *prototype; /* or NULL */
    VEC(Passing) arguments;     /* all but a struct result's address and a selector */
    bool has_result_slot;
    unsigned selector; /* its position, or 0 if none is passed */
    bool returns_retained;
    const char *obstacle; /* why a call of it cannot be played, or NULL */
    bool is_ambiguous;    /* another prototype fits, under which other retains change hands */
};

/* The arguments of a call, or the parameters of a function. */
typedef struct {
    const Operand *operands;
    unsigned count;
    bool has_result_slot;
    Shape result;
} ArgumentList;

/* NULL if it does not fit. */
Signature *signature_fit(const Program *program, const Prototype *prototype, ArgumentList list);

/* For a call, from `caller`, of what the source knows by that name: a symbol, a selector, or "" for
 * a block or a pointer. */
const Signature *signature_of_site(const Program *program, CalleeKind kind, const char *name,
                                   const Body *caller, bool is_reclaimed, ArgumentList list);

const Signature *signature_of_code(const Program *program, Code *code);
ArgumentList code_parameters(const Code *code);

/* Where in a value's bytes the piece of it that follows `offset` begins. */
uint64_t piece_start(const Program *program, uint64_t offset);

#endif

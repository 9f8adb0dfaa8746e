/* A function, decoded once so that its paths can be followed many times: straight-line segments of
 * steps over numbered registers. An alloca that is only loaded and stored is a register too. */
#ifndef VERIFY_PROGRAM_PROGRAM_H
#define VERIFY_PROGRAM_PROGRAM_H

#include "ir/cfg.h"
#include "ir/contents.h"
#include "ir/operation.h"
#include "verify/program/convention.h"
#include "verify/program/value.h"

typedef uint32_t Register; /* 0 is none; the arguments come first */

typedef struct {
    Register reg;
    Value constant; /* if there is no register */
} Operand;

typedef struct {
    LLVMValueRef instruction;
    LLVMOpcode opcode;
    Register result;
    Register variable; /* the alloca that it declares, loads or stores, if that is a register */
    Operand *operands; /* of a call: the arguments */
    unsigned operand_count;
    Operation operation;
    bool is_length; /* it gives the length of a variable-length array of pointers */
    /* Filled in when the call is first reached. */
    const Convention *convention;
    const StructHelper *helper;
} Step;

typedef struct {
    Register to;
    Operand from;
} Move;

typedef struct {
    unsigned target;
    VEC(Move) moves; /* the target's phis */
    bool is_unwind;
} Edge;

typedef struct {
    LLVMBasicBlockRef block;
    VEC(Step) steps;
    VEC(Edge) edges;           /* in the order of the terminator's successors */
    VEC(Register) live;        /* on entry, after the moves */
    unsigned loop;             /* numbers the loop headers, round from 1 again; otherwise 0 */
    unsigned lowest_reachable; /* no path from here or later comes to a segment before that one */
    /* It only leads to the test of this flag of a conditional cleanup, by way of merges. */
    Register tested_flag;
    bool is_merge;   /* paths may meet here */
    bool can_return; /* without another exception */
    bool can_resume; /* it may go on unwinding into the caller */
    bool can_halt;   /* it leads to an endless call or loop, without an exception */
    bool is_reached; /* by any exploration so far */
} Segment;

typedef struct {
    LLVMValueRef value;
    bool is_variable; /* an alloca that is only loaded and stored */
    bool is_released; /* its value may go on to be released or returned */
    bool is_control;  /* it is an i1, or holds only constants that choose a branch */
    bool is_length;   /* a variable-length array's length comes from it */
    /* Of the two variables of a proven cleanup, which are never live: the segment of its test. */
    unsigned proven_test;
} RegisterFacts;

typedef struct {
    Arena *arena;
    LLVMValueRef function;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    unsigned word; /* the size of a pointer */
    bool is_optimized;
    bool has_proven_cleanups;
    bool has_lengths;      /* of variable-length arrays of pointers */
    VEC(Segment) segments; /* an edge that does not lead forward closes a loop */
    Cfg cfg;               /* of the segments */
    unsigned loop_count;
    VEC(RegisterFacts) registers;
    Register lost;               /* holds an object that is leaked unless the path halts */
    VEC(LLVMValueRef) constants; /* from FIRST_CONSTANT on */
    Map constant_ids;
    Map released_places; /* each Displaced whose contents the function releases */
} Program;

/* The function need not be valid. */
Program *program_decode(Arena *arena, LLVMValueRef function);

Value program_constant(Program *program, LLVMValueRef constant);
bool program_releases_from(const Program *program, Displaced place);

/* Fills in what the segments and registers know of one another. */
void program_analyze(Program *program);
/* From now on their variables are like any others. */
void program_forget_proven_cleanups(Program *program);
/* Parts of the analysis, which shorten the lives of locals. */
void program_place_allocas(Program *program);
void program_forget_saved_operands(Program *program);
void segment_insert(Program *program, Segment *segment, size_t position, Step step);

/* Whether it is a cmpxchg or an atomicrmw xchg of something as wide as a pointer. */
bool program_exchanges_word(const Program *program, LLVMValueRef instruction);

#endif

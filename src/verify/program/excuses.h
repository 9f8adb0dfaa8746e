/* What the programmer has taken out of ARC's hands for one object, by bridged casts and
 * __unsafe_unretained variables. Neither leaves a trace in IR, so an object is known by its origin.
 * A function that needs an excuse which is only possible is undecided. */
#ifndef VERIFY_PROGRAM_EXCUSES_H
#define VERIFY_PROGRAM_EXCUSES_H

#include "tree/forward.h"

#include <llvm-c/Types.h>

enum { UNLIMITED = 255 };

/* How many casts of one kind the object goes through. Each bound is at least the one before. */
typedef struct {
    uint8_t required; /* on every path that returns without an exception */
    uint8_t certain;  /* those that can only be this object's, if they are reached */
    uint8_t possible; /* or UNLIMITED */
} CastCount;

typedef enum { NEVER, POSSIBLY, CERTAINLY } Certainty;

typedef struct {
    CastCount retains;            /* __bridge_retained: each leaves a retain over */
    CastCount transfers;          /* __bridge_transfer: each brings one in */
    uint8_t bridged;              /* a Certainty: a C pointer to it is kept */
    uint8_t unretained;           /* a Certainty: it is put in __unsafe_unretained memory */
    bool has_only_counting_casts; /* so it cannot change sides without one being made */
} Excuses;

typedef enum {
    ORIGIN_PARAMETER,
    ORIGIN_CALL,
    ORIGIN_SUMMARY, /* it is anonymous (model/summary.c) */
    ORIGIN_MEMORY,
    ORIGIN_WEAK_SLOT,
    ORIGIN_BLOCK_LITERAL,
} OriginKind;

/* Where a function gets an object from. */
typedef struct {
    OriginKind kind;
    LLVMValueRef value; /* the argument or the call; of memory, the global if it is one */
    const Type *type;   /* of memory: as declared, or NULL */
    bool has_offset;
    int64_t offset; /* of memory: into the object or the struct */
    bool is_read;   /* of memory: it comes from there, and is not merely unknown */
} Origin;

/* Saturates at UNLIMITED. */
uint8_t cast_count_add(unsigned a, unsigned b);
/* Those of an object that may be either of two. */
Excuses excuses_of_either(Excuses a, Excuses b);
/* Those of an object that is both of two. */
Excuses excuses_of_both(Excuses a, Excuses b);
/* Those that hold whichever of the two paths was taken. */
Excuses excuses_in_common(Excuses a, Excuses b);
Excuses excuses_without_requirements(Excuses excuses);
bool excuses_equal(Excuses a, Excuses b);

#endif

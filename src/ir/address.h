/* Where a pointer leads, and what a function does with a local. Nothing here fails. */
#ifndef IR_ADDRESS_H
#define IR_ADDRESS_H

#include "ir/instruction.h"

typedef struct {
    LLVMValueRef base;
    int64_t offset; /* in bytes */
} Displaced;

/* Each index of a GEP adds `scale` times its value, or for a struct's field just `offset`. */
typedef struct {
    LLVMTargetDataRef layout;
    LLVMValueRef gep;
    LLVMTypeRef type;
    unsigned position;
    LLVMValueRef index; /* NULL for a field */
    int64_t scale, offset;
} GepStep;

/* Start from {.layout, .gep}. Returns false after the last index. */
bool gep_next_step(GepStep *step);

/* Looks through casts, aliases and GEPs with constant indices. */
Displaced pointer_displacement(LLVMTargetDataRef layout, LLVMValueRef pointer);

/* "Class.ivar", if the value is loaded from that ivar's offset variable; or NULL. */
const char *loaded_ivar_offset(LLVMValueRef value);

typedef enum {
    LOCAL_LOADED = 1 << 0,
    LOCAL_STORED = 1 << 1,
    LOCAL_MARKED = 1 << 2,    /* by llvm.lifetime */
    LOCAL_ASSIGNED = 1 << 3,  /* by objc_storeStrong */
    LOCAL_VOLATILE = 1 << 4,  /* a load or a store is */
    LOCAL_IN_PIECES = 1 << 5, /* it is accessed other than as one whole scalar */
    LOCAL_MANAGED = 1 << 6,   /* the ARC runtime gets it otherwise, and writes only pointers */
    LOCAL_ESCAPES = 1 << 7,   /* its address goes anywhere else */
} LocalUse;

typedef struct {
    unsigned kinds; /* each LocalUse that occurs */
    unsigned store_count;
    LLVMValueRef stored; /* by one of the stores */
} LocalUses;

/* Of an alloca and of the addresses that are derived from it. */
LocalUses local_uses(LLVMValueRef alloca);

#endif

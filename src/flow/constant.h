/* Reading a module's constants by address, as a running program would. Nothing here fails: what
 * cannot be read is NULL. */
#ifndef FLOW_CONSTANT_H
#define FLOW_CONSTANT_H

#include "flow/instruction.h"

#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* The function that a constant is, even if it is signed or converted; or NULL. */
LLVMValueRef constant_function(LLVMValueRef value);
bool constant_is_aggregate(LLVMValueRef value);
/* The scalar that a global's initialiser holds at that address. */
LLVMValueRef constant_at(LLVMTargetDataRef layout, Displaced address);
/* The C string that a pointer points to. */
const char *constant_string(LLVMTargetDataRef layout, LLVMValueRef pointer);

typedef struct {
    LLVMValueRef copy, dispose;
} BlockHelpers;

/* Those that a block's descriptor names. */
BlockHelpers descriptor_helpers(LLVMValueRef descriptor);

#endif

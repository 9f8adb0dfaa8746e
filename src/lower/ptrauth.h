/* Pointer authentication, as arm64e has it. Each kind of pointer has a schema: a key, and a
 * discriminator that may blend in the address where the pointer is stored. Where the flags leave a
 * kind unsigned, these functions change nothing and emit nothing. */
#ifndef LOWER_PTRAUTH_H
#define LOWER_PTRAUTH_H

#include "lower/lowering.h"

typedef enum {
    POINTER_UNSIGNED,
    POINTER_TO_FUNCTION,
    POINTER_TO_VTABLE,     /* of type information */
    POINTER_TO_BLOCK_CODE, /* a block's body, or a helper of a block or a __block variable */
    POINTER_TO_BLOCK_DESCRIPTOR,
    POINTER_TO_CLASS, /* an isa */
    POINTER_TO_SUPERCLASS,
    POINTER_TO_CLASS_DATA,
    POINTER_TO_METHOD_LIST,
    POINTER_TO_METHOD,
    POINTER_TO_SELECTOR, /* in an ivar */
} PointerKind;

bool ptrauth_signs(const ModuleLowering *ml, PointerKind kind);

/* For a kind whose schema takes no address. */
IrValue ptrauth_constant(ModuleLowering *ml, PointerKind kind, IrValue pointer);

/* Sign a pointer, unless it is null, in the initialiser that a variable already has: one of its
 * fields, or that field of each entry of the array in its field `table`. */
void ptrauth_sign_field(ModuleLowering *ml, PointerKind kind, IrValue variable, unsigned field);
void ptrauth_sign_column(ModuleLowering *ml, PointerKind kind, IrValue variable, unsigned table,
                         unsigned field);

/* What to store at `storage` for a pointer, and the pointer for what was loaded from there. Either
 * may be an integer with a pointer's bits. Null stays null. */
IrValue ptrauth_sign(Lowering *lw, PointerKind kind, IrValue pointer, Address storage);
IrValue ptrauth_authenticate(Lowering *lw, PointerKind kind, IrValue stored, Address storage);
/* Both in one step, which never exposes the bare pointer. */
IrValue ptrauth_move(Lowering *lw, PointerKind kind, IrValue stored, Address from, Address to);

/* The discriminator with which a call authenticates its callee; NO_VALUE if it is not signed. */
IrValue ptrauth_discriminator(Lowering *lw, PointerKind kind, Address storage);
/* The caller disposes of it. */
LLVMOperandBundleRef ptrauth_call_bundle(Lowering *lw, IrValue discriminator);

#endif

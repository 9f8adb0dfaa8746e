/* Blocks and __block variables. */
#ifndef LOWER_BLOCK_H
#define LOWER_BLOCK_H

#include "lower/local.h"

/* Builds the literal on the stack, or finds it among the globals, and emits its body. */
IrValue lower_block_literal(Lowering *lw, const Expr *literal);
/* A literal that captures nothing. `lw` is NULL outside functions, where `owner` names it. */
IrValue block_global(ModuleLowering *ml, Lowering *lw, const Expr *literal, const char *owner);
RValue lower_block_call(Lowering *lw, const Expr *call, Slot result);

/* In a block's body: takes the first parameter as the block itself. */
void block_bind_self(Lowering *lw, IrValue incoming);
/* In a block's body: where a captured variable is. */
Address block_captured_address(Lowering *lw, const VarDecl *variable);
/* Without ARC: sends copy and autorelease to a block that is returned. */
IrValue block_copy_and_autorelease(Lowering *lw, IrValue block);

/* --- Escaping __block variables, which live in a byref struct --- */

const IrType *byref_type(Lowering *lw, const VarDecl *variable, unsigned *alignment);
/* Fills in the struct's header. */
void byref_initialize(Lowering *lw, const Local *local);
void byref_push_cleanup(Lowering *lw, const Local *local);
/* The variable within the struct, or within the struct that it forwards to. */
Address byref_own_object(Lowering *lw, Address byref, const VarDecl *variable);
Address byref_forwarded_object(Lowering *lw, Address byref, const VarDecl *variable);

#endif

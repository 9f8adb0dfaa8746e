/* Blocks and __block variables, as the Blocks ABI lays them out. */
#ifndef LOWER_BLOCK_H
#define LOWER_BLOCK_H

#include "lower/cleanup.h"
#include "lower/local.h"

/* Builds the literal on the stack, or finds it among the globals, and emits its body. */
IrValue lower_block_literal(Lowering *lw, const Expr *literal);
/* Call it before entering the scope of an EXPR_CLEANUPS. */
void block_enter_full_expression(Lowering *lw, const Expr *full);
/* A literal that captures nothing, as part of a constant. */
IrValue block_global(ModuleLowering *ml, const Expr *literal);
RValue lower_block_call(Lowering *lw, const Expr *call, Slot result, bool is_result_unused);

/* In a block's body: takes the first parameter as the block itself. */
void block_bind_self(Lowering *lw, IrValue incoming);
/* In a block's body: where a captured variable is. */
Address block_captured_address(Lowering *lw, const VarDecl *variable);

/* --- The names of blocks' bodies, which depend on what was emitted before them --- */

/* A function that is not a block begins: blocks are numbered from the start again. */
void block_restart_numbering(ModuleLowering *ml);
/* A global's initialiser is about to be emitted: blocks in constants are now named after it. */
void block_name_after_global(ModuleLowering *ml, const VarDecl *global);
/* The "_2" of a function's second block, or nothing for its first. */
const char *block_ordinal(ModuleLowering *ml, const BlockDecl *block);
/* From 1, in the order of first asking. Blocks in constants and in mangled names share the count.
 */
unsigned block_number_in_module(ModuleLowering *ml, const BlockDecl *block);
/* The name that the block has as part of a constant. Its static variables are named after it. */
const char *block_name_in_constant(ModuleLowering *ml, const BlockDecl *block);

/* --- Escaping __block variables, which live in a byref struct --- */

const IrType *byref_type(Lowering *lw, const VarDecl *variable, unsigned *alignment);
/* Fills in the struct's header. */
void byref_initialize(Lowering *lw, const Local *local);
Cleanup byref_cleanup(const Local *local);
/* The variable within the struct, or within the struct that it forwards to. */
Address byref_own_object(Lowering *lw, Address byref, const VarDecl *variable);
Address byref_forwarded_object(Lowering *lw, Address byref, const VarDecl *variable);
/* Where an address inside such a variable lies by now, as code that ran since it was computed may
 * have copied a block. Any other address is returned as it is, and costs no code. */
Address byref_follow(Lowering *lw, Address address);

#endif

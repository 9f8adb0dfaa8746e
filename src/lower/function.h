/* The frame of every function that we define: the user's, methods, blocks and helpers. */
#ifndef LOWER_FUNCTION_H
#define LOWER_FUNCTION_H

#include "lower/lowering.h"

typedef struct {
    IrCallee code;
    const Signature *signature;
    const Type *result_type;
    const VarDecl *const *parameters; /* with self and _cmd, or a block's descriptor */
    size_t parameter_count;
    const FunctionDecl *function;
    const MethodDecl *method;
    const BlockDecl *block;
    struct BlockFrame *block_frame;
    const Stmt *body; /* if there is one: it is searched for jumps past declarations */
    SourceLoc loc;
    bool is_thunk;      /* it owns neither its arguments nor its result */
    bool lends_structs; /* a struct parameter is left for the callee to destroy */
} FunctionStart;

/* Emits the entry block, the return slot and the parameters, and pushes their cleanups. */
Lowering *function_begin(ModuleLowering *ml, const FunctionStart *start);
/* Runs the parameters' cleanups and returns. */
void function_end(Lowering *lw, SourceLoc closing_brace);

/* A parameter for a generated function. The name may be empty. */
const VarDecl *function_helper_parameter(ModuleLowering *ml, const Type *type, const char *name);

/* Emits the body of a C function into its symbol. */
void function_define(ModuleLowering *ml, const FunctionDecl *function, IrCallee code);

#endif

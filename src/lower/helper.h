/* Generated functions that take one or two pointers and return nothing: the helpers that copy
 * and destroy blocks, __block variables and C structs. */
#ifndef LOWER_HELPER_H
#define LOWER_HELPER_H

#include "lower/lowering.h"

enum { HELPER_MAX_PARAMETERS = 2 };

typedef struct {
    const char *name;
    LLVMLinkage linkage;
    const Type *parameter_type;
    const char *parameter_names[HELPER_MAX_PARAMETERS]; /* NULL for a nameless one */
    size_t parameter_count;
} HelperRequest;

typedef struct {
    Lowering *lw;
    IrCallee code;
    const VarDecl *parameters[HELPER_MAX_PARAMETERS];
} Helper;

/* Adds the function to the module and starts its body. */
Helper helper_begin(ModuleLowering *ml, const HelperRequest *request);
IrValue helper_argument(const Helper *helper, size_t index);
IrCallee helper_end(const Helper *helper);

#endif

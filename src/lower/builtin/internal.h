/* What the files of lower/builtin share. Each family of builtins is a table of rows. */
#ifndef LOWER_BUILTIN_INTERNAL_H
#define LOWER_BUILTIN_INTERNAL_H

#include "lower/builtin.h"
#include "tree/builtin_name.h"

typedef struct BuiltinCall BuiltinCall;

typedef struct {
    const char *name; /* a library function's stands for its __builtin_ twin too */
    const char *suffixes;
    RValue (*lower)(const BuiltinCall *call);
    const char *intrinsic; /* this and `variant` are for `lower` to interpret */
    int variant;
} Builtin;

struct BuiltinCall {
    Lowering *lw;
    const Builtin *builtin;
    const FunctionDecl *callee;
    const Expr *expr;
    Expr *const *args;
    size_t count;
    Slot slot;
};

/* Each table ends with a row that has no name. */
extern const Builtin control_builtins[], memory_builtins[], integer_builtins[], overflow_builtins[],
    math_builtins[], float_class_builtins[], sync_builtins[], complex_builtins[], os_log_builtins[];

#define NO_RESULT rvalue_scalar(NO_VALUE)

/* Calls the library function that the builtin stands for. */
RValue builtin_call_library(const BuiltinCall *call);
/* Passes every argument to the row's intrinsic, overloaded on the first one's type. */
RValue builtin_call_intrinsic(const BuiltinCall *call);
IrValue builtin_argument(const BuiltinCall *call, size_t index);
/* An argument that the language requires to be an integer constant. */
int64_t builtin_constant_argument(const BuiltinCall *call, size_t index);
const IrType *builtin_result_type(const BuiltinCall *call);

/* `overload` is NULL for an intrinsic that has one type only. */
IrValue call_intrinsic(Lowering *lw, const char *name, const IrType *overload,
                       const IrValue *arguments, size_t count);
/* A block that is placed at the end of the function at once. */
IrBlock append_block(Lowering *lw, const char *name);
/* An integer as wide as the value, with the same bits; and the way back. */
IrValue bits_of(Lowering *lw, IrValue value);
IrValue value_from_bits(Lowering *lw, IrValue bits, const IrType *type);

#endif

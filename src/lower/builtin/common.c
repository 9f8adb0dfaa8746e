/* The steps that builtins of several families take. */
#include "lower/builtin/internal.h"
#include "lower/call.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/symbol.h"
#include "lower/types.h"

RValue builtin_call_library(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    return lower_call_to(lw, call->expr, symbol_of_function(lw->module, call->callee), call->slot);
}

RValue builtin_call_intrinsic(const BuiltinCall *call) {
    IrValue *arguments = ARENA_ARRAY(call->lw->arena, IrValue, call->count);
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = builtin_argument(call, i);
    IrValue result = call_intrinsic(call->lw, call->builtin->intrinsic,
                                    call->count ? arguments[0].type : NULL, arguments, call->count);
    return type_is_void(call->expr->type) ? NO_RESULT : rvalue_scalar(result);
}

IrValue builtin_argument(const BuiltinCall *call, size_t index) {
    return lower_scalar(call->lw, call->args[index]);
}

int64_t builtin_constant_argument(const BuiltinCall *call, size_t index) {
    __int128 value = 0;
    if (!constant_integer_value(call->lw, call->args[index], &value))
        refuse(call->lw->module, call->args[index]->loc, "this argument of '%s'",
               call->callee->name);
    return (int64_t)value;
}

const IrType *builtin_result_type(const BuiltinCall *call) {
    return lower_type(call->lw->module, call->expr->type);
}

IrValue call_intrinsic(Lowering *lw, const char *name, const IrType *overload,
                       const IrValue *arguments, size_t count) {
    IrCallee intrinsic = ir_intrinsic(lw->ir, name, &overload, overload ? 1 : 0);
    return ir_call(lw->b, intrinsic, arguments, count, "");
}

IrBlock append_block(Lowering *lw, const char *name) {
    IrBlock block = ir_new_block(lw->b, name);
    LLVMAppendExistingBasicBlock(lw->b->function.pointer.ref, block);
    return block;
}

IrValue bits_of(Lowering *lw, IrValue value) {
    unsigned width = (unsigned)LLVMSizeOfTypeInBits(lw->ir->layout, value.type->llvm);
    return ir_cast(lw->b, value.type->kind == IR_POINTER ? LLVMPtrToInt : LLVMBitCast, value,
                   ir_integer(lw->ir, width), "");
}

IrValue value_from_bits(Lowering *lw, IrValue bits, const IrType *type) {
    return ir_cast(lw->b, type->kind == IR_POINTER ? LLVMIntToPtr : LLVMBitCast, bits, type, "");
}

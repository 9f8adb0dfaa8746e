/* Copying, filling, measuring and allocating memory. */
#include "lower/builtin/internal.h"
#include "lower/data.h"
#include "lower/expr.h"

typedef enum { COPY, COPY_TO_END, MOVE, MOVE_FROM_FIRST, FILL, ZERO } Transfer;

static RValue lower_transfer(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    Transfer transfer = call->builtin->variant;
    Address first = lower_pointer(lw, call->args[0]), second = NO_ADDRESS;
    IrValue byte = ir_const_null(lw->ir->i8);
    if (transfer == FILL)
        byte = ir_int_cast(lw->b, builtin_argument(call, 1), lw->ir->i8, false, "");
    else if (transfer != ZERO)
        second = lower_pointer(lw, call->args[1]);

    /* A checked transfer gets here only with a constant size. */
    size_t position = transfer == ZERO ? 1 : 2;
    IrValue size = call->count > 3
                       ? ir_const_int(lw->ir->intptr, builtin_constant_argument(call, position))
                       : builtin_argument(call, position);
    switch (transfer) {
    case COPY:
    case COPY_TO_END: ir_memcpy(lw->b, first, second, size, false); break;
    case MOVE: ir_memmove(lw->b, first, second, size, false); break;
    case MOVE_FROM_FIRST: ir_memmove(lw->b, second, first, size, false); break;
    default: ir_memset(lw->b, first, byte, size, false); break;
    }
    if (transfer == COPY_TO_END)
        return rvalue_scalar(
            ir_gep(lw->b, IR_GEP_INBOUNDS, lw->ir->i8, first.pointer, &size, 1, ""));
    return type_is_void(call->expr->type) ? NO_RESULT : rvalue_scalar(first.pointer);
}

/* These are the plain transfers under another name. */
static RValue lower_inline_transfer(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    lower_transfer(call);
    LLVMValueRef transfer = LLVMGetLastInstruction(lw->b->block);
    LLVMValueRef plain = LLVMGetCalledValue(transfer);
    const IrType *ptr = lw->ir->ptr, *size = lw->ir->intptr;
    IrCallee inlined = call->builtin->variant == COPY
                           ? ir_intrinsic(lw->ir, "llvm.memcpy.inline", IR_TYPES(ptr, ptr, size))
                           : ir_intrinsic(lw->ir, "llvm.memset.inline", IR_TYPES(ptr, size));
    LLVMSetOperand(transfer, (unsigned)LLVMGetNumOperands(transfer) - 1, inlined.pointer.ref);
    if (!LLVMGetFirstUse(plain))
        LLVMDeleteFunction(plain);
    return NO_RESULT;
}

/* A fortified call needs no check when the size is known to fit. */
static RValue lower_checked_transfer(const BuiltinCall *call) {
    __int128 size = 0, room = 0;
    bool fits = constant_integer_value(call->lw, call->args[2], &size) &&
                constant_integer_value(call->lw, call->args[3], &room) && size <= room;
    return fits ? lower_transfer(call) : builtin_call_library(call);
}

static bool has_counted_field(const Type *type) {
    if (type->kind == TYPE_POINTER)
        type = type->pointee;
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (attribute_has(&field->attributes, ATTR_COUNTED_BY) ||
            (field->type->kind == TYPE_RECORD && has_counted_field(field->type)))
            return true;
    }
    return false;
}

static bool reaches_counted_field(const Expr *expr, void *context) {
    return has_counted_field(expr->type) ||
           walk_expr_children(expr, &(Walker){reaches_counted_field, NULL, context});
}

static RValue lower_object_size(const BuiltinCall *call) {
    enum { WANTS_LOWER_BOUND = 2, LOWER_BOUND_OF_PART = 3 };
    Lowering *lw = call->lw;
    const IrType *result = builtin_result_type(call), *i1 = lw->ir->i1;
    int64_t type = builtin_constant_argument(call, 1);
    if (type == LOWER_BOUND_OF_PART)
        return rvalue_scalar(ir_const_null(result));
    if (call->builtin->variant && reaches_counted_field(call->args[0], NULL))
        refuse(lw->module, call->expr->loc,
               "the dynamic size of an object with a counted_by field");
    IrValue pointer = builtin_argument(call, 0);
    IrCallee measure = ir_intrinsic(lw->ir, "llvm.objectsize", IR_TYPES(result, pointer.type));
    IrValue null_is_unknown = ir_const_int(i1, 1);
    return rvalue_scalar(
        ir_call(lw->b, measure,
                IR_VALUES(pointer, ir_const_int(i1, (type & WANTS_LOWER_BOUND) != 0),
                          null_is_unknown, ir_const_int(i1, call->builtin->variant)),
                ""));
}

static RValue lower_alloca(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    const Target *target = &lw->options->target;
    bool is_narrow =
        target_is_arm32(target) || (target->arch == ARCH_ARM64 && target_is_darwin(target));
    unsigned alignment = is_narrow ? target->int64_align : 16;
    if (call->count > 1)
        alignment = (unsigned)builtin_constant_argument(call, 1) / 8;
    IrValue size = builtin_argument(call, 0);
    return rvalue_scalar(ir_dynamic_alloca(lw->b, lw->ir->i8, size, alignment, "").pointer);
}

const Builtin memory_builtins[] = {
    {"memcpy", "", lower_transfer, NULL, COPY},
    {"mempcpy", "", lower_transfer, NULL, COPY_TO_END},
    {"memmove", "", lower_transfer, NULL, MOVE},
    {"bcopy", "", lower_transfer, NULL, MOVE_FROM_FIRST},
    {"memset", "", lower_transfer, NULL, FILL},
    {"bzero", "", lower_transfer, NULL, ZERO},
    {"__builtin_memcpy_inline", "", lower_inline_transfer, NULL, COPY},
    {"__builtin_memset_inline", "", lower_inline_transfer, NULL, FILL},
    {"__builtin___memcpy_chk", "", lower_checked_transfer, NULL, COPY},
    {"__builtin___memmove_chk", "", lower_checked_transfer, NULL, MOVE},
    {"__builtin___memset_chk", "", lower_checked_transfer, NULL, FILL},
    {"__builtin_object_size", "", lower_object_size, NULL, false},
    {"__builtin_dynamic_object_size", "", lower_object_size, NULL, true},
    {"alloca", "_uninitialized _with_align _with_align_uninitialized ", lower_alloca, NULL, 0},
    {0},
};

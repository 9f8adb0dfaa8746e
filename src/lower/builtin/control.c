/* Hints to the optimiser, traps, the call stack, variadic arguments and constant objects. */
#include "lower/builtin/internal.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "tree/evaluate.h"

static RValue lower_first_argument(const BuiltinCall *call) {
    return rvalue_scalar(builtin_argument(call, 0));
}

static RValue lower_expect(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue arguments[3];
    arguments[0] = builtin_argument(call, 0);
    arguments[1] = builtin_argument(call, 1);
    if (!is_optimizing(lw->module))
        return rvalue_scalar(arguments[0]);
    if (call->count == COUNT(arguments))
        arguments[2] = constant_scalar(lw, call->args[2]);
    IrCallee expect = ir_intrinsic(lw->ir, call->builtin->intrinsic, IR_TYPES(arguments[0].type));
    return rvalue_scalar(ir_call(lw->b, expect, arguments, call->count, "expval"));
}

static RValue lower_unreachable(const BuiltinCall *call) {
    IrBuilder *b = call->lw->b;
    ir_unreachable(b);
    ir_enter_block(b, ir_new_block(b, "unreachable.cont"));
    return NO_RESULT;
}

static RValue lower_trap(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue trap = call_intrinsic(lw, "llvm.trap", NULL, NULL, 0);
    if (lw->attributed && lw->attributed->attributed.attributes->no_merge)
        ir_add_function_attribute(lw->ir, trap.ref, "nomerge");
    return NO_RESULT;
}

static RValue lower_assume(const BuiltinCall *call) {
    if (!expr_shows_side_effects(call->args[0]))
        call_intrinsic(call->lw, "llvm.assume", NULL, IR_VALUES(builtin_argument(call, 0)));
    return NO_RESULT;
}

static RValue lower_assume_aligned(const BuiltinCall *call) {
    IrValue operands[3];
    operands[0] = builtin_argument(call, 0);
    operands[1] = ir_const_int(call->lw->ir->intptr, builtin_constant_argument(call, 1));
    if (call->count == COUNT(operands))
        operands[2] = builtin_argument(call, 2);
    ir_assume_aligned(call->lw->b, operands, call->count);
    return rvalue_scalar(operands[0]);
}

/* What the folder could not decide is left to the optimiser. */
static RValue lower_constant_p(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    const Type *type = call->args[0]->type;
    bool may_become_constant = type_is_integer(type) || type_is_floating(type) ||
                               type->kind == TYPE_OBJECT_POINTER ||
                               type->kind == TYPE_BLOCK_POINTER;
    if (!may_become_constant)
        return rvalue_scalar(ir_const_null(builtin_result_type(call)));
    IrValue answer = builtin_call_intrinsic(call).scalar;
    return rvalue_scalar(ir_int_cast(lw->b, answer, builtin_result_type(call), false, ""));
}

static RValue lower_prefetch(const BuiltinCall *call) {
    enum { FOR_READING = 0, KEEP_IN_ALL_CACHES = 3, DATA_CACHE = 1 };
    const IrType *i32 = call->lw->ir->i32;
    IrValue address = builtin_argument(call, 0);
    int64_t access = call->count > 1 ? builtin_constant_argument(call, 1) : FOR_READING;
    int64_t locality = call->count > 2 ? builtin_constant_argument(call, 2) : KEEP_IN_ALL_CACHES;
    call_intrinsic(call->lw, "llvm.prefetch", address.type,
                   IR_VALUES(address, ir_const_int(i32, access), ir_const_int(i32, locality),
                             ir_const_int(i32, DATA_CACHE)));
    return NO_RESULT;
}

enum { NOT_OVERLOADED, OVERLOADED };

static RValue lower_stack_address(const BuiltinCall *call) {
    Ir *ir = call->lw->ir;
    IrValue depth = ir_const_int(ir->i32, builtin_constant_argument(call, 0));
    return rvalue_scalar(call_intrinsic(call->lw, call->builtin->intrinsic,
                                        call->builtin->variant == OVERLOADED ? ir->ptr : NULL,
                                        &depth, 1));
}

/* A va_list that is an array arrives decayed, and any other as an lvalue. */
static RValue lower_va_operation(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    IrValue lists[2];
    size_t count = (size_t)call->builtin->variant;
    for (size_t i = 0; i < count; i++) {
        const Expr *list = call->args[i];
        Address address =
            list->is_lvalue ? lower_lvalue(lw, list).address : lower_pointer(lw, list);
        lists[i] = address.pointer;
    }
    for (size_t i = 0; i < count; i++)
        lists[i] =
            ir_bitcast(lw->b, lists[i], lw->ir->ptr, count == 1 ? value_name(lists[i].ref) : "");
    call_intrinsic(lw, call->builtin->intrinsic, lw->ir->ptr, lists, count);
    return NO_RESULT;
}

static RValue lower_address_of(const BuiltinCall *call) {
    return rvalue_scalar(lower_lvalue(call->lw, call->args[0]).address.pointer);
}

static RValue lower_constant_string(const BuiltinCall *call) {
    return rvalue_scalar(constant_scalar(call->lw, call->expr));
}

const Builtin control_builtins[] = {
    {"__builtin_expect", "", lower_expect, "llvm.expect", 0},
    {"__builtin_expect_with_probability", "", lower_expect, "llvm.expect.with.probability", 0},
    {"__builtin_unpredictable", "", lower_first_argument, NULL, 0},
    {"__builtin_unreachable", "", lower_unreachable, NULL, 0},
    {"__builtin_trap", "", lower_trap, NULL, 0},
    {"__builtin_debugtrap", "", builtin_call_intrinsic, "llvm.debugtrap", 0},
    {"__builtin_assume", "", lower_assume, NULL, 0},
    {"__builtin_assume_aligned", "", lower_assume_aligned, NULL, 0},
    {"__builtin_constant_p", "", lower_constant_p, "llvm.is.constant", 0},
    {"__builtin_prefetch", "", lower_prefetch, NULL, 0},
    {"__builtin_readcyclecounter", "", builtin_call_intrinsic, "llvm.readcyclecounter", 0},
    {"__builtin_return_address", "", lower_stack_address, "llvm.returnaddress", NOT_OVERLOADED},
    {"__builtin_frame_address", "", lower_stack_address, "llvm.frameaddress", OVERLOADED},
    {"__builtin_extract_return_addr", "", lower_first_argument, NULL, 0},
    {"__builtin_frob_return_addr", "", lower_first_argument, NULL, 0},
    {"__builtin_addressof", "", lower_address_of, NULL, 0},
    {"va_start", "", lower_va_operation, "llvm.va_start", 1},
    {"__builtin_c23_va_start", "", lower_va_operation, "llvm.va_start", 1},
    {"va_end", "", lower_va_operation, "llvm.va_end", 1},
    {"va_copy", "", lower_va_operation, "llvm.va_copy", 2},
    {"__builtin___CFStringMakeConstantString", "", lower_constant_string, NULL, 0},
    {"__builtin___NSStringMakeConstantString", "", lower_constant_string, NULL, 0},
    {0},
};

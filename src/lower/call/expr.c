/* Call expressions. */
#include "lower/expr.h"
#include "lower/abi/convention.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"

static SignatureRequest request_for(ModuleLowering *ml, const FunctionType *type,
                                    size_t argument_count) {
    bool *is_noescape = ARENA_ARRAY(ml->arena, bool, argument_count + type->param_count);
    for (size_t i = 0; i < type->param_count; i++)
        is_noescape[i] = type->params[i].is_noescape;
    return (SignatureRequest){
        .result = type->result,
        .is_variadic = type->has_prototype ? type->is_variadic
                                           : convention_of(ml)->unprototyped_calls_are_variadic,
        .fixed_count = type->has_prototype ? type->param_count : argument_count,
        .is_noescape = is_noescape,
        .is_noreturn = type->is_noreturn,
        .returns_retained = type->returns_retained,
    };
}

/* The name of the function in a direct call, or of the pointer in an indirect one. */
static const Expr *reference_in(const Expr *call) {
    const Expr *callee = expr_skip_implicit_casts(call->call.callee);
    while (callee->kind == EXPR_UNARY &&
           (callee->unary.op == UNARY_DEREF || callee->unary.op == UNARY_ADDRESS))
        callee = expr_skip_implicit_casts(callee->unary.operand);
    return callee;
}

static bool is_tail_call(const Lowering *lw, const Expr *call) {
    const Stmt *wrapper = lw->attributed;
    return wrapper && wrapper->attributed.attributes->must_tail &&
           expr_skip_implicit_casts(wrapper->attributed.body->ret.value) == call;
}

static RValue call_with(Lowering *lw, const Expr *expr, Call call) {
    const ExprVec *arguments = &expr->call.args;
    CallArgs args = {0};
    if (type_is_method_pointer(expr->call.callee->type)) {
        Address object = lower_pointer(lw, arguments->items[0]);
        call.callee = cxx_load_method(lw, lower_scalar(lw, expr->call.callee), &object);
        call_add_argument(lw, &args, rvalue_scalar(object.pointer), arguments->items[0]->type);
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items + 1,
                             arguments->count - 1);
    } else if (expr->call.is_right_to_left) {
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items + 1, 1);
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items, 1);
        CallArg right = args.list.items[0];
        args.list.items[0] = args.list.items[1];
        args.list.items[1] = right;
    } else {
        /* Clang names a member function after its object, and before the other arguments. */
        size_t objects = !call.callee.ref;
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items, objects);
        if (objects && !expr->call.is_virtual)
            symbol_of_function(lw->module, expr_direct_callee(expr));
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items + objects,
                             arguments->count - objects);
    }
    SignatureRequest request =
        request_for(lw->module, type_callee(expr->call.callee->type), arguments->count);
    call.signature = signature_of_call(lw->module, request, &args);
    call.function = expr_direct_callee(expr);
    call.is_virtual = expr->call.is_virtual;
    call.is_builtin = expr->call.is_builtin;
    call.is_noexcept = expr->call.is_noexcept;
    if (!call.callee.ref && !call.is_virtual)
        call.callee = symbol_of_function(lw->module, call.function);
    call.late_attributes = call.function ? reference_in(expr)->late_attributes : 0;
    if (reference_in(expr)->kind == EXPR_VARIABLE)
        call.pointer = reference_in(expr)->variable.decl;
    call.must_tail = is_tail_call(lw, expr);
    call.args = &args;
    return call_emit(lw, &call, NULL);
}

RValue lower_call_to(Lowering *lw, const Expr *expr, IrValue callee, Slot result) {
    return call_with(lw, expr, (Call){.callee = callee, .result = result});
}

RValue lower_call(Lowering *lw, const Expr *expr, Slot result, bool is_result_unused) {
    if (expr->call.callee->type->kind == TYPE_BLOCK_POINTER)
        return lower_block_call(lw, expr, result, is_result_unused);
    const FunctionDecl *function = expr_direct_callee(expr);
    if (function && reference_in(expr)->named_through)
        lower_ignored(lw, reference_in(expr)->named_through);
    RValue value;
    IrValue callee = NO_VALUE;
    if (function && function->builtin) {
        if (function != lw->function)
            callee = symbol_of_inline_replacement(lw->module, function);
        if (!callee.ref && lower_builtin(lw, expr, function, result, &value))
            return value;
    }
    Call call = {.callee = callee, .result = result, .is_result_unused = is_result_unused};
    if (callee.ref || (function && function->member.kind) ||
        type_is_method_pointer(expr->call.callee->type))
        return call_with(lw, expr, call);
    call.callee = function ? symbol_of_reference(lw->module, reference_in(expr))
                           : lower_scalar(lw, expr->call.callee);
    /* Even (*f)() calls through a pointer. */
    if (!function || expr_skip_implicit_casts(expr->call.callee) != reference_in(expr)) {
        if (function)
            call.callee = ptrauth_constant(lw->module, POINTER_TO_FUNCTION, call.callee);
        call.discriminator = ptrauth_discriminator(lw, POINTER_TO_FUNCTION, NO_ADDRESS);
    }
    return call_with(lw, expr, call);
}

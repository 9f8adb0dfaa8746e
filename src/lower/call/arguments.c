/* Evaluation of a call's arguments. */
#include "lower/call/arguments.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "tree/evaluate.h"

struct Handover {
    ScopeDepth cleanup;
    LLVMValueRef placeholder;
};

void call_add_argument(Lowering *lw, CallArgs *args, RValue value, const Type *type) {
    vec_push(lw->arena, &args->list, (CallArg){.type = type, .value = value});
}

void call_take_over(Lowering *lw, CallArgs *args, ScopeDepth cleanup) {
    vec_push(lw->arena, &args->handovers,
             ARENA_BOX(lw->arena, struct Handover, cleanup, cleanup_placeholder(lw)));
}

/* The callee destroys the struct, but until the call begins, leaving early must do so. */
static RValue lower_consumed_struct(Lowering *lw, CallArgs *args, const Expr *argument) {
    Slot slot = temporary_slot(lw, argument->type, "agg.tmp");
    slot.is_destroyed_elsewhere = true;
    lower_aggregate(lw, argument, slot);

    call_take_over(
        lw, args,
        cleanup_push_temporary(
            lw,
            destroy_cleanup(ON_EXIT_OR_UNWIND, slot.address, argument->type, destroy_struct,
                            BECAUSE(SPEC_STRUCT_FIELDS, "an argument whose call is never made"))));
    return rvalue_aggregate(slot.address);
}

void call_hand_over_arguments(Lowering *lw, const CallArgs *args) {
    for (size_t i = args->handovers.count; i-- > 0;) {
        const struct Handover *handover = args->handovers.items[i];
        cleanup_deactivate(lw, handover->cleanup, handover->placeholder);
        LLVMInstructionEraseFromParent(handover->placeholder);
    }
}

static CallArg lower_argument(Lowering *lw, CallArgs *args, const Expr *expr) {
    if (lw->edition->leaves_variadic_blocks && expr_is_cast(expr, CAST_ARC_EXTEND_BLOCK))
        expr = expr->cast.operand;
    CallArg argument = {.type = expr->type};
    if (expr->kind == EXPR_WRITEBACK) {
        argument.value = rvalue_scalar(writeback_lower_argument(lw, args, expr));
    } else if (type_is_consumed_record(expr->type)) {
        argument.value = lower_consumed_struct(lw, args, expr);
    } else if (type_is_aggregate(expr->type) && expr_is_cast(expr, CAST_LOAD) &&
               !is_lowering_cxx(lw->module)) {
        argument.is_uncopied = true;
        argument.source = lower_lvalue(lw, expr->cast.operand);
        argument.value = rvalue_aggregate(argument.source.address);
    } else {
        argument.value = lower_to_temporary(lw, expr);
    }
    return argument;
}

static bool is_consumed_object(const Expr *argument) {
    bool is_object = type_is_retainable(argument->type);
    while (expr_is_cast(argument, CAST_BITCAST) || expr_is_cast(argument, CAST_NO_OP))
        argument = argument->cast.operand;
    return is_object && expr_is_cast(argument, CAST_ARC_PRODUCE);
}

/* A struct that is still in a __block variable is read only at the call, and a later argument may
 * have moved it. */
static void follow_moved_structs(Lowering *lw, CallArg *lowered, const Expr *const *arguments,
                                 size_t count) {
    bool may_have_moved = false;
    for (size_t n = count; n-- > 0;) {
        size_t i = signature_nth_in_order(lw->module, n, count);
        if (may_have_moved && lowered[i].is_uncopied) {
            lowered[i].source.address = byref_follow(lw, lowered[i].source.address);
            lowered[i].value.address = lowered[i].source.address;
        }
        may_have_moved |= expr_has_side_effects(arguments[i]);
    }
}

void call_lower_arguments(Lowering *lw, CallArgs *args, const Expr *const *arguments,
                          size_t count) {
    size_t first = args->list.count;
    for (size_t n = 0; n < count; n++)
        vec_push(lw->arena, &args->list, (CallArg){0});
    VEC(Guard) guards = {0};
    for (size_t n = 0; n < count; n++) {
        size_t i = signature_nth_in_order(lw->module, n, count);
        CallArg argument = lower_argument(lw, args, arguments[i]);
        args->list.items[first + i] = argument;
        if (is_consumed_object(arguments[i]))
            vec_push(lw->arena, &guards, arc_guard_pending(lw, (Owned){argument.value.scalar}));
    }
    if (lw->edition->fixes.forwards_struct_arguments && count)
        follow_moved_structs(lw, args->list.items + first, arguments, count);
    while (guards.count)
        guard_end(lw, guards.items[--guards.count]);
}

const Signature *signature_of_call(ModuleLowering *ml, SignatureRequest request,
                                   const CallArgs *args) {
    const Type **types = ARENA_ARRAY(ml->arena, const Type *, args->list.count);
    for (size_t i = 0; i < args->list.count; i++)
        types[i] = args->list.items[i].type;
    request.parameters = types;
    request.count = args->list.count;
    return signature_get(ml, &request);
}

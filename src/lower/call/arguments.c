/* Evaluation of a call's arguments. */
#include "lower/call/arguments.h"

#include "lower/access.h"
#include "lower/destroy.h"
#include "lower/expr.h"

struct Handover {
    ScopeDepth cleanup;
    LLVMValueRef placeholder;
};

void call_add_argument(Lowering *lw, CallArgs *args, RValue value, const Type *type) {
    vec_push(lw->arena, &args->list, (CallArg){.type = type, .value = value});
}

/* The callee destroys the struct, but until the call begins, leaving early must do so. */
static void lower_consumed_struct(Lowering *lw, CallArgs *args, const Expr *argument) {
    Slot slot = temporary_slot(lw, argument->type, "agg.tmp");
    slot.is_destroyed_elsewhere = true;
    lower_aggregate(lw, argument, slot);
    call_add_argument(lw, args, rvalue_aggregate(slot.address), argument->type);

    struct Handover *handover = ARENA_NEW(lw->arena, struct Handover);
    handover->cleanup = cleanup_push_temporary(
        lw, destroy_cleanup(ON_EXIT_OR_UNWIND, slot.address, argument->type, destroy_struct,
                            BECAUSE(SPEC_STRUCT_FIELDS, "an argument whose call is never made")));
    handover->placeholder = cleanup_placeholder(lw);
    vec_push(lw->arena, &args->handovers, handover);
}

void arguments_hand_over(Lowering *lw, const CallArgs *args) {
    for (size_t i = args->handovers.count; i-- > 0;) {
        const struct Handover *handover = args->handovers.items[i];
        cleanup_deactivate(lw, handover->cleanup, handover->placeholder);
        LLVMInstructionEraseFromParent(handover->placeholder);
    }
}

static void lower_argument(Lowering *lw, CallArgs *args, const Expr *argument) {
    const Type *type = argument->type;
    if (argument->kind == EXPR_WRITEBACK) {
        writeback_lower_argument(lw, args, argument);
    } else if (type->kind == TYPE_RECORD && type_is_nontrivial(type)) {
        lower_consumed_struct(lw, args, argument);
    } else if (type_is_aggregate(type) && expr_is_cast(argument, CAST_LOAD)) {
        LValue source = lower_lvalue(lw, argument->cast.operand);
        vec_push(lw->arena, &args->list,
                 (CallArg){.type = type,
                           .value = rvalue_aggregate(source.address),
                           .is_uncopied = true,
                           .source = source});
    } else {
        call_add_argument(lw, args, lower_to_temporary(lw, argument), type);
    }
}

void call_lower_arguments(Lowering *lw, CallArgs *args, const Expr *const *arguments,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        lower_argument(lw, args, arguments[i]);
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

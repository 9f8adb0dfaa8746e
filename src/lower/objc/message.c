/* Message expressions: the receiver and its ownership, and the sends that become plain calls. */
#include "lower/arc.h"
#include "lower/expr.h"
#include "lower/objc/send.h"
#include "lower/runtime_call.h"
#include "lower/types.h"

/* --- Messages that the runtime has a function for --- */

typedef struct {
    const char *selector;
    ObjcEntry entry;
    ObjcRuntimeFeature feature;
    bool is_for_classes;
    TypeKind result;
} Shortcut;

static const Shortcut shortcuts[] = {
    {"alloc", ENTRY_ALLOC, RUNTIME_HAS_ALLOC, true, TYPE_OBJECT_POINTER},
    {"allocWithZone:", ENTRY_ALLOC_WITH_ZONE, RUNTIME_HAS_ALLOC, true, TYPE_OBJECT_POINTER},
    {"retain", ENTRY_RETAIN, RUNTIME_HAS_RETAIN_RELEASE, false, TYPE_OBJECT_POINTER},
    {"autorelease", ENTRY_AUTORELEASE, RUNTIME_HAS_RETAIN_RELEASE, false, TYPE_OBJECT_POINTER},
    {"release", ENTRY_RELEASE, RUNTIME_HAS_RETAIN_RELEASE, false, TYPE_VOID},
};

/* The functions take no arguments: the only one that they stand for is a null zone. */
static bool has_no_argument_but_null(const CallArgs *args) {
    if (args->list.count != 1)
        return args->list.count == 0;
    const CallArg *zone = &args->list.items[0];
    return zone->type->kind == TYPE_POINTER && ir_is_null(zone->value.scalar);
}

static bool runtime_offers(const Lowering *lw, ObjcRuntimeFeature shortcut) {
    bool is_sent = shortcut == RUNTIME_HAS_ALLOC        ? lw->edition->sends_alloc
                   : shortcut == RUNTIME_HAS_ALLOC_INIT ? lw->edition->sends_alloc_init
                                                        : lw->edition->sends_retain_release;
    return !is_sent && objc_runtime_has(lw->options->runtime, shortcut);
}

static const Shortcut *find_shortcut(const Lowering *lw, const Send *send) {
    if (send->is_to_super || !lw->options->convert_messages_to_runtime_calls)
        return NULL;
    for (size_t i = 0; i < COUNT(shortcuts); i++) {
        const Shortcut *shortcut = &shortcuts[i];
        if (string_equal(send->selector, shortcut->selector) &&
            runtime_offers(lw, shortcut->feature) &&
            (send->is_to_class || !shortcut->is_for_classes) &&
            send->result_type->kind == shortcut->result && has_no_argument_but_null(send->args))
            return shortcut;
    }
    return NULL;
}

static IrValue call_shortcut(Lowering *lw, ObjcEntry entry, IrValue receiver, const Type *result) {
    if (ir_is_null(receiver))
        return type_is_void(result) ? NO_VALUE : receiver;
    IrValue value = runtime_call_or_invoke(lw, objc_entry(lw->module, entry), &receiver, 1, "");
    if (type_is_void(result))
        return NO_VALUE;
    if (entry == ENTRY_AUTORELEASE && LLVMIsACallInst(value.ref))
        LLVMSetTailCall(value.ref, true);
    return ir_bitcast(lw->b, value, lower_type(lw->module, result), "");
}

static bool is_object_message(const Expr *expr, const char *selector) {
    return expr->kind == EXPR_MESSAGE && expr->type->kind == TYPE_OBJECT_POINTER &&
           string_equal(expr->message.selector, selector);
}

/* The inner message of [[cls alloc] init], where one call can stand for both; or NULL. */
static const Message *fusable_allocation(const Lowering *lw, const Expr *expr) {
    if (!runtime_offers(lw, RUNTIME_HAS_ALLOC_INIT) || !is_object_message(expr, "init") ||
        expr->message.receiver_kind != RECEIVER_INSTANCE)
        return NULL;
    const Expr *inner = expr_skip_casts(expr->message.receiver);
    if (!is_object_message(inner, "alloc"))
        return NULL;
    const Message *alloc = &inner->message;
    if (alloc->receiver_kind == RECEIVER_INSTANCE)
        return alloc->receiver->type->kind == TYPE_OBJECT_POINTER &&
                       type_is_class(alloc->receiver->type) &&
                       !alloc->receiver->type->object.protocol_count
                   ? alloc
                   : NULL;
    return alloc->receiver_kind == RECEIVER_CLASS ? alloc : NULL;
}

static IrValue lower_alloc_init(Lowering *lw, const Expr *expr, const Message *alloc) {
    IrValue class_object = alloc->receiver_kind == RECEIVER_CLASS
                               ? objc_abi(lw->module)->class_object(lw, alloc->receiver_class)
                               : lower_scalar(lw, alloc->receiver);
    return call_shortcut(lw, ENTRY_ALLOC_INIT, class_object, expr->type);
}

/* The variable in [weak retain], which is read and retained in one step; or NULL. */
static const Expr *retained_weak_lvalue(const Message *message) {
    if (!message->method || message->method->family != FAMILY_RETAIN ||
        message->receiver_kind != RECEIVER_INSTANCE || !expr_is_cast(message->receiver, CAST_LOAD))
        return NULL;
    const Expr *lvalue = message->receiver->cast.operand;
    return lvalue->type->qualifiers.ownership == OWNERSHIP_WEAK ? lvalue : NULL;
}

/* --- The receiver --- */

static bool method_has(const Message *message, Attribute attribute) {
    return message->method && attribute_has(&message->method->attributes, attribute);
}

/* Whether nothing is sure to keep the receiver alive while a pointer into it is in use. */
static bool may_die_early(const Message *message) {
    if (message->receiver_kind != RECEIVER_INSTANCE)
        return false;
    const Expr *receiver = message->receiver;
    if (receiver->kind == EXPR_OPAQUE && receiver->opaque.source)
        receiver = receiver->opaque.source;
    if (!expr_is_cast(receiver, CAST_LOAD))
        return true;
    const Expr *lvalue = receiver->cast.operand;
    if (lvalue->kind == EXPR_OPAQUE && lvalue->opaque.source)
        lvalue = lvalue->opaque.source;
    if (lvalue->type->qualifiers.ownership != OWNERSHIP_STRONG)
        return true;
    const VarDecl *captured = expr_captured_variable(lvalue);
    if (captured)
        return lvalue->is_parenthesized ||
               !attribute_has(&captured->attributes, ATTR_PRECISE_LIFETIME);
    if (lvalue->kind == EXPR_IVAR || lvalue->kind == EXPR_MEMBER)
        return false;
    if (lvalue->kind != EXPR_VARIABLE || lvalue->is_parenthesized)
        return true;
    const VarDecl *variable = lvalue->variable.decl;
    return var_has_local_storage(variable) &&
           !attribute_has(&variable->attributes, ATTR_PRECISE_LIFETIME);
}

static IrValue lower_borrowed_receiver(Lowering *lw, const Message *message) {
    switch (message->receiver_kind) {
    case RECEIVER_INSTANCE: return lower_scalar(lw, message->receiver);
    case RECEIVER_CLASS: return objc_abi(lw->module)->class_object(lw, message->receiver_class);
    default: return message->receiver ? lower_scalar(lw, message->receiver) : send_load_self(lw);
    }
}

/* As a receiver, such a block is retained like any object, and not copied. */
static bool is_unowned_block(const Expr *expr) {
    if (expr->type->kind != TYPE_BLOCK_POINTER)
        return false;
    return expr->kind == EXPR_BLOCK ||
           (expr_is_cast(expr, CAST_LOAD) &&
            expr->cast.operand->type->qualifiers.ownership != OWNERSHIP_WEAK);
}

static IrValue lower_consumed_receiver(Lowering *lw, const Message *message) {
    Reason reason = BECAUSE(SPEC_CONSUMED_PARAMETERS, "the receiver, which the method consumes");
    if (message->receiver_kind == RECEIVER_INSTANCE && !is_unowned_block(message->receiver))
        return arc_lower_retained(lw, message->receiver, reason).value;
    return arc_retain_object(lw, lower_borrowed_receiver(lw, message), reason).value;
}

/* A delegate init call takes over the retain that self holds, and needs none of its own. */
static bool owns_receiver(const Message *message) {
    return method_has(message, ATTR_NS_CONSUMES_SELF) && !message->is_delegate_init;
}

static IrValue lower_receiver(Lowering *lw, const Message *message) {
    if (!lw->options->arc)
        return lower_borrowed_receiver(lw, message);
    IrValue receiver = owns_receiver(message) ? lower_consumed_receiver(lw, message)
                                              : lower_borrowed_receiver(lw, message);
    if (method_has(message, ATTR_RETURNS_INNER_POINTER) && may_die_early(message))
        receiver = arc_retain_autorelease(
            lw, type_id(lw->module->unit->types), receiver,
            BECAUSE(SPEC_INTERIOR_POINTERS, "the receiver, to outlive a pointer into it"));
    return receiver;
}

static bool is_to_class(const Message *message) {
    if (message->receiver_kind != RECEIVER_INSTANCE)
        return message->receiver_kind != RECEIVER_SUPER_INSTANCE;
    const Type *type = message->receiver->type;
    return type_is_class(type) && !type->object.protocol_count;
}

/* --- The send --- */

static RValue send_message(Lowering *lw, const Expr *expr, Slot result, bool is_result_unused) {
    const Message *message = &expr->message;
    CallArgs args = {0};
    Send send = {
        .receiver = lower_receiver(lw, message),
        .named_class = message->receiver_kind == RECEIVER_CLASS ? message->receiver_class : NULL,
        .is_to_super = message->receiver_kind == RECEIVER_SUPER_INSTANCE ||
                       message->receiver_kind == RECEIVER_SUPER_CLASS,
        .is_to_class = is_to_class(message),
        .selector = message->selector,
        .method = message->method,
        .args = &args,
        .result_type = message->method ? message->method->result : expr->type,
        .result = result,
        .is_result_unused = is_result_unused,
    };
    bool is_consumed = lw->options->arc && owns_receiver(message);
    Guard guard = is_consumed ? arc_guard_pending(lw, (Owned){send.receiver}) : (Guard){0};
    call_lower_arguments(lw, &args, (const Expr *const *)message->args.items, message->args.count);
    guard_end(lw, guard);
    if (lw->edition->fixes.hands_over_before_nil_test) {
        call_hand_over_arguments(lw, &args);
        args.handovers.count = 0;
    }

    /* The arguments may still read self, so it is given up only now. */
    if (message->is_delegate_init) {
        Address self = send_self_address(lw);
        ir_store(lw->b, ir_const_null(self.element), self);
    }
    const Shortcut *shortcut = find_shortcut(lw, &send);
    RValue value =
        shortcut ? rvalue_scalar(call_shortcut(lw, shortcut->entry, send.receiver, expr->type))
                 : send_dispatch(lw, &send);
    if (message->is_delegate_init)
        ir_store(lw->b, value.scalar, send_self_address(lw));
    return value;
}

static RValue lower_any_send(Lowering *lw, const Expr *expr, Slot result, bool is_result_unused) {
    const Expr *weak = retained_weak_lvalue(&expr->message);
    if (weak) {
        Reason reason = BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "a weak reference that is sent retain");
        return rvalue_scalar(
            arc_load_weak_retained(lw, lower_lvalue(lw, weak).address, reason).value);
    }
    const Message *alloc = fusable_allocation(lw, expr);
    if (alloc)
        return rvalue_scalar(lower_alloc_init(lw, expr, alloc));
    return send_message(lw, expr, result, is_result_unused);
}

RValue lower_message(Lowering *lw, const Expr *message, Slot result, bool is_result_unused) {
    RValue value = lower_any_send(lw, message, result, is_result_unused);
    /* A related result type, or a type argument, says more than the method's declaration. */
    if (type_is_retainable(message->type))
        value.scalar = ir_bitcast(lw->b, value.scalar, lower_type(lw->module, message->type), "");
    return value;
}

IrValue objc_copy_and_autorelease(Lowering *lw, IrValue block) {
    const Type *type = type_id(lw->module->unit->types);
    IrValue copy = objc_send(lw, block, "copy", &(CallArgs){.list = {0}}, type, NULL).scalar;
    return objc_send(lw, copy, "autorelease", &(CallArgs){.list = {0}}, type, NULL).scalar;
}

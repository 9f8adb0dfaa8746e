/* Dispatch: objc_msgSend and its variants, message references, and direct calls. */
#include "lower/objc/send.h"
#include "lower/access.h"
#include "lower/objc/direct.h"
#include "lower/objc/method.h"
#include "lower/runtime/apple/apple.h"
#include "lower/runtime_call.h"
#include "lower/types.h"

#include <string.h>

static const char *const variant_suffixes[] = {"", "_stret", "_fpret", "_fp2ret"};

static Variant send_variant(Lowering *lw, const Send *send, const Signature *signature) {
    if (signature_result_displaces_arguments(lw->module, signature))
        return VARIANT_STRET;
    return send->is_to_super ? VARIANT_PLAIN : x87_variant(&lw->options->target, send->result_type);
}

static const char *messenger_name(Lowering *lw, const Send *send, Variant variant) {
    return arena_printf(lw->arena, "objc_msgSend%s%s", send->is_to_super ? "Super2" : "",
                        variant_suffixes[variant]);
}

static const IrType *messenger_result(Ir *ir, Variant variant) {
    const IrType *extended = ir_float(ir, LLVMX86_FP80TypeKind);
    switch (variant) {
    case VARIANT_STRET: return ir->void_type;
    case VARIANT_FPRET: return ir_float(ir, LLVMDoubleTypeKind);
    case VARIANT_FP2RET: return ir_struct(ir, IR_TYPES(extended, extended), false);
    default: return ir->ptr;
    }
}

static IrValue messenger(Lowering *lw, const Send *send, Variant variant, IrValue target) {
    Ir *ir = lw->ir;
    const IrType *parameters[] = {ir->ptr, target.type, ir->ptr};
    size_t skipped = send->is_to_super && variant == VARIANT_STRET ? 0 : 1;
    const IrType *type = ir_function_type(ir, messenger_result(ir, variant), parameters + skipped,
                                          COUNT(parameters) - skipped, true);
    const char *name = messenger_name(lw, send, variant);
    bool is_new = !ir_find_symbol(ir, name).ref;
    IrValue function = runtime_function(lw->module, name, type).pointer;
    if (is_new && variant == VARIANT_PLAIN && !send->is_to_super)
        ir_add_function_attribute(ir, function.ref, "nonlazybind");
    return function;
}

/* --- Message references: a function and a selector, which the runtime may rebind --- */

/* The selectors that old runtimes keep in a vtable. */
static const char *const vtable_selectors[] = {
    "alloc",
    "allocWithZone:",
    "autorelease",
    "class",
    "count",
    "isEqual:",
    "isEqualToString:",
    "isFlipped",
    "isKindOfClass:",
    "length",
    "objectAtIndex:",
    "objectForKey:",
    "release",
    "respondsToSelector:",
    "retain",
    "self",
};

static bool uses_message_reference(const Lowering *lw, const char *selector) {
    if (lw->options->dispatch_method != DISPATCH_MIXED)
        return lw->options->dispatch_method == DISPATCH_NON_LEGACY;
    for (size_t i = 0; i < COUNT(vtable_selectors); i++)
        if (string_equal(selector, vtable_selectors[i]))
            return true;
    return false;
}

static Address message_reference(Lowering *lw, const Send *send, Variant variant, IrValue target) {
    enum { REFERENCE_ALIGNMENT = 16 };
    ModuleLowering *ml = lw->module;
    Ir *ir = lw->ir;
    const char *fixup = arena_printf(lw->arena, "%s_fixup", messenger_name(lw, send, variant));
    char *name =
        arena_printf(lw->arena, "%s_%s", apple_metadata_name(ml, "_", fixup), send->selector);
    for (char *colon = strchr(name, ':'); colon; colon = strchr(colon, ':'))
        *colon = '_';

    const AppleTypes *types = &apple(ml)->types;
    IrValue reference = ir_find_symbol(ir, name);
    if (!reference.ref) {
        const IrType *second = ir_pointer_to(ir, send->is_to_super ? types->super_message_reference
                                                                   : types->message_reference);
        const IrType *type = ir_function_type(ir, ir->ptr, IR_TYPES(target.type, second), true);
        IrValue function = runtime_function(ml, fixup, type).pointer;
        IrValue selector = apple_string(ml, STRING_METHOD_NAME, send->selector);
        reference = variable_add(
            ml, name, ir_const_literal_struct(ir, IR_VALUES(function, selector), false),
            LLVMWeakAnyLinkage, apple_section(ml, "__objc_msgrefs", "coalesced"));
        LLVMSetVisibility(reference.ref, LLVMHiddenVisibility);
        LLVMSetAlignment(reference.ref, REFERENCE_ALIGNMENT);
    }
    return (Address){ir_const_cast(reference, ir_pointer_to(ir, types->message_reference)),
                     types->message_reference, lw->options->target.pointer_size};
}

/* --- Skipping the send for a nil receiver --- */

/* Returns the block that runs in its place. */
static IrBlock nil_check_begin(Lowering *lw, IrValue receiver) {
    IrBlock if_nil = ir_new_block(lw->b, "msgSend.null-receiver");
    IrBlock otherwise = ir_new_block(lw->b, "msgSend.call");
    ir_cond_br(lw->b, ir_test_null(lw->b, receiver, ""), if_nil, otherwise);
    ir_enter_block(lw->b, otherwise);
    return if_nil;
}

static RValue nil_check_end(Lowering *lw, IrBlock if_nil, const Send *send, RValue result) {
    IrBlock sent = lw->b->block;
    IrBlock done = ir_new_block(lw->b, "msgSend.cont");
    ir_br(lw->b, done);

    ir_enter_block(lw->b, if_nil);
    destroy_consumed_arguments(lw, send);
    if (result.kind == RVALUE_AGGREGATE && !send->is_result_unused)
        zero_fill(lw, result.address, send->result_type);

    ir_enter_block(lw->b, done);
    return merge_with_zero(lw, result, sent, if_nil);
}

/* --- The send --- */

/* The first argument: the receiver, or for super a struct that holds it and the current class. */
static CallArg lower_target(Lowering *lw, const Send *send) {
    TypeTable *types = lw->module->unit->types;
    if (!send->is_to_super)
        return (CallArg){.type = type_id(types), .value = rvalue_scalar(send->receiver)};
    const Type *super_type = apple(lw->module)->types.super;
    Address super = temporary(lw, super_type, "objc_super");
    IrValue receiver = ir_bitcast(lw->b, send->receiver, lw->ir->ptr, "");
    ir_store(lw->b, receiver, ir_field(lw->b, super, 0, ""));
    IrValue start = apple_super_start(lw, send_enclosing_method(lw)->interface,
                                      send->is_to_class ? SIDE_CLASS : SIDE_INSTANCE);
    start = ir_bitcast(lw->b, start, lw->ir->ptr, "");
    ir_store(lw->b, start, ir_field(lw->b, super, 1, ""));
    return (CallArg){.type = type_pointer_to(types, super_type),
                     .value = rvalue_scalar(super.pointer)};
}

/* Fills in the second argument, unless that is done already. */
static void load_selector(Lowering *lw, const Send *send, CallArgs *args) {
    RValue *selector = &args->list.items[1].value;
    if (!selector->scalar.ref)
        *selector = rvalue_scalar(apple_selector(lw, send->selector, send->method));
}

static RValue call_method(Lowering *lw, const Send *send, const Call *call, bool may_be_nil) {
    LLVMValueRef instruction;
    RValue result = call_emit(lw, call, &instruction);
    if (!may_be_nil && send->method && attribute_has(&send->method->attributes, ATTR_NORETURN))
        ir_add_function_attribute(lw->ir, instruction, "noreturn");
    return result;
}

static RValue send_through_reference(Lowering *lw, const Send *send, Call *call, CallArgs *args) {
    /* clang forgets here what it has to do for the arguments after the call. */
    if (args->handovers.count)
        refuse(lw->module, NO_LOC, "a struct that owns objects, sent through a message reference");
    if (send->method && method_is_direct(send->method) && send->method->is_variadic)
        refuse(lw->module, NO_LOC, "a variadic direct method, sent through a message reference");
    args->writebacks.count = 0;
    IrValue target = args->list.items[0].value.scalar;
    Variant variant = send_variant(lw, send, call->signature);
    if (variant == VARIANT_FP2RET)
        variant = VARIANT_PLAIN;
    bool checks_nil =
        (variant == VARIANT_STRET && !send->is_to_super) || send_consumes_arguments(lw, send);
    IrBlock if_nil = checks_nil ? nil_check_begin(lw, target) : NULL;
    Address reference = message_reference(lw, send, variant, target);
    args->list.items[1].value = rvalue_scalar(ir_const_cast(reference.pointer, lw->ir->ptr));
    call->callee = ir_load(lw->b, ir_field(lw->b, reference, 0, ""), "msgSend_fn");
    RValue result = call_emit(lw, call, NULL);
    return if_nil ? nil_check_end(lw, if_nil, send, result) : result;
}

static IrValue direct_callee(Lowering *lw, const MethodDecl *method, bool may_be_nil) {
    bool needs_thunk = direct_methods_have_thunks(lw->module) && !method->is_variadic &&
                       (may_be_nil || !method->is_instance);
    return (needs_thunk ? direct_thunk : method_direct_function)(lw->module, method);
}

/* --- Stubs, which the linker makes. One loads the selector, and perhaps the class. --- */

static bool names_class_symbol(const Lowering *lw, const Send *send) {
    const ClassDecl *interface = send->named_class;
    return lw->options->class_selector_stubs && interface && send->is_to_class &&
           !attribute_has(&interface->attributes, ATTR_OBJC_RUNTIME_VISIBLE) &&
           !attribute_has(&interface->attributes, ATTR_OBJC_CLASS_STUB);
}

static bool uses_stub(const Lowering *lw, const Send *send) {
    return !send->is_to_super && (lw->options->selector_stubs || names_class_symbol(lw, send));
}

/* Also replaces the arguments that the stub supplies. */
static IrValue stub_for(Lowering *lw, const Send *send, CallArgs *args) {
    Ir *ir = lw->ir;
    if (lw->options->target.arch != ARCH_ARM64)
        refuse(lw->module, NO_LOC, "a selector stub for another architecture than arm64");
    const char *name = arena_printf(lw->arena, "objc_msgSend$%s", send->selector);
    if (names_class_symbol(lw, send)) {
        name = arena_printf(lw->arena, "objc_msgSendClass$%s$_OBJC_CLASS_$_%s", send->selector,
                            send->named_class->runtime_name);
        args->list.items[0].value = rvalue_scalar(ir_const_poison(ir->ptr));
    }
    args->list.items[1].value = rvalue_scalar(ir_const_undef(ir->ptr));
    const IrType *type = ir_function_type(ir, ir->ptr, IR_TYPES(ir->ptr, ir->ptr), true);
    return runtime_function(lw->module, name, type).pointer;
}

RValue apple_send(Lowering *lw, const Send *send) {
    bool uses_reference = uses_message_reference(lw, send->selector);
    bool is_direct = !uses_reference && send->method && method_is_direct(send->method);
    CallArgs args = {0};
    vec_push(lw->arena, &args.list, lower_target(lw, send));
    if (!is_direct)
        vec_push(lw->arena, &args.list, (CallArg){.type = type_sel(lw->module->unit->types)});
    if (!uses_reference && lw->edition->loads_selector_first)
        load_selector(lw, send, &args);
    if (!send->is_to_super)
        args.list.items[0].value.scalar = ir_bitcast(lw->b, send->receiver, lw->ir->ptr, "");
    Call call = send_prepare_call(lw, send, &args);
    if (uses_reference)
        return send_through_reference(lw, send, &call, &args);

    bool may_be_nil = send_receiver_may_be_nil(lw, send);
    /* A thunk cannot pass variadic arguments on, so their caller does its work. */
    bool is_own_thunk =
        is_direct && direct_methods_have_thunks(lw->module) && send->method->is_variadic;
    RValue *target = &args.list.items[0].value;
    if (is_own_thunk && send->named_class && send->is_to_class)
        target->scalar = direct_initialized_class(lw, target->scalar, send->named_class);
    IrValue receiver = target->scalar;
    if (is_direct)
        call.callee = direct_callee(lw, send->method, may_be_nil);
    else if (uses_stub(lw, send))
        call.callee = stub_for(lw, send, &args);
    else
        call.callee = messenger(lw, send, send_variant(lw, send, call.signature), target->scalar);
    /* objc_msgSend zeroes registers for nil, but not a result in memory. */
    bool result_needs_zeroing =
        !is_direct && signature_returns_in_memory(call.signature) && !send->is_result_unused;
    bool checks_nil =
        (may_be_nil && (result_needs_zeroing || is_own_thunk)) || send_consumes_arguments(lw, send);
    IrBlock if_nil = checks_nil ? nil_check_begin(lw, receiver) : NULL;
    if (!is_direct)
        load_selector(lw, send, &args);
    RValue result = call_method(lw, send, &call, may_be_nil);
    return if_nil ? nil_check_end(lw, if_nil, send, result) : result;
}

/* Dispatch: a lookup and then a call, or with -fobjc-dispatch-method one of the objc_msgSends. */
#include "lower/objc/send.h"
#include "lower/access.h"
#include "lower/objc/method.h"
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/runtime_call.h"

static bool is_direct(const Send *send) {
    return send->method && method_is_direct(send->method);
}

/* Says what is sent to what, for passes that cache lookups. */
static void describe(Lowering *lw, LLVMValueRef call, const Send *send) {
    const ClassDecl *known =
        send->is_to_super ? lw->method->interface->superclass : send->named_class;
    const char *class_name = known ? known->name : "";
    bool is_class = send->is_to_super ? send->is_to_class : known != NULL;
    Ir *ir = lw->ir;
    LLVMMetadataRef facts[] = {ir_metadata_string(ir, send->selector),
                               ir_metadata_string(ir, class_name),
                               ir_metadata_int(ir->i1, is_class)};
    ir_set_metadata(ir, call, GNUSTEP_SEND_METADATA, ir_metadata_node(ir, facts, COUNT(facts)));
}

static RValue call_method(Lowering *lw, const Send *send, const Call *call) {
    LLVMValueRef instruction;
    RValue result = call_emit(lw, call, &instruction);
    if (send->is_to_super || !is_direct(send))
        describe(lw, instruction, send);
    return result;
}

/* `selector` is NO_VALUE for a direct method. */
static Call prepare_call(Lowering *lw, const Send *send, IrValue selector, CallArgs *args) {
    TypeTable *types = lw->module->unit->types;
    call_add_argument(lw, args, rvalue_scalar(send->receiver), type_id(types));
    if (selector.ref)
        call_add_argument(lw, args, rvalue_scalar(selector), type_sel(types));
    return send_prepare_call(lw, send, args);
}

static Address pointer_at(Lowering *lw, IrValue pointer, const IrType *contents) {
    return (Address){pointer, contents, lw->options->target.pointer_size};
}

static Address stack_slot(Lowering *lw, const IrType *type) {
    return ir_alloca(lw->b, type, lw->options->target.pointer_size, "tmp");
}

static RValue send_to_super(Lowering *lw, const Send *send) {
    Ir *ir = lw->ir;
    IrValue selector = gnustep_selector_symbol(lw->module, send->selector, NULL);
    CallArgs args = {0};
    Call call = prepare_call(lw, send, selector, &args);
    const ClassDecl *superclass = lw->method->interface->superclass;
    IrValue start = variable_load(lw, gnustep_class_reference(lw->module, superclass), "");
    if (send->is_to_class)
        start = ir_load(lw->b, pointer_at(lw, start, ir->ptr), "");
    Address super = stack_slot(lw, ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false));
    ir_store(lw->b, send->receiver, ir_field(lw->b, super, 0, ""));
    ir_store(lw->b, start, ir_field(lw->b, super, 1, ""));
    call.callee = runtime_call_nounwind(lw, objc_entry(lw->module, ENTRY_LOOK_UP_SUPER),
                                        IR_VALUES(super.pointer, selector), "");
    return call_method(lw, send, &call);
}

static IrCallee slot_lookup_function(Lowering *lw) {
    IrCallee function = objc_entry(lw->module, ENTRY_LOOK_UP_SLOT);
    ir_add_attribute(function.pointer.ref, 1, ir_attribute(lw->ir, "captures", 0));
    return function;
}

/* The runtime may put another receiver in place of the one that it is given. */
static IrValue look_up_method(Lowering *lw, const Send *send, IrValue selector, IrValue *receiver) {
    enum { SLOT_METHOD = 4 };
    Ir *ir = lw->ir;
    Address receiver_slot = stack_slot(lw, ir->ptr);
    ir_store(lw->b, *receiver, receiver_slot);
    IrValue sender = lw->method && !lw->block ? send_load_self(lw) : ir_const_null(ir->ptr);
    IrValue slot = runtime_call_or_invoke(lw, slot_lookup_function(lw),
                                          IR_VALUES(receiver_slot.pointer, selector, sender), "");
    ir_add_attribute(slot.ref, IR_FUNCTION_ATTRIBUTES,
                     ir_attribute(ir, "memory", IR_MEMORY_READ_ALL));
    describe(lw, slot.ref, send);

    const IrType *slot_type =
        ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr, ir->ptr, ir->i32, ir->ptr), false);
    IrValue method =
        ir_load(lw->b, ir_field(lw->b, pointer_at(lw, slot, slot_type), SLOT_METHOD, ""), "");
    *receiver = ir_load(lw->b, receiver_slot, "");
    LLVMSetVolatile(receiver->ref, true);
    return method;
}

static IrValue messenger(Lowering *lw, const Send *send, const Signature *signature) {
    const char *name = "objc_msgSend";
    if (x87_variant(&lw->options->target, send->result_type) == VARIANT_FPRET &&
        lw->options->target.long_double == LONG_DOUBLE_X87)
        name = "objc_msgSend_fpret";
    else if (signature_returns_in_memory(signature))
        name = "objc_msgSend_stret";
    const IrType *type = ir_function_type(lw->ir, lw->ir->ptr, IR_TYPES(lw->ir->ptr), true);
    return runtime_function(lw->module, name, type).pointer;
}

static RValue send_unchecked(Lowering *lw, const Send *send, IrValue selector) {
    CallArgs args = {0};
    Call call = prepare_call(lw, send, selector, &args);
    if (!selector.ref)
        call.callee = method_direct_function(lw->module, send->method);
    else if (lw->options->dispatch_method == DISPATCH_LEGACY)
        call.callee = look_up_method(lw, send, selector, &args.list.items[0].value.scalar);
    else
        call.callee = messenger(lw, send, call.signature);
    return call_method(lw, send, &call);
}

/* For nil, the runtime zeroes only the integer registers. */
static bool result_needs_zeroing(const Send *send) {
    const Type *type = send->result_type;
    if (is_direct(send))
        return false;
    if (type_evaluation_kind(type) == EVALUATION_AGGREGATE)
        return !send->is_result_unused;
    return !type_is_void(type) && !type_is_pointer(type) && !type_is_integer(type);
}

static RValue send_unless_nil(Lowering *lw, const Send *send, IrValue selector) {
    bool zeroes_memory = result_needs_zeroing(send) &&
                         type_evaluation_kind(send->result_type) == EVALUATION_AGGREGATE;
    bool consumes = send_consumes_arguments(lw, send);
    IrBlock done = ir_new_block(lw->b, "continue");
    IrBlock cleanup = zeroes_memory || consumes ? ir_new_block(lw->b, "nilReceiverCleanup") : NULL;
    IrBlock if_nil = lw->b->block;
    IrBlock sending = ir_new_block(lw->b, "msgSend");
    ir_cond_br(lw->b, ir_test_null(lw->b, send->receiver, ""), cleanup ? cleanup : done, sending);

    ir_enter_block(lw->b, sending);
    RValue result = send_unchecked(lw, send, selector);
    IrBlock sent = lw->b->block;
    ir_br(lw->b, done);
    if (cleanup) {
        ir_enter_block(lw->b, cleanup);
        if (consumes)
            destroy_consumed_arguments(lw, send);
        if (zeroes_memory)
            zero_fill(lw, result.address, send->result_type);
        if_nil = lw->b->block;
    }
    ir_enter_block(lw->b, done);
    return merge_with_zero(lw, result, sent, if_nil);
}

RValue gnustep_send(Lowering *lw, const Send *send) {
    if (send->is_to_super)
        return send_to_super(lw, send);
    IrValue selector = is_direct(send)
                           ? NO_VALUE
                           : gnustep_selector_symbol(lw->module, send->selector, send->method);
    bool checks_nil = send_receiver_may_be_nil(lw, send) &&
                      (result_needs_zeroing(send) || send_consumes_arguments(lw, send));
    return checks_nil ? send_unless_nil(lw, send, selector) : send_unchecked(lw, send, selector);
}

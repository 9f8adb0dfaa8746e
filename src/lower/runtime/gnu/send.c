/* Dispatch: a lookup and then a call, or with -fobjc-dispatch-method one of the objc_msgSends. */
#include "lower/objc/send.h"
#include "lower/access.h"
#include "lower/objc/method.h"
#include "lower/runtime/gnu/gnu.h"
#include "lower/runtime_call.h"

#include <string.h>

static const char send_metadata[] = "GNUObjCMessageSend";

/* An instruction's metadata is printed in the order that the kinds were first named. */
void gnu_begin_module(ModuleLowering *ml) {
    LLVMGetMDKindIDInContext(ml->ir->context, send_metadata, strlen(send_metadata));
}

static bool is_direct(const Send *send) {
    return send->method && method_is_direct(send->method);
}

void gnu_describe_send(Lowering *lw, LLVMValueRef call, const Send *send) {
    const ClassDecl *known =
        send->is_to_super ? send_enclosing_method(lw)->interface->superclass : send->named_class;
    const char *class_name = known ? known->name : "";
    bool is_class = send->is_to_super ? send->is_to_class : known != NULL;
    Ir *ir = lw->ir;
    LLVMMetadataRef facts[] = {ir_metadata_string(ir, send->selector),
                               ir_metadata_string(ir, class_name),
                               ir_metadata_int(ir->i1, is_class)};
    ir_set_metadata(ir, call, send_metadata, ir_metadata_node(ir, facts, COUNT(facts)));
}

static RValue call_method(Lowering *lw, const Send *send, const Call *call) {
    LLVMValueRef instruction;
    RValue result = call_emit(lw, call, &instruction);
    if (send->is_to_super || !is_direct(send))
        gnu_describe_send(lw, instruction, send);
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

static RValue send_to_super(Lowering *lw, const GnuDispatch *dispatch, const Send *send) {
    Ir *ir = lw->ir;
    IrValue selector = objc_abi(lw->module)->selector(lw, send->selector, NULL);
    CallArgs args = {0};
    Call call = prepare_call(lw, send, selector, &args);
    IrValue start = dispatch->super_start(lw, send);
    Address super = ir_alloca(lw->b, ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false),
                              lw->options->target.pointer_size, "tmp");
    ir_store(lw->b, send->receiver, ir_field(lw->b, super, 0, ""));
    ir_store(lw->b, start, ir_field(lw->b, super, 1, ""));
    ObjcEntry look_up = signature_returns_in_memory(call.signature) ? dispatch->look_up_super_stret
                                                                    : ENTRY_LOOK_UP_SUPER;
    call.callee = runtime_call_nounwind(lw, objc_entry(lw->module, look_up),
                                        IR_VALUES(super.pointer, selector), "");
    return call_method(lw, send, &call);
}

static IrValue messenger(Lowering *lw, const Send *send, const Signature *signature) {
    const char *name = "objc_msgSend";
    if (x87_variant(&lw->options->target, send->result_type) == VARIANT_FPRET)
        name = "objc_msgSend_fpret";
    else if (signature_returns_in_memory(signature))
        name = "objc_msgSend_stret";
    const IrType *type = ir_function_type(lw->ir, lw->ir->ptr, IR_TYPES(lw->ir->ptr), true);
    return runtime_function(lw->module, name, type).pointer;
}

static RValue send_unchecked(Lowering *lw, const GnuDispatch *dispatch, const Send *send,
                             IrValue selector) {
    CallArgs args = {0};
    Call call = prepare_call(lw, send, selector, &args);
    if (!selector.ref)
        call.callee = method_direct_function(lw->module, send->method);
    else if (lw->options->dispatch_method == DISPATCH_LEGACY)
        call.callee =
            dispatch->look_up(lw, send, call.signature, selector, &args.list.items[0].value.scalar);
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

static RValue send_unless_nil(Lowering *lw, const GnuDispatch *dispatch, const Send *send,
                              IrValue selector) {
    bool zeroes_memory = result_needs_zeroing(send) &&
                         type_evaluation_kind(send->result_type) == EVALUATION_AGGREGATE;
    bool consumes = send_consumes_arguments(lw, send);
    IrBlock done = ir_new_block(lw->b, "continue");
    IrBlock cleanup = zeroes_memory || consumes ? ir_new_block(lw->b, "nilReceiverCleanup") : NULL;
    IrBlock if_nil = lw->b->block;
    IrBlock sending = ir_new_block(lw->b, "msgSend");
    ir_cond_br(lw->b, ir_test_null(lw->b, send->receiver, ""), cleanup ? cleanup : done, sending);

    ir_enter_block(lw->b, sending);
    RValue result = send_unchecked(lw, dispatch, send, selector);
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

RValue gnu_send(Lowering *lw, const GnuDispatch *dispatch, const Send *send) {
    if (send->is_to_super)
        return send_to_super(lw, dispatch, send);
    IrValue selector = is_direct(send)
                           ? NO_VALUE
                           : objc_abi(lw->module)->selector(lw, send->selector, send->method);
    bool checks_nil = send_receiver_may_be_nil(lw, send) &&
                      (result_needs_zeroing(send) || send_consumes_arguments(lw, send));
    return checks_nil ? send_unless_nil(lw, dispatch, send, selector)
                      : send_unchecked(lw, dispatch, send, selector);
}

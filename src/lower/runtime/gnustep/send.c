/* How GNUstep finds a method: in a slot, which a lookup gives for a receiver and its sender. */
#include "lower/objc/send.h"
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/runtime_call.h"

static Address pointer_at(Lowering *lw, IrValue pointer, const IrType *contents) {
    return (Address){pointer, contents, lw->options->target.pointer_size};
}

static IrCallee slot_lookup_function(Lowering *lw) {
    IrCallee function = objc_entry(lw->module, ENTRY_LOOK_UP_SLOT);
    ir_add_attribute(function.pointer.ref, 1, ir_attribute(lw->ir, "captures", 0));
    return function;
}

static IrValue look_up_method(Lowering *lw, const Send *send, const Signature *signature,
                              IrValue selector, IrValue *receiver) {
    enum { SLOT_METHOD = 4 };
    (void)signature;
    Ir *ir = lw->ir;
    Address receiver_slot = ir_alloca(lw->b, ir->ptr, lw->options->target.pointer_size, "tmp");
    ir_store(lw->b, *receiver, receiver_slot);
    IrValue sender = lw->method && !lw->block && !lw->finally_captures ? send_load_self(lw)
                                                                       : ir_const_null(ir->ptr);
    IrValue slot = runtime_call_or_invoke(lw, slot_lookup_function(lw),
                                          IR_VALUES(receiver_slot.pointer, selector, sender), "");
    ir_add_attribute(slot.ref, IR_FUNCTION_ATTRIBUTES,
                     ir_attribute(ir, "memory", IR_MEMORY_READ_ALL));
    gnu_describe_send(lw, slot.ref, send);

    const IrType *slot_type =
        ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr, ir->ptr, ir->i32, ir->ptr), false);
    IrValue method =
        ir_load(lw->b, ir_field(lw->b, pointer_at(lw, slot, slot_type), SLOT_METHOD, ""), "");
    *receiver = ir_load(lw->b, receiver_slot, "");
    LLVMSetVolatile(receiver->ref, true);
    return method;
}

static IrValue super_start(Lowering *lw, const Send *send) {
    const ClassDecl *superclass = send_enclosing_method(lw)->interface->superclass;
    IrValue start = variable_load(lw, gnustep_class_reference(lw->module, superclass), "");
    return send->is_to_class ? ir_load(lw->b, pointer_at(lw, start, lw->ir->ptr), "") : start;
}

RValue gnustep_send(Lowering *lw, const Send *send) {
    static const GnuDispatch dispatch = {look_up_method, super_start, ENTRY_LOOK_UP_SUPER};
    return gnu_send(lw, &dispatch, send);
}

#include "lower/objc/send.h"

#include "ir/instruction.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/destroy.h"
#include "lower/local.h"
#include "lower/types.h"

RValue send_dispatch(Lowering *lw, const Send *send) {
    return objc_abi(lw->module)->send(lw, send);
}

RValue objc_send(Lowering *lw, IrValue receiver, const char *selector, const CallArgs *args,
                 const Type *result_type, const MethodDecl *method) {
    return send_dispatch(lw, &(Send){.receiver = receiver,
                                     .selector = selector,
                                     .method = method,
                                     .args = args,
                                     .result_type = result_type});
}

IrValue send_unary(Lowering *lw, IrValue receiver, const char *selector, const Type *result_type) {
    return objc_send(lw, receiver, selector, &(CallArgs){0}, result_type, NULL).scalar;
}

Address send_self_address(Lowering *lw) {
    return lvalue_of_variable(lw, lw->method->self).address;
}

const MethodDecl *send_enclosing_method(const Lowering *lw) {
    return lw->function ? lw->function->member.enclosing_method : lw->method;
}

IrValue send_load_self(Lowering *lw) {
    return load_scalar(lw, lvalue_of_variable(lw, lw->method->self));
}

/* The method's declared types govern the call, as far as they go. */
static const Signature *send_signature(Lowering *lw, const Send *send, const CallArgs *args) {
    size_t count = args->list.count;
    size_t hidden = count - send->args->list.count;
    const Type **types = ARENA_ARRAY(lw->arena, const Type *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = args->list.items[i].type;
    SignatureRequest request = {.result = send->result_type, .parameters = types, .count = count};

    const MethodDecl *method = send->method;
    if (method) {
        bool *is_noescape = ARENA_ARRAY(lw->arena, bool, count);
        for (size_t i = 0; i < method->params.count && hidden + i < count; i++) {
            const VarDecl *parameter = method->params.items[i];
            is_noescape[hidden + i] = attribute_has(&parameter->attributes, ATTR_NOESCAPE);
            if (!method->is_variadic || count == hidden + method->params.count)
                types[hidden + i] = parameter->type;
        }
        request.result = method->result;
        request.is_variadic = method->is_variadic;
        request.fixed_count = hidden + method->params.count;
        request.is_noescape = is_noescape;
        request.returns_retained =
            lw->options->arc && attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED);
    }
    return signature_get(lw->module, &request);
}

Call send_prepare_call(Lowering *lw, const Send *send, CallArgs *leading) {
    const char *unsupported = send->method ? send->method->attributes.unsupported : NULL;
    if (unsupported && !string_equal(unsupported, "annotate"))
        refuse(lw->module, NO_LOC, "the attribute '%s' of '%s'", unsupported, send->selector);
    CallArgs all = *send->args;
    all.list = leading->list;
    for (size_t i = 0; i < send->args->list.count; i++)
        vec_push(lw->arena, &all.list, send->args->list.items[i]);
    *leading = all;
    return (Call){.signature = send_signature(lw, send, leading),
                  .args = leading,
                  .result = send->result,
                  .is_result_unused = send->is_result_unused};
}

Variant x87_variant(const Target *target, const Type *result) {
    if (result->kind == TYPE_COMPLEX)
        return target->arch == ARCH_X86_64 && result->element->kind == TYPE_LONG_DOUBLE
                   ? VARIANT_FP2RET
                   : VARIANT_PLAIN;
    bool is_x87 =
        result->kind == TYPE_LONG_DOUBLE ||
        (target->arch == ARCH_I386 && (result->kind == TYPE_FLOAT || result->kind == TYPE_DOUBLE));
    return target_is_x86(target) && is_x87 ? VARIANT_FPRET : VARIANT_PLAIN;
}

/* --- A nil receiver --- */

bool class_is_weakly_linked(const ClassDecl *interface) {
    for (; interface; interface = interface->superclass)
        if (attribute_has(&interface->attributes, ATTR_WEAK_IMPORT))
            return true;
    return false;
}

/* A method does not run with a nil self, and a constant self stays that way. */
static bool is_constant_self(Lowering *lw, IrValue receiver) {
    if (!lw->method || lw->block || !lw->method->self->type->qualifiers.is_const)
        return false;
    LLVMValueRef value = ir_strip_conversions(receiver.ref);
    while (LLVMIsACallInst(value) && find_attribute(value, 1, "returned"))
        value = ir_strip_conversions(LLVMGetOperand(value, 0));
    return LLVMIsALoadInst(value) &&
           LLVMGetOperand(value, 0) == local_address(lw, lw->method->self).pointer.ref;
}

bool send_receiver_may_be_nil(Lowering *lw, const Send *send) {
    if (send->is_to_super)
        return false;
    if (send->named_class && send->method && !send->method->is_instance)
        return class_is_weakly_linked(send->named_class);
    return !is_constant_self(lw, send->receiver);
}

static bool is_consumed_object(const VarDecl *parameter) {
    return attribute_has(&parameter->attributes, ATTR_NS_CONSUMED);
}

bool send_consumes_arguments(const Lowering *lw, const Send *send) {
    for (size_t i = 0; send->method && i < send->method->params.count; i++) {
        const VarDecl *parameter = send->method->params.items[i];
        if (is_consumed_object(parameter) ? lw->options->arc
                                          : type_is_consumed_record(parameter->type))
            return true;
    }
    return false;
}

void destroy_consumed_arguments(Lowering *lw, const Send *send) {
    for (size_t i = 0; send->method && i < send->method->params.count; i++) {
        const VarDecl *parameter = send->method->params.items[i];
        const CallArg *argument = &send->args->list.items[i];
        if (is_consumed_object(parameter)) {
            arc_release(lw, (Owned){argument->value.scalar}, LIFETIME_IMPRECISE,
                        BECAUSE_OF(parameter->name, SPEC_CONSUMED_PARAMETERS,
                                   "a consumed argument that a nil receiver does not take"));
        } else if (type_is_consumed_record(parameter->type)) {
            Address object =
                argument->is_uncopied ? argument->source.address : argument->value.address;
            destroy_struct(lw, object, parameter->type,
                           BECAUSE_OF(parameter->name, SPEC_CONSUMED_PARAMETERS,
                                      "a struct that a nil receiver does not take"));
        }
    }
}

static IrValue phi_with_zero(Lowering *lw, IrValue value, IrBlock sent, IrBlock if_nil) {
    IrValue phi = ir_phi(lw->b, value.type, "");
    ir_add_incoming(phi, value, sent);
    ir_add_incoming(phi, ir_const_null(value.type), if_nil);
    return phi;
}

RValue merge_with_zero(Lowering *lw, RValue result, IrBlock sent, IrBlock if_nil) {
    if (result.scalar.ref)
        result.scalar = phi_with_zero(lw, result.scalar, sent, if_nil);
    if (result.kind == RVALUE_COMPLEX)
        result.imaginary = phi_with_zero(lw, result.imaginary, sent, if_nil);
    return result;
}

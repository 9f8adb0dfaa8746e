/* ObjFW's side of the runtime interface, and how code reaches its metadata. */
#include "lower/data.h"
#include "lower/objc/direct.h"
#include "lower/objc/send.h"
#include "lower/objc/string.h"
#include "lower/runtime/objfw/objfw.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"
#include "tree/encoding.h"

#include <string.h>

ObjFw *objfw(ModuleLowering *ml) {
    ObjcModule *objc = objc_module(ml);
    if (!objc->abi_state)
        objc->abi_state = ARENA_NEW(ml->arena, ObjFw);
    return objc->abi_state;
}

/* It is weak so that no comparison with it folds. */
IrValue objfw_placeholder(ModuleLowering *ml, const char *name) {
    IrValue placeholder = ir_add_global(ml->ir, name, ml->ir->i8);
    LLVMSetLinkage(placeholder.ref, LLVMExternalWeakLinkage);
    return placeholder;
}

void objfw_replace_placeholder(IrValue placeholder, IrValue value) {
    LLVMReplaceAllUsesWith(placeholder.ref, value.ref);
    LLVMDeleteGlobal(placeholder.ref);
}

IrValue objfw_named_string(ModuleLowering *ml, const char *string, const char *name) {
    return data_named_string(ml, string, strlen(string), name).pointer;
}

static IrValue selector_address(Lowering *lw, const char *selector, const MethodDecl *method) {
    ModuleLowering *ml = lw->module;
    ObjFw *state = objfw(ml);
    const char *types = method ? encoding_of_method(encoding_site(ml), method, ENCODING_PLAIN) : "";
    const char *key = arena_printf(ml->arena, "%s %s", selector, types);
    IrValue placeholder = value_recall(&state->selector_placeholders, key);
    if (placeholder.ref)
        return placeholder;
    placeholder = objfw_placeholder(ml, arena_printf(ml->arena, ".objc_selector_%s", selector));
    SelectorUse use = {selector, types, placeholder, state->selectors.count};
    vec_push(ml->arena, &state->selectors, use);
    return value_remember(ml, &state->selector_placeholders, key, placeholder);
}

/* --- Classes --- */

void objfw_require_class(ModuleLowering *ml, const ClassDecl *interface) {
    const char *name = arena_printf(ml->arena, "__objc_class_ref_%s", interface->name);
    if (ir_find_symbol(ml->ir, name).ref)
        return;
    IrValue marker = objc_external_variable(
        ml, arena_printf(ml->arena, "__objc_class_name_%s", interface->name), gnu_long(ml, 0).type);
    IrValue reference = gnu_define(ml, name, marker);
    LLVMSetLinkage(reference.ref, LLVMWeakAnyLinkage);
    LLVMSetGlobalConstant(reference.ref, true);
}

static IrCallee class_lookup_function(Lowering *lw, const char *name) {
    return runtime_function(lw->module, name,
                            ir_function_type(lw->ir, lw->ir->ptr, IR_TYPES(lw->ir->ptr), true));
}

static IrValue class_object(Lowering *lw, const ClassDecl *interface) {
    ModuleLowering *ml = lw->module;
    if (attribute_has(&interface->attributes, ATTR_WEAK_IMPORT)) {
        IrValue name = gnu_c_string(ml, interface->name);
        return runtime_call_nounwind(lw, class_lookup_function(lw, "objc_lookup_class"), &name, 1,
                                     "");
    }
    objfw_require_class(ml, interface);
    const char *name = arena_printf(ml->arena, "_OBJC_CLASS_%s", interface->name);
    bool is_new = !ir_find_symbol(ml->ir, name).ref;
    IrValue object = objc_external_variable(ml, name, gnu_long(ml, 0).type);
    if (is_new)
        symbol_settle_locality(ml, object.ref);
    return object;
}

/* A category's class may be in another image, so it is found by name. */
static IrValue own_class(Lowering *lw, Side side) {
    ModuleLowering *ml = lw->module;
    const char *name = send_enclosing_method(lw)->interface->name;
    bool is_meta = side == SIDE_CLASS;
    if (send_enclosing_method(lw)->category_name) {
        IrCallee look_up =
            class_lookup_function(lw, is_meta ? "objc_get_meta_class" : "objc_get_class");
        return ir_call(lw->b, look_up, IR_VALUES(gnu_c_string(ml, name)), "");
    }
    IrValue *placeholder = &objfw(ml)->own_class[side];
    if (!placeholder->ref)
        *placeholder = objfw_placeholder(
            ml, arena_printf(ml->arena, ".objc_%sclass_ref%s", is_meta ? "meta" : "", name));
    return *placeholder;
}

/* --- Messages --- */

static IrValue super_start(Lowering *lw, const Send *send) {
    Ir *ir = lw->ir;
    Address own = {own_class(lw, send->is_to_class ? SIDE_CLASS : SIDE_INSTANCE),
                   ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false),
                   lw->options->target.pointer_size};
    return ir_load(lw->b, ir_field(lw->b, own, 1, ""), "");
}

static IrValue look_up_method(Lowering *lw, const Send *send, const Signature *signature,
                              IrValue selector, IrValue *receiver) {
    ObjcEntry entry =
        signature_returns_in_memory(signature) ? ENTRY_LOOK_UP_METHOD_STRET : ENTRY_LOOK_UP_METHOD;
    IrValue method = runtime_call_or_invoke(lw, objc_entry(lw->module, entry),
                                            IR_VALUES(*receiver, selector), "");
    gnu_describe_send(lw, method.ref, send);
    return method;
}

static RValue send_message(Lowering *lw, const Send *send) {
    static const GnuDispatch dispatch = {look_up_method, super_start, ENTRY_LOOK_UP_SUPER_STRET};
    return gnu_send(lw, &dispatch, send);
}

/* --- Protocols, ivars and strings --- */

static IrValue protocol_object(Lowering *lw, const ProtocolDecl *protocol, const Type *type) {
    (void)type;
    IrValue object = value_recall(&objfw(lw->module)->protocols, protocol->name);
    if (!object.ref)
        refuse(lw->module, NO_LOC, "@protocol ahead of the protocol's definition");
    return object;
}

const char *objfw_offset_value_name(ModuleLowering *ml, const IvarDecl *ivar) {
    return arena_printf(ml->arena, "__objc_ivar_offset_value_%s.%s", ivar->interface->name,
                        ivar->name);
}

const char *objfw_offset_pointer_name(ModuleLowering *ml, const IvarDecl *ivar) {
    return arena_printf(ml->arena, "__objc_ivar_offset_%s.%s", ivar->interface->name, ivar->name);
}

/* ARC's version of the ABI reads an offset directly, and each user has a stand-in for it. */
static IrValue offset_address(Lowering *lw, const IvarDecl *ivar) {
    ModuleLowering *ml = lw->module;
    if (!lw->options->arc)
        return variable_load(
            lw, objc_external_variable(ml, objfw_offset_pointer_name(ml, ivar), lw->ir->ptr),
            "ivar");
    const char *name = objfw_offset_value_name(ml, ivar);
    IrValue variable = ir_find_symbol(lw->ir, name);
    if (!variable.ref) {
        variable = gnu_define(ml, name, ir_const_null(lw->ir->i32));
        LLVMSetLinkage(variable.ref, LLVMLinkOnceAnyLinkage);
        LLVMSetAlignment(variable.ref, 4);
    }
    return variable;
}

static IrValue ivar_offset(Lowering *lw, const IvarDecl *ivar) {
    Address variable = {offset_address(lw, ivar), lw->ir->i32, 4};
    return ir_int_cast(lw->b, ir_load(lw->b, variable, ""), lw->ir->intptr, false, "");
}

static IrValue add_string_object(ModuleLowering *ml, const StringValue *string) {
    const char *class_name = ml->options->constant_string_class;
    const char *name =
        arena_printf(ml->arena, "_OBJC_CLASS_%s", class_name ? class_name : "NSConstantString");
    IrValue isa = ir_find_symbol(ml->ir, name);
    if (!isa.ref) {
        isa = ir_add_global(ml->ir, name, ml->ir->ptr);
        LLVMSetLinkage(isa.ref, LLVMExternalWeakLinkage);
    }
    IrValue characters = data_named_string(ml, string->bytes, string->length, "").pointer;
    IrValue object = gnu_add_record(
        ml, ".objc_str",
        IR_VALUES(isa, characters, ir_const_int(ml->ir->i32, (int64_t)string->length)));
    vec_push(ml->arena, &objfw(ml)->string_objects, object);
    return object;
}

static IrValue string_object(ModuleLowering *ml, const StringValue *string) {
    return string_value_cached(ml, &objfw(ml)->strings, string, add_string_object);
}

/* --- Exceptions --- */

static const char *personality(const CompileOptions *options) {
    static const char *const names[] = {[EXCEPTIONS_DWARF] = "__gnu_objc_personality_v0",
                                        [EXCEPTIONS_SJLJ] = "__gnu_objc_personality_sj0",
                                        [EXCEPTIONS_SEH] = "__gnu_objc_personality_seh0"};
    return names[options->exception_model];
}

static CatchProtocol catch_protocol(const CompileOptions *options) {
    (void)options;
    return (CatchProtocol){.rethrow = ENTRY_THROW, .rethrow_takes_exception = true};
}

const RuntimeAbi *objfw_runtime_abi(void) {
    static const RuntimeAbi abi = {
        .send = send_message,
        .selector = selector_address,
        .class_object = class_object,
        .protocol_object = protocol_object,
        .ivar_offset = ivar_offset,
        .enter_direct_class_method = direct_initialize_by_message,
        .string_object = string_object,
        .layout_string = gnu_layout_string,
        .exception_type = gnu_exception_type,
        .method_symbol = gnu_method_symbol,
        .personality = personality,
        .catch_protocol = catch_protocol,
        .get_struct = ENTRY_GET_STRUCT,
        .set_struct = ENTRY_SET_STRUCT,
        .begin_module = gnu_begin_module,
        .define_protocol = objfw_define_protocol,
        .define_class = objfw_define_class,
        .define_category = objfw_define_category,
        .finish_module = objfw_finish_module,
    };
    return &abi;
}

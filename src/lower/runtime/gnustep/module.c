/* GNUstep's side of the runtime interface, and how code reaches its metadata. */
#include "lower/objc/direct.h"
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/runtime_call.h"

#include <string.h>

Gnustep *gnustep(ModuleLowering *ml) {
    ObjcModule *objc = objc_module(ml);
    if (!objc->abi_state)
        objc->abi_state = ARENA_NEW(ml->arena, Gnustep);
    return objc->abi_state;
}

static IrValue selector_address(Lowering *lw, const char *selector, const MethodDecl *method) {
    return gnustep_selector_symbol(lw->module, selector, method);
}

/* The class's own image defines the usual reference, so one to a class that may be missing is
 * ours to define. */
static IrValue weak_class_reference(ModuleLowering *ml, const ClassDecl *interface) {
    const char *name = gnustep_symbol_name(ml, "OBJC_WEAK_REF_CLASS_", interface->name);
    IrValue reference = ir_find_symbol(ml->ir, name);
    if (reference.ref)
        return reference;
    reference = ir_add_global(ml->ir, name, ml->ir->ptr);
    IrValue target =
        ir_add_global(ml->ir, gnustep_symbol_name(ml, "OBJC_CLASS_", interface->name), ml->ir->i8);
    LLVMSetLinkage(target.ref, LLVMExternalWeakLinkage);
    LLVMSetInitializer(reference.ref, target.ref);
    return reference;
}

static IrValue class_object(Lowering *lw, const ClassDecl *interface) {
    IrValue reference = attribute_has(&interface->attributes, ATTR_WEAK_IMPORT)
                            ? weak_class_reference(lw->module, interface)
                            : gnustep_class_reference(lw->module, interface);
    return variable_load(lw, reference, "");
}

static IrValue protocol_object(Lowering *lw, const ProtocolDecl *protocol, const Type *type) {
    (void)type;
    ModuleLowering *ml = lw->module;
    const char *name = gnustep_symbol_name(ml, "OBJC_REF_PROTOCOL_", protocol->name);
    IrValue reference = ir_find_symbol(ml->ir, name);
    if (!reference.ref) {
        reference =
            variable_add(ml, name, gnustep_protocol_symbol(ml, protocol), LLVMLinkOnceODRLinkage,
                         gnustep_section(ml, SECTION_PROTOCOL_REFERENCES));
        ir_set_own_comdat(ml->ir, reference.ref);
        gnustep(ml)->is_filled[SECTION_PROTOCOL_REFERENCES] = true;
    }
    return variable_load(lw, reference, "");
}

static IrValue ivar_offset(Lowering *lw, const IvarDecl *ivar) {
    Address variable = {gnustep_ivar_offset_symbol(lw->module, ivar), lw->ir->i32, 4};
    return ir_int_cast(lw->b, ir_load(lw->b, variable, ""), lw->ir->intptr, false, "");
}

static void enter_direct_class_method(Lowering *lw, IrValue self) {
    enum { INFO_FIELD = 4, INFO_IS_INITIALIZED = 1 << 8 };
    Ir *ir = lw->ir;
    direct_return_if_nil(lw, self);
    const IrType *word = ir_integer(ir, 8 * lw->options->target.long_size);
    const IrType *header = ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr, ir->ptr, word, word), false);
    Address info = ir_field(lw->b, (Address){self, header, 1}, INFO_FIELD, "");
    info.alignment = (unsigned)word->count; /* clang gives it in bits */
    IrValue flag = ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, ir_load(lw->b, info, ""),
                             ir_const_int(word, INFO_IS_INITIALIZED), "");
    IrBlock initialize = ir_new_block(lw->b, "objc_direct_method.class_uninitialized");
    IrBlock done = ir_new_block(lw->b, "objc_direct_method.class_initialized");
    ir_cond_br_rarely(lw->b, ir_test_null(lw->b, flag, ""), initialize, done);
    ir_enter_block(lw->b, initialize);
    runtime_call(lw, objc_entry(lw->module, ENTRY_SEND_INITIALIZE), &self, 1, "");
    ir_enter_block(lw->b, done);
}

/* On Windows an object is thrown as C++ would throw a pointer to a struct of its class's name. */
static IrValue msvc_type_descriptor(ModuleLowering *ml, const char *class_name) {
    Ir *ir = ml->ir;
    const char *mangled = arena_printf(ml->arena, ".PEAU%s@@", class_name);
    const char *name = arena_printf(ml->arena, "??_R0%s@8", mangled + 1);
    IrValue descriptor = ir_find_symbol(ir, name);
    if (descriptor.ref)
        return descriptor;
    IrValue vtable = objc_external_variable(ml, "??_7type_info@@6B@", ir->ptr);
    LLVMSetGlobalConstant(vtable.ref, true);
    IrValue characters = ir_const_bytes(ir, mangled, strlen(mangled) + 1);

    const char *type_name = arena_printf(ml->arena, "rtti.TypeDescriptor%zu", strlen(mangled));
    IrType *type = map_get(&gnustep(ml)->descriptor_types, type_name);
    if (!type) {
        type = ir_named_struct(ir, type_name);
        ir_set_body(ir, type, IR_TYPES(ir->ptr, ir->ptr, characters.type), false);
        map_put(ml->arena, &gnustep(ml)->descriptor_types, type_name, type);
    }
    descriptor = gnu_define(
        ml, name, ir_const_struct(ir, type, IR_VALUES(vtable, ir_const_null(ir->ptr), characters)));
    LLVMSetLinkage(descriptor.ref, LLVMLinkOnceODRLinkage);
    ir_set_own_comdat(ml->ir, descriptor.ref);
    return descriptor;
}

/* Type information that C++'s personality routine can match, by a class of the runtime's own. */
static IrValue itanium_type_info(ModuleLowering *ml, const char *class_name) {
    Ir *ir = ml->ir;
    const char *name = arena_printf(ml->arena, "__objc_eh_typeinfo_%s", class_name);
    IrValue existing = ir_find_symbol(ir, name);
    if (existing.ref)
        return existing;
    IrValue vtable =
        objc_external_variable(ml, "_ZTVN7gnustep7libobjc22__objc_class_type_infoE", ir->ptr);
    LLVMSetGlobalConstant(vtable.ref, true);
    LLVMValueRef address_point = ir_const_int(ir->i32, 2).ref;
    vtable.ref = LLVMConstGEP2(ir->ptr->llvm, vtable.ref, &address_point, 1);
    IrValue spelling = gnu_shared_string(
        ml, arena_printf(ml->arena, "__objc_eh_typename_%s", class_name), class_name);
    return variable_add(ml, name, ir_const_literal_struct(ir, IR_VALUES(vtable, spelling), false),
                        LLVMLinkOnceODRLinkage, NULL);
}

static IrValue exception_type(ModuleLowering *ml, const Type *caught) {
    const ClassDecl *interface = caught->object.interface;
    if (target_is_msvc(&ml->options->target))
        return msvc_type_descriptor(ml, interface ? interface->name : "objc_object");
    if (!is_lowering_cxx(ml) && !target_is_mingw(&ml->options->target))
        return gnu_exception_type(ml, caught);
    return interface ? itanium_type_info(ml, interface->name)
                     : objc_external_variable(ml, "__objc_id_type_info", ml->ir->ptr);
}

/* On MinGW the runtime throws objects as C++ exceptions. */
static const char *personality(const CompileOptions *options) {
    if (target_is_mingw(&options->target))
        return "__gxx_personality_seh0";
    return options->language == LANGUAGE_OBJCXX ? "__gnustep_objcxx_personality_v0"
                                                : "__gnustep_objc_personality_v0";
}

static CatchProtocol catch_protocol(const CompileOptions *options) {
    if (target_is_mingw(&options->target))
        return (CatchProtocol){ENTRY_CXX_BEGIN_CATCH, ENTRY_CXX_END_CATCH, ENTRY_CXX_RETHROW,
                               false};
    if (options->language == LANGUAGE_OBJCXX)
        return (CatchProtocol){ENTRY_CXX_BEGIN_CATCH, ENTRY_CXX_END_CATCH, ENTRY_CXX_RESUME, true};
    return (CatchProtocol){ENTRY_BEGIN_CATCH, ENTRY_END_CATCH, ENTRY_RESUME, true};
}

const RuntimeAbi *gnustep_runtime_abi(void) {
    static const RuntimeAbi abi = {
        .send = gnustep_send,
        .selector = selector_address,
        .class_object = class_object,
        .protocol_object = protocol_object,
        .ivar_offset = ivar_offset,
        .enter_direct_class_method = enter_direct_class_method,
        .string_object = gnustep_string_object,
        .layout_string = gnu_layout_string,
        .exception_type = exception_type,
        .method_symbol = gnu_method_symbol,
        .personality = personality,
        .catch_protocol = catch_protocol,
        .get_struct = ENTRY_GET_STRUCT,
        .set_struct = ENTRY_SET_STRUCT,
        .get_with_helper = ENTRY_GET_WITH_HELPER,
        .set_with_helper = ENTRY_SET_WITH_HELPER,
        .begin_module = gnu_begin_module,
        .define_class = gnustep_define_class,
        .define_category = gnustep_define_category,
        .finish_module = gnustep_finish_module,
    };
    return &abi;
}

/* Classes, metaclasses and categories, and the types by which exceptions are caught. */
#include "lower/objc/method.h"
#include "lower/ptrauth.h"
#include "lower/runtime/apple/apple.h"
#include "lower/symbol.h"

typedef enum {
    CLASS_IS_META = 0x1,
    CLASS_IS_ROOT = 0x2,
    CLASS_HAS_STRUCTORS = 0x4,
    CLASS_IS_HIDDEN = 0x10,
    CLASS_HAS_EXCEPTION_TYPE = 0x20,
    CLASS_USES_ARC = 0x80,
    CLASS_HAS_DESTRUCTOR_ONLY = 0x100,
    CLASS_HAS_WEAK_WITHOUT_ARC = 0x200,
} ClassFlag;

/* The fields that hold signed pointers. */
enum { CLASS_ISA = 0, CLASS_SUPERCLASS = 1, CLASS_DATA = 4, CLASS_DATA_METHODS = 5 };
enum { CATEGORY_INSTANCE_METHODS = 2, CATEGORY_CLASS_METHODS = 3 };

static const char *property_list_prefix(Side side) {
    return side == SIDE_CLASS ? "_OBJC_$_CLASS_PROP_LIST_" : "_OBJC_$_PROP_LIST_";
}

/* Whether the runtime must realise it as soon as the image is loaded. */
static bool is_nonlazy(const ImplDecl *impl) {
    for (size_t i = 0; i < impl->methods.count; i++)
        if (!impl->methods.items[i]->is_instance &&
            string_equal(impl->methods.items[i]->selector, "load"))
            return true;
    return attribute_has(&impl->attributes, ATTR_OBJC_NONLAZY_CLASS) ||
           attribute_has(&impl->interface->attributes, ATTR_OBJC_NONLAZY_CLASS);
}

/* --- Exception types --- */

/* Such a class defines its exception type once, with its implementation. */
static bool exports_exception_type(const ClassDecl *interface) {
    for (; interface; interface = interface->superclass)
        if (attribute_has(&interface->attributes, ATTR_OBJC_EXCEPTION))
            return true;
    return false;
}

static const char *exception_type_name(ModuleLowering *ml, const ClassDecl *interface) {
    return arena_printf(ml->arena, "OBJC_EHTYPE_$_%s", interface->runtime_name);
}

static IrValue define_exception_type(ModuleLowering *ml, const ClassDecl *interface) {
    Ir *ir = ml->ir;
    const IrType *type = apple(ml)->types.exception_type;
    IrValue vtable = objc_external_variable(ml, "objc_ehtype_vtable", ir->ptr);
    LLVMValueRef address_point = ir_const_int(ir->i32, 2).ref;
    vtable.ref = LLVMConstInBoundsGEP2(ir->ptr->llvm, vtable.ref, &address_point, 1);
    if (!ml->edition->signs_only_function_pointers)
        vtable = ptrauth_constant(ml, POINTER_TO_VTABLE, vtable);
    IrValue name = apple_string(ml, STRING_CLASS_NAME, interface->runtime_name);
    IrValue class_object = apple_class_symbol(ml, interface, SIDE_INSTANCE);

    IrValue symbol = objc_external_variable(ml, exception_type_name(ml, interface), type);
    LLVMSetInitializer(symbol.ref,
                       ir_const_struct(ir, type, IR_VALUES(vtable, name, class_object)).ref);
    LLVMSetAlignment(symbol.ref, ml->options->target.pointer_size);
    if (class_visibility(ml, interface) == LLVMHiddenVisibility)
        LLVMSetVisibility(symbol.ref, LLVMHiddenVisibility);
    if (!exports_exception_type(interface)) {
        LLVMSetLinkage(symbol.ref, LLVMWeakAnyLinkage);
        return symbol;
    }
    if (target_is_darwin(&ml->options->target))
        LLVMSetSection(symbol.ref, "__DATA,__objc_const");
    symbol_settle_locality(ml, symbol.ref);
    return symbol;
}

IrValue apple_exception_type(ModuleLowering *ml, const Type *caught) {
    const IrType *type = apple(ml)->types.exception_type;
    const ClassDecl *interface = caught->object.interface;
    if (!interface)
        return objc_external_variable(ml, "OBJC_EHTYPE_id", type);
    const char *name = exception_type_name(ml, interface);
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (symbol.ref)
        return symbol;
    if (!exports_exception_type(interface))
        return define_exception_type(ml, interface);
    symbol = ir_add_global(ml->ir, name, type);
    if (interface->attributes.visibility == DECLARED_VISIBILITY_HIDDEN)
        LLVMSetVisibility(symbol.ref, LLVMHiddenVisibility);
    symbol_settle_locality(ml, symbol.ref);
    return symbol;
}

/* --- Classes --- */

static bool has_weak_ivars(const ClassDecl *interface) {
    for (size_t i = 0; i < interface->ivars.count; i++) {
        const Type *type = type_base_element(interface->ivars.items[i]->type);
        if (type->kind == TYPE_RECORD ? type->record->has_weak_member
                                      : type->qualifiers.ownership == OWNERSHIP_WEAK)
            return true;
    }
    return false;
}

static unsigned class_flags(const ModuleLowering *ml, const ClassDecl *interface, Side side) {
    unsigned flags = side == SIDE_CLASS ? CLASS_IS_META : 0;
    if (!interface->superclass)
        flags |= CLASS_IS_ROOT;
    if (class_needs_constructor(interface))
        flags |= CLASS_HAS_STRUCTORS;
    else if (class_needs_destructor(interface))
        flags |= CLASS_HAS_STRUCTORS | CLASS_HAS_DESTRUCTOR_ONLY;
    if (class_visibility(ml, interface) == LLVMHiddenVisibility)
        flags |= CLASS_IS_HIDDEN;
    if (side == SIDE_INSTANCE && exports_exception_type(interface))
        flags |= CLASS_HAS_EXCEPTION_TYPE;
    if (ml->options->arc)
        flags |= CLASS_USES_ARC;
    else if (has_weak_ivars(interface))
        flags |= CLASS_HAS_WEAK_WITHOUT_ARC;
    return flags;
}

/* The read-only half of a class, or for SIDE_CLASS of its metaclass. */
static IrValue add_class_data(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *all,
                              Side side) {
    Ir *ir = ml->ir;
    const AppleTypes *types = &apple(ml)->types;
    const ClassDecl *interface = impl->interface;
    const char *name = interface->runtime_name;
    bool is_meta = side == SIDE_CLASS;
    uint64_t size = is_meta ? ir_size_of(ir, types->class_object) : interface->data_size;
    uint64_t start = is_meta ? size : apple_instance_start(interface);
    MethodVec methods = published_methods(ml->arena, all, side);
    ProtocolVec protocols = class_adopted_protocols(ml->arena, interface);
    PropertyVec properties = published_class_properties(ml->arena, ml->edition, interface, side);

    IrValue *fields = ARENA_ARRAY(ml->arena, IrValue, types->class_data->count);
    IrValue *field = fields;
    *field++ = ir_const_int(ir->i32, class_flags(ml, interface, side));
    *field++ = ir_const_int(ir->i32, (int64_t)start);
    *field++ = ir_const_int(ir->i32, (int64_t)size);
    *field++ =
        is_meta ? ir_const_null(ir->ptr) : apple_ivar_layout(ml, interface, OWNERSHIP_STRONG);
    *field++ = apple_string(ml, STRING_CLASS_NAME, name);
    *field++ = apple_method_list(
        ml,
        apple_metadata_name(ml, is_meta ? "_OBJC_$_CLASS_METHODS_" : "_OBJC_$_INSTANCE_METHODS_",
                            name),
        &methods);
    *field++ = apple_protocol_list(ml, apple_metadata_name(ml, "_OBJC_CLASS_PROTOCOLS_$_", name),
                                   &protocols);
    *field++ = is_meta ? ir_const_null(types->ivar_list) : apple_ivar_list(ml, interface);
    *field++ = is_meta ? ir_const_null(ir->ptr) : apple_ivar_layout(ml, interface, OWNERSHIP_WEAK);
    *field = apple_property_list(ml, apple_metadata_name(ml, property_list_prefix(side), name),
                                 &properties, impl);
    IrValue data = apple_add_metadata(
        ml, apple_metadata_name(ml, is_meta ? "_OBJC_METACLASS_RO_$_" : "_OBJC_CLASS_RO_$_", name),
        ir_const_struct(ir, types->class_data, fields, types->class_data->count));
    ptrauth_sign_field(ml, POINTER_TO_METHOD_LIST, data, CLASS_DATA_METHODS);
    return data;
}

static IrValue empty_cache(ModuleLowering *ml) {
    Apple *state = apple(ml);
    if (!state->empty_cache.ref)
        state->empty_cache = ir_add_global(ml->ir, "_objc_empty_cache", state->types.cache);
    return state->empty_cache;
}

static IrValue empty_vtable(ModuleLowering *ml) {
    const Target *target = &ml->options->target;
    const IrType *entry = apple(ml)->types.implementation;
    if (target->os == OS_MACOS && !version_at_least(target->os_version, (Version){10, 9, 0}))
        return objc_external_variable(ml, "_objc_empty_vtable", entry);
    return ir_const_null(ir_pointer_to(ml->ir, entry));
}

static const ClassDecl *root_of(const ClassDecl *interface) {
    while (interface->superclass)
        interface = interface->superclass;
    return interface;
}

/* The root metaclass inherits from the root class, and that from nothing. */
static IrValue superclass_of(ModuleLowering *ml, const ClassDecl *interface, Side side) {
    if (interface->superclass)
        return apple_class_symbol(ml, interface->superclass, side);
    if (side == SIDE_CLASS)
        return apple_class_symbol(ml, interface, SIDE_INSTANCE);
    return ir_const_null(ir_pointer_to(ml->ir, apple(ml)->types.class_object));
}

static IrValue define_class_object(ModuleLowering *ml, const ImplDecl *impl,
                                   const MethodVec *methods, Side side) {
    const AppleTypes *types = &apple(ml)->types;
    const ClassDecl *interface = impl->interface;
    IrValue cache = empty_cache(ml);
    IrValue vtable = empty_vtable(ml);
    /* The order in which these are first named is their order in the module. */
    if (side == SIDE_CLASS && !interface->superclass)
        apple_class_symbol(ml, interface, SIDE_INSTANCE);
    IrValue isa =
        apple_class_symbol(ml, side == SIDE_CLASS ? root_of(interface) : interface, SIDE_CLASS);
    IrValue superclass = superclass_of(ml, interface, side);
    IrValue data = add_class_data(ml, impl, methods, side);

    IrValue symbol = apple_class_symbol(ml, interface, side);
    IrValue contents = ir_const_struct(ml->ir, types->class_object,
                                       IR_VALUES(isa, superclass, cache, vtable, data));
    LLVMSetInitializer(symbol.ref, contents.ref);
    ptrauth_sign_field(ml, POINTER_TO_CLASS, symbol, CLASS_ISA);
    ptrauth_sign_field(ml, POINTER_TO_SUPERCLASS, symbol, CLASS_SUPERCLASS);
    ptrauth_sign_field(ml, POINTER_TO_CLASS_DATA, symbol, CLASS_DATA);
    LLVMSetLinkage(symbol.ref, LLVMExternalLinkage);
    LLVMSetAlignment(symbol.ref, ml->options->target.pointer_size);
    if (target_is_darwin(&ml->options->target))
        LLVMSetSection(symbol.ref, "__DATA, __objc_data");
    LLVMSetVisibility(symbol.ref, class_visibility(ml, interface));
    symbol_settle_locality(ml, symbol.ref);
    return symbol;
}

void apple_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    define_class_object(ml, impl, methods, SIDE_CLASS);
    IrValue class_object = define_class_object(ml, impl, methods, SIDE_INSTANCE);
    vec_push(ml->arena, &apple(ml)->labels[LABEL_CLASSES], class_object);
    if (ml->options->class_selector_stubs) /* only the name of a stub may refer to it */
        symbol_mark_used(ml, class_object.ref);
    if (is_nonlazy(impl))
        vec_push(ml->arena, &apple(ml)->labels[LABEL_NONLAZY_CLASSES], class_object);
    if (exports_exception_type(impl->interface))
        define_exception_type(ml, impl->interface);
}

/* --- Categories --- */

static IrValue category_methods(ModuleLowering *ml, const char *name, const MethodVec *all,
                                Side side) {
    const char *prefix = side == SIDE_CLASS ? "_OBJC_$_CATEGORY_CLASS_METHODS_"
                                            : "_OBJC_$_CATEGORY_INSTANCE_METHODS_";
    MethodVec methods = published_methods(ml->arena, all, side);
    return apple_method_list(ml, apple_metadata_name(ml, prefix, name), &methods);
}

static IrValue category_properties(ModuleLowering *ml, const char *name, const ImplDecl *impl,
                                   Side side) {
    PropertyVec properties = {0};
    if (impl->category)
        properties = published_category_properties(ml->arena, ml->edition, impl->category, side);
    return apple_property_list(ml, apple_metadata_name(ml, property_list_prefix(side), name),
                               &properties, impl);
}

static bool are_all_null(const IrValue *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!ir_is_null(values[i]))
            return false;
    return true;
}

void apple_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    const IrType *type = apple(ml)->types.category;
    const ClassDecl *interface = impl->interface;
    const char *name =
        arena_printf(ml->arena, "%s_$_%s", interface->runtime_name, impl->category_name);
    ProtocolVec protocols = impl->category ? impl->category->members.protocols : (ProtocolVec){0};

    IrValue *fields = ARENA_ARRAY(ml->arena, IrValue, type->count);
    IrValue *field = fields;
    *field++ = apple_string(ml, STRING_CLASS_NAME, impl->category_name);
    *field++ = apple_class_symbol(ml, interface, SIDE_INSTANCE);
    const IrValue *lists = field;
    *field++ = category_methods(ml, name, methods, SIDE_INSTANCE);
    *field++ = category_methods(ml, name, methods, SIDE_CLASS);
    *field++ = apple_protocol_list(ml, apple_metadata_name(ml, "_OBJC_CATEGORY_PROTOCOLS_$_", name),
                                   &protocols);
    *field++ = category_properties(ml, name, impl, SIDE_INSTANCE);
    *field++ = category_properties(ml, name, impl, SIDE_CLASS);
    if (are_all_null(lists, (size_t)(field - lists)) && !ml->edition->keeps_empty_categories)
        return;
    *field = ir_const_int(ml->ir->i32, (int64_t)ir_size_of(ml->ir, type));

    IrValue category = apple_add_metadata(ml, apple_metadata_name(ml, "_OBJC_$_CATEGORY_", name),
                                          ir_const_struct(ml->ir, type, fields, type->count));
    ptrauth_sign_field(ml, POINTER_TO_METHOD_LIST, category, CATEGORY_INSTANCE_METHODS);
    ptrauth_sign_field(ml, POINTER_TO_METHOD_LIST, category, CATEGORY_CLASS_METHODS);
    symbol_mark_compiler_used(ml, category.ref);
    bool is_on_stub = attribute_has(&interface->attributes, ATTR_OBJC_CLASS_STUB);
    vec_push(ml->arena, &apple(ml)->labels[is_on_stub ? LABEL_STUB_CATEGORIES : LABEL_CATEGORIES],
             category);
    if (is_nonlazy(impl))
        vec_push(ml->arena, &apple(ml)->labels[LABEL_NONLAZY_CATEGORIES], category);
}

/* Classes, metaclasses and categories. */
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/symbol.h"

/* A class and a metaclass have one layout. The fields not named here are the runtime's. */
enum {
    CLASS_ISA = 0,
    CLASS_SUPERCLASS = 1,
    CLASS_NAME = 2,
    CLASS_VERSION = 3,
    CLASS_INFO = 4,
    CLASS_INSTANCE_SIZE = 5,
    CLASS_IVARS = 6,
    CLASS_METHODS = 7,
    CLASS_PROTOCOLS = 13,
    CLASS_ABI_VERSION = 15,
    CLASS_PROPERTIES = 16,
    CLASS_FIELD_COUNT = 17,
};

enum { INFO_IS_META = 1 };

static IrValue *blank_class(ModuleLowering *ml, const ClassDecl *interface) {
    IrValue *fields = ARENA_ARRAY(ml->arena, IrValue, CLASS_FIELD_COUNT);
    for (size_t i = 0; i < CLASS_FIELD_COUNT; i++)
        fields[i] = ir_const_null(ml->ir->ptr);
    fields[CLASS_VERSION] = fields[CLASS_INFO] = fields[CLASS_INSTANCE_SIZE] =
        fields[CLASS_ABI_VERSION] = gnu_long(ml, 0);
    fields[CLASS_NAME] = gnu_c_string(ml, interface->name);
    return fields;
}

static IrValue property_list(ModuleLowering *ml, const ImplDecl *impl, Side side) {
    PropertyVec properties = implemented_properties(ml->arena, impl, side);
    return gnustep_property_list(ml, &properties, impl);
}

static IrValue add_metaclass(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    IrValue *fields = blank_class(ml, impl->interface);
    fields[CLASS_INFO] = gnu_long(ml, INFO_IS_META);
    fields[CLASS_METHODS] = gnustep_method_list(ml, methods, SIDE_CLASS);
    fields[CLASS_PROPERTIES] = property_list(ml, impl, SIDE_CLASS);
    return variable_add(ml, gnustep_symbol_name(ml, "OBJC_METACLASS_", impl->interface->name),
                        ir_const_literal_struct(ml->ir, fields, CLASS_FIELD_COUNT, false),
                        LLVMInternalLinkage, NULL);
}

static void add_written_method(ModuleLowering *ml, const ImplDecl *impl, const char *selector,
                               MethodVec *methods) {
    for (size_t i = 0; i < impl->methods.count; i++) {
        MethodDecl *method = impl->methods.items[i];
        if (method->body && method->is_instance && string_equal(method->selector, selector))
            vec_push(ml->arena, methods, method);
    }
}

/* A written accessor of a synthesised property is listed a second time. */
static IrValue instance_method_list(ModuleLowering *ml, const ImplDecl *impl,
                                    const MethodVec *methods) {
    MethodVec listed = published_methods(ml->arena, methods, SIDE_INSTANCE);
    for (size_t i = 0; i < impl->properties.count; i++) {
        const PropertyDecl *property = impl->properties.items[i]->property;
        if (impl->properties.items[i]->is_dynamic)
            continue;
        add_written_method(ml, impl, property->getter_name, &listed);
        if (!(property->flags & PROPERTY_READONLY))
            add_written_method(ml, impl, property->setter_name, &listed);
    }
    return gnustep_method_list(ml, &listed, SIDE_INSTANCE);
}

static IrValue class_contents(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    const ClassDecl *interface = impl->interface;
    const ClassDecl *superclass = interface->superclass;
    IrValue *fields = blank_class(ml, interface);
    fields[CLASS_ISA] = add_metaclass(ml, impl, methods);
    if (superclass)
        fields[CLASS_SUPERCLASS] = gnustep_class_address(ml, superclass);
    /* A negative size is that of the class's own ivars. */
    fields[CLASS_INSTANCE_SIZE] =
        gnu_long(ml, (int64_t)interface->inherited_size - (int64_t)interface->size);
    fields[CLASS_IVARS] = gnustep_ivar_list(ml, interface);
    fields[CLASS_METHODS] = instance_method_list(ml, impl, methods);
    ProtocolVec protocols = class_adopted_protocols(ml->arena, interface);
    if (published_protocols(ml->arena, &protocols).count)
        fields[CLASS_PROTOCOLS] = gnustep_protocol_list(ml, &protocols);
    fields[CLASS_PROPERTIES] = property_list(ml, impl, SIDE_INSTANCE);
    return ir_const_literal_struct(ml->ir, fields, CLASS_FIELD_COUNT, false);
}

static IrValue define_for_class(ModuleLowering *ml, const char *prefix, const ClassDecl *interface,
                                IrValue contents) {
    return gnu_define(ml, gnustep_symbol_name(ml, prefix, interface->name), contents);
}

void gnustep_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    const ClassDecl *interface = impl->interface;
    IrValue object =
        define_for_class(ml, "OBJC_CLASS_", interface, class_contents(ml, impl, methods));
    LLVMSetAlignment(object.ref, ml->options->target.pointer_size);
    gnustep_set_dll_storage(ml, object, interface);
    if (interface->superclass)
        gnustep_settle_class_address(ml, object, CLASS_SUPERCLASS, interface->superclass);

    IrValue reference = define_for_class(ml, "OBJC_REF_CLASS_", interface, object);
    LLVMSetSection(reference.ref, gnustep_section(ml, SECTION_CLASS_REFERENCES));
    gnustep_set_dll_storage(ml, reference, interface);

    IrValue registration = define_for_class(ml, "OBJC_INIT_CLASS_", interface, object);
    LLVMSetSection(registration.ref, gnustep_section(ml, SECTION_CLASSES));
    symbol_mark_used(ml, registration.ref);
    gnustep(ml)->is_filled[SECTION_CLASSES] = true;
    gnustep(ml)->is_filled[SECTION_CLASS_REFERENCES] = true;
}

void gnustep_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    enum { FIELD_COUNT = 7 };
    ProtocolVec protocols = impl->category ? impl->category->members.protocols : (ProtocolVec){0};
    IrValue fields[FIELD_COUNT];
    IrValue *field = fields;
    *field++ = gnu_c_string(ml, impl->category_name);
    *field++ = gnu_c_string(ml, impl->interface->name);
    *field++ = gnustep_method_list(ml, methods, SIDE_INSTANCE);
    *field++ = gnustep_method_list(ml, methods, SIDE_CLASS);
    *field++ = gnustep_protocol_list(ml, &protocols);
    *field++ = property_list(ml, impl, SIDE_INSTANCE);
    *field = property_list(ml, impl, SIDE_CLASS);
    const char *name =
        arena_printf(ml->arena, ".objc_category_%s%s", impl->interface->name, impl->category_name);
    vec_push(ml->arena, &gnustep(ml)->categories,
             variable_add(ml, name, ir_const_literal_struct(ml->ir, fields, FIELD_COUNT, false),
                          LLVMInternalLinkage, gnustep_section(ml, SECTION_CATEGORIES)));
    gnustep(ml)->is_filled[SECTION_CATEGORIES] = true;
}

/* The lists of methods, properties, protocols and ivars that metadata points to. */
#include "lower/objc.h"
#include "lower/objc/method.h"
#include "lower/ptrauth.h"
#include "lower/runtime/apple/apple.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/encoding.h"

enum { LIST_ENTRIES = 2, METHOD_CODE = 2 };

static IrValue add_list(ModuleLowering *ml, const char *name, IrValue contents,
                        const IrType *list_type) {
    IrValue list = apple_add_metadata(ml, name, contents);
    symbol_mark_compiler_used(ml, list.ref);
    return ir_const_cast(list, list_type);
}

/* The size of an entry, their number, and the entries. */
static IrValue add_sized_list(ModuleLowering *ml, const char *name, const IrValueVec *entries,
                              const IrType *list_type) {
    if (entries->count == 0)
        return ir_const_null(list_type);
    Ir *ir = ml->ir;
    const IrType *entry = entries->items[0].type;
    IrValue fields[] = {ir_const_int(ir->i32, (int64_t)ir_size_of(ir, entry)),
                        ir_const_int(ir->i32, (int64_t)entries->count),
                        ir_const_array(ir, entry, entries->items, entries->count)};
    return add_list(ml, name, ir_const_literal_struct(ir, fields, COUNT(fields), false), list_type);
}

static IrValue method_entry(ModuleLowering *ml, const MethodDecl *method) {
    Ir *ir = ml->ir;
    IrValue name = apple_string(ml, STRING_METHOD_NAME, method->selector);
    IrValue type = apple_string(ml, STRING_METHOD_TYPE,
                                encoding_of_method(encoding_site(ml), method, ENCODING_PLAIN));
    IrValue code =
        method->impl ? ir_const_cast(method_function(ml, method), ir->ptr) : ir_const_null(ir->ptr);
    return ir_const_struct(ir, apple(ml)->types.method, IR_VALUES(name, type, code));
}

IrValue apple_method_list(ModuleLowering *ml, const char *name, const MethodVec *methods) {
    IrValueVec entries = {0};
    for (size_t i = 0; i < methods->count; i++)
        if (!method_is_direct(methods->items[i]))
            vec_push(ml->arena, &entries, method_entry(ml, methods->items[i]));
    IrValue list = add_sized_list(ml, name, &entries, apple(ml)->types.method_list);
    if (entries.count)
        ptrauth_sign_column(ml, POINTER_TO_METHOD, list, LIST_ENTRIES, METHOD_CODE);
    return list;
}

static bool runtime_reads_class_properties(const Target *target) {
    if (target->os == OS_MACOS)
        return version_at_least(target->os_version, (Version){10, 11, 0});
    return (target->os != OS_IOS && target->os != OS_TVOS) || target->os_version.major >= 9;
}

static IrValue property_entry(ModuleLowering *ml, const PropertyDecl *property,
                              const ImplDecl *impl) {
    IrValue name = apple_string(ml, STRING_PROPERTY, property->name);
    IrValue attributes =
        apple_string(ml, STRING_PROPERTY, encoding_of_property(encoding_site(ml), property, impl));
    return ir_const_struct(ml->ir, apple(ml)->types.property, IR_VALUES(name, attributes));
}

IrValue apple_property_list(ModuleLowering *ml, const char *name, const PropertyVec *properties,
                            const ImplDecl *impl) {
    IrValueVec entries = {0};
    for (size_t i = 0; i < properties->count; i++) {
        const PropertyDecl *property = properties->items[i];
        if (property->flags & PROPERTY_DIRECT)
            continue;
        if (property->flags & PROPERTY_CLASS)
            objc_refuse_if_lacking(ml, ml->edition->lacks_class_properties, "a class property");
        if (!(property->flags & PROPERTY_CLASS) ||
            runtime_reads_class_properties(&ml->options->target))
            vec_push(ml->arena, &entries, property_entry(ml, property, impl));
    }
    return add_sized_list(ml, name, &entries, apple(ml)->types.property_list);
}

IrValue apple_protocol_list(ModuleLowering *ml, const char *name, const ProtocolVec *adopted) {
    Ir *ir = ml->ir;
    const AppleTypes *types = &apple(ml)->types;
    for (size_t i = 0; i < adopted->count; i++)
        if (attribute_has(&adopted->items[i]->attributes, ATTR_OBJC_NON_RUNTIME_PROTOCOL))
            objc_refuse_if_lacking(ml, ml->edition->lacks_non_runtime_protocols,
                                   "a non-runtime protocol");
    ProtocolVec protocols = published_protocols(ml->arena, adopted);
    if (protocols.count == 0)
        return ir_const_null(types->protocol_list);
    /* A class and its metaclass share one list. */
    IrValue existing = ir_find_symbol(ir, name);
    if (existing.ref)
        return ir_const_cast(existing, types->protocol_list);

    const IrType *entry = ir_pointer_to(ir, types->protocol);
    IrValueVec entries = {0};
    for (size_t i = 0; i < protocols.count; i++)
        vec_push(ml->arena, &entries, apple_protocol_symbol(ml, protocols.items[i]));
    vec_push(ml->arena, &entries, ir_const_null(entry));
    IrValue fields[] = {ir_const_int(ir->intptr, (int64_t)protocols.count),
                        ir_const_array(ir, entry, entries.items, entries.count)};
    return add_list(ml, name, ir_const_literal_struct(ir, fields, COUNT(fields), false),
                    types->protocol_list);
}

static IrValue define_ivar_offset(ModuleLowering *ml, const IvarDecl *ivar) {
    const IrType *type = apple(ml)->types.ivar_offset;
    IrValue variable = apple_ivar_offset_symbol(ml, ivar);
    LLVMSetInitializer(variable.ref, ir_const_int(type, (int64_t)(ivar->offset / 8)).ref);
    LLVMSetAlignment(variable.ref, ir_alignment_of(ml->ir, type));
    LLVMSetGlobalConstant(variable.ref, apple_layout_is_fixed(ml, ivar->interface));
    if (ivar_is_hidden(ml, ivar))
        LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
    if (target_is_darwin(&ml->options->target))
        LLVMSetSection(variable.ref, "__DATA, __objc_ivar");
    return variable;
}

static IrValue ivar_entry(ModuleLowering *ml, const IvarDecl *ivar) {
    Ir *ir = ml->ir;
    IrValue offset = define_ivar_offset(ml, ivar);
    IrValue name = apple_string(ml, STRING_METHOD_NAME, ivar->name);
    IrValue type = apple_string(ml, STRING_METHOD_TYPE, encoding_of_ivar(encoding_site(ml), ivar));
    int log_alignment = __builtin_ctz(type_preferred_align(ml->unit->types, ivar->type));
    uint64_t size = ir_size_of(ir, lower_memory_type(ml, ivar->type));
    return ir_const_struct(ir, apple(ml)->types.ivar,
                           IR_VALUES(offset, name, type, ir_const_int(ir->i32, log_alignment),
                                     ir_const_int(ir->i32, (int64_t)size)));
}

IrValue apple_ivar_list(ModuleLowering *ml, const ClassDecl *interface) {
    IrValueVec entries = {0};
    for (size_t i = 0; i < interface->ivars.count; i++)
        if (interface->ivars.items[i]->name[0])
            vec_push(ml->arena, &entries, ivar_entry(ml, interface->ivars.items[i]));
    const char *name =
        apple_metadata_name(ml, "_OBJC_$_INSTANCE_VARIABLES_", interface->runtime_name);
    return add_sized_list(ml, name, &entries, apple(ml)->types.ivar_list);
}

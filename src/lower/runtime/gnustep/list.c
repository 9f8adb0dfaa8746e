/* The lists of methods, properties, protocols and ivars that metadata points to. */
#include "lower/objc.h"
#include "lower/objc/method.h"
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/symbol.h"
#include "tree/encoding.h"

/* What the header of a list says of its entries. Each kind of list orders these its own way. */
typedef struct {
    IrValue count, entry_size, entries;
} Table;

static Table table_of(Ir *ir, const IrType *entry, const IrValueVec *entries, const IrType *size) {
    return (Table){ir_const_int(ir->i32, (int64_t)entries->count),
                   ir_const_int(size, (int64_t)ir_size_of(ir, entry)),
                   ir_const_array(ir, entry, entries->items, entries->count)};
}

static const char *extended_encoding(ModuleLowering *ml, const MethodDecl *method) {
    return encoding_of_method(encoding_site(ml), method, ENCODING_EXTENDED);
}

IrValue gnustep_method_list(ModuleLowering *ml, const MethodVec *methods, Side side) {
    Ir *ir = ml->ir;
    MethodVec listed = published_methods(ml->arena, methods, side);
    if (listed.count == 0)
        return ir_const_null(ir->ptr);
    IrValueVec entries = {0};
    for (size_t i = 0; i < listed.count; i++) {
        const MethodDecl *method = listed.items[i];
        IrValue selector = gnustep_selector_symbol(ml, method->selector, method);
        IrValue types = gnu_c_string(ml, extended_encoding(ml, method));
        vec_push(ml->arena, &entries,
                 gnu_record(ml, IR_VALUES(method_function(ml, method), selector, types)));
    }
    Table table = table_of(ir, entries.items[0].type, &entries, ir->intptr);
    return gnu_add_record(
        ml, ".objc_method_list",
        IR_VALUES(ir_const_null(ir->ptr), table.count, table.entry_size, table.entries));
}

IrValue gnustep_protocol_method_list(ModuleLowering *ml, const MethodVec *methods) {
    Ir *ir = ml->ir;
    IrValueVec entries = {0};
    for (size_t i = 0; i < methods->count; i++) {
        const MethodDecl *method = methods->items[i];
        IrValue selector = gnustep_selector_symbol(ml, method->selector, method);
        IrValue types = gnustep_type_string(ml, extended_encoding(ml, method));
        vec_push(ml->arena, &entries, gnu_record(ml, IR_VALUES(selector, types)));
    }
    Table table = table_of(ir, ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false), &entries, ir->i32);
    return gnu_add_record(ml, ".objc_protocol_method_list",
                          IR_VALUES(table.count, table.entry_size, table.entries));
}

IrValue gnustep_protocol_list(ModuleLowering *ml, const ProtocolVec *adopted) {
    Ir *ir = ml->ir;
    ProtocolVec protocols = published_protocols(ml->arena, adopted);
    IrValue *entries = ARENA_ARRAY(ml->arena, IrValue, protocols.count);
    for (size_t i = 0; i < protocols.count; i++)
        entries[i] = gnustep_protocol_symbol(ml, protocols.items[i]);
    return gnu_add_record(ml, ".objc_protocol_list",
                          IR_VALUES(ir_const_null(ir->ptr),
                                    ir_const_int(ir->intptr, (int64_t)protocols.count),
                                    ir_const_array(ir, ir->ptr, entries, protocols.count)));
}

/* --- Properties --- */

static const Type *accessor_type(ModuleLowering *ml, const PropertyDecl *property) {
    const Type *type = property->type;
    return type_without_qualifiers(ml->unit->types,
                                   type->kind == TYPE_ATOMIC ? type->element : type);
}

static IrValue getter_selector(ModuleLowering *ml, const PropertyDecl *property) {
    const Type *type = accessor_type(ml, property);
    return gnustep_selector_symbol(
        ml, property->getter_name,
        &(MethodDecl){.selector = property->getter_name, .result = type});
}

static IrValue setter_selector(ModuleLowering *ml, const PropertyDecl *property) {
    if (property->flags & PROPERTY_READONLY)
        return ir_const_null(ml->ir->ptr);
    VarDecl parameter = {.type = accessor_type(ml, property)};
    MethodDecl setter = {.selector = property->setter_name,
                         .result = type_builtin(ml->unit->types, TYPE_VOID)};
    vec_push(ml->arena, &setter.params, &parameter);
    return gnustep_selector_symbol(ml, property->setter_name, &setter);
}

static IrValue property_entry(ModuleLowering *ml, const PropertyDecl *property,
                              const ImplDecl *impl) {
    IrValue name = gnu_c_string(ml, property->name);
    IrValue attributes = gnu_c_string(ml, encoding_of_property(encoding_site(ml), property, impl));
    IrValue type = gnu_c_string(ml, encoding_of_type(encoding_site(ml), property->type));
    IrValue getter = getter_selector(ml, property);
    IrValue setter = setter_selector(ml, property);
    return gnu_record(ml, IR_VALUES(name, attributes, type, getter, setter));
}

IrValue gnustep_property_list(ModuleLowering *ml, const PropertyVec *properties,
                              const ImplDecl *impl) {
    Ir *ir = ml->ir;
    if (properties->count == 0)
        return ir_const_null(ir->ptr);
    IrValueVec entries = {0};
    for (size_t i = 0; i < properties->count; i++)
        vec_push(ml->arena, &entries, property_entry(ml, properties->items[i], impl));
    Table table = table_of(ir, entries.items[0].type, &entries, ir->i32);
    return gnu_add_record(
        ml, ".objc_property_list",
        IR_VALUES(table.count, table.entry_size, ir_const_null(ir->ptr), table.entries));
}

/* --- Ivars --- */

/* Until the runtime adds the superclass's size, an offset counts from the end of that. */
static IrValue define_ivar_offset(ModuleLowering *ml, const IvarDecl *ivar) {
    int64_t offset = (int64_t)(ivar->offset / 8) - (int64_t)ivar->interface->inherited_size;
    IrValue variable = gnustep_ivar_offset_symbol(ml, ivar);
    LLVMSetInitializer(variable.ref, ir_const_int(ml->ir->i32, offset).ref);
    if (ivar_is_hidden(ml, ivar)) {
        LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
        return variable;
    }
    gnustep_set_dll_storage(ml, variable, ivar->interface);
    symbol_settle_locality(ml, variable.ref);
    return variable;
}

static unsigned ivar_flags(const Type *type) {
    enum { HAS_EXTENDED_ENCODING = 1 << 2, ALIGNMENT_SHIFT = 3 };
    static const unsigned ownerships[] = {[OWNERSHIP_STRONG] = 1,
                                          [OWNERSHIP_WEAK] = 2,
                                          [OWNERSHIP_UNRETAINED] = 3,
                                          [OWNERSHIP_AUTORELEASING] = 0};
    return (unsigned)__builtin_ctz(type->align) << ALIGNMENT_SHIFT | HAS_EXTENDED_ENCODING |
           ownerships[type->qualifiers.ownership];
}

static IrValue ivar_entry(ModuleLowering *ml, const IvarDecl *ivar) {
    IrValue name = gnu_c_string(ml, ivar->name);
    IrValue type =
        gnu_c_string(ml, encoding_of_ivar_type(encoding_site(ml), ivar, ENCODING_EXTENDED));
    IrValue offset = define_ivar_offset(ml, ivar);
    return gnu_record(ml, IR_VALUES(name, type, offset,
                                    ir_const_int(ml->ir->i32, (int64_t)ivar->type->size),
                                    ir_const_int(ml->ir->i32, ivar_flags(ivar->type))));
}

IrValue gnustep_ivar_list(ModuleLowering *ml, const ClassDecl *interface) {
    if (interface->ivars.count == 0)
        return ir_const_null(ml->ir->ptr);
    IrValueVec entries = {0};
    for (size_t i = 0; i < interface->ivars.count; i++)
        vec_push(ml->arena, &entries, ivar_entry(ml, interface->ivars.items[i]));
    Table table = table_of(ml->ir, entries.items[0].type, &entries, ml->ir->intptr);
    IrValue list = gnu_add_record(ml, ".objc_ivar_list",
                                  IR_VALUES(table.count, table.entry_size, table.entries));
    LLVMSetLinkage(list.ref, LLVMPrivateLinkage);
    return list;
}

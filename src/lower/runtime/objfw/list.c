/* Protocols, and the lists of methods, properties and protocols that metadata points to. */
#include "lower/objc/method.h"
#include "lower/runtime/objfw/objfw.h"
#include "tree/encoding.h"

static IrValue count_of(ModuleLowering *ml, const IrValueVec *entries) {
    return ir_const_int(ml->ir->i32, (int64_t)entries->count);
}

static IrValue array_of(ModuleLowering *ml, const IrValueVec *entries) {
    return ir_const_array(ml->ir, entries->items[0].type, entries->items, entries->count);
}

static IrValue type_string(ModuleLowering *ml, const MethodDecl *method) {
    return gnu_c_string(ml, encoding_of_method(encoding_site(ml), method, ENCODING_PLAIN));
}

IrValue objfw_method_list(ModuleLowering *ml, const MethodVec *methods, Side side) {
    IrValue null = ir_const_null(ml->ir->ptr);
    MethodVec listed = published_methods(ml->arena, methods, side);
    IrValueVec entries = {0};
    for (size_t i = 0; i < listed.count; i++) {
        IrValue name = gnu_c_string(ml, listed.items[i]->selector);
        IrValue types = type_string(ml, listed.items[i]);
        vec_push(ml->arena, &entries,
                 gnu_record(ml, IR_VALUES(name, types, method_function(ml, listed.items[i]))));
    }
    return entries.count
               ? gnu_add_record(ml, ".objc_method_list",
                                IR_VALUES(null, count_of(ml, &entries), array_of(ml, &entries)))
               : null;
}

/* --- Properties --- */

/* The runtime's two bytes of attributes, from the lowest bit up. */
enum { IS_SYNTHESIZED = 1 << 8, IS_DYNAMIC = 1 << 9 };
// clang-format off
static const unsigned attribute_bits[16] = {
    PROPERTY_READONLY, PROPERTY_CUSTOM_GETTER, PROPERTY_ASSIGN, PROPERTY_READWRITE,
    PROPERTY_RETAIN, PROPERTY_COPY, PROPERTY_NONATOMIC, PROPERTY_CUSTOM_SETTER,
    [10] = PROPERTY_ATOMIC, PROPERTY_WEAK, PROPERTY_STRONG, PROPERTY_UNRETAINED,
    PROPERTY_NULLABILITY, PROPERTY_NULL_RESETTABLE,
};
// clang-format on

static unsigned property_attributes(const PropertyDecl *property, const ImplDecl *impl) {
    unsigned flags = property->flags, bits = 0;
    if (flags & PROPERTY_READONLY)
        flags &= ~(PROPERTY_COPY | PROPERTY_RETAIN | PROPERTY_WEAK | PROPERTY_STRONG);
    for (size_t i = 0; i < COUNT(attribute_bits); i++)
        bits |= flags & attribute_bits[i] ? 1U << i : 0;
    const PropertyImpl *implemented = impl ? impl_find_property(impl, property) : NULL;
    if (implemented)
        bits |= implemented->is_dynamic ? IS_DYNAMIC : IS_SYNTHESIZED;
    return bits;
}

/* The types come first in the module, and second in the entry. */
static void describe_accessor(ModuleLowering *ml, const MethodDecl *accessor, IrValue fields[2]) {
    fields[1] = accessor ? type_string(ml, accessor) : ir_const_null(ml->ir->ptr);
    fields[0] = accessor ? gnu_c_string(ml, accessor->selector) : fields[1];
}

static IrValue property_entry(ModuleLowering *ml, const PropertyDecl *property,
                              const ImplDecl *impl) {
    enum { GETTER = 5, SETTER = 7, FIELD_COUNT = 9 };
    const IrType *byte = ml->ir->i8;
    unsigned attributes = property_attributes(property, impl);
    IrValue fields[FIELD_COUNT] = {gnu_c_string(ml, property->name), ir_const_int(byte, attributes),
                                   ir_const_int(byte, attributes >> 8), ir_const_null(byte),
                                   ir_const_null(byte)};
    const MethodDecl *getter = property->getter, *setter = property->setter;
    /* An extension's property may have them from the class's own declaration. */
    if (impl && !getter)
        getter = members_find_accessor(&impl->interface->members, property, property->getter_name);
    if (impl && !setter && !(property->flags & PROPERTY_READONLY))
        setter = members_find_accessor(&impl->interface->members, property, property->setter_name);
    describe_accessor(ml, getter, fields + GETTER);
    describe_accessor(ml, setter, fields + SETTER);
    return gnu_record(ml, fields, FIELD_COUNT);
}

IrValue objfw_property_list(ModuleLowering *ml, const PropertyVec *properties,
                            const ImplDecl *impl) {
    IrValue null = ir_const_null(ml->ir->ptr);
    IrValueVec entries = {0};
    for (size_t i = 0; i < properties->count; i++)
        vec_push(ml->arena, &entries, property_entry(ml, properties->items[i], impl));
    return entries.count
               ? gnu_add_record(ml, ".objc_property_list",
                                IR_VALUES(count_of(ml, &entries), null, array_of(ml, &entries)))
               : null;
}

/* --- Protocols. A unit has a copy of each one whose definition it sees. --- */

static IrValue method_descriptions(ModuleLowering *ml, const MethodVec *methods, bool is_optional) {
    Ir *ir = ml->ir;
    IrValueVec entries = {0};
    for (size_t i = 0; i < methods->count; i++) {
        if (methods->items[i]->is_optional != is_optional)
            continue;
        IrValue name = gnu_c_string(ml, methods->items[i]->selector);
        vec_push(ml->arena, &entries,
                 gnu_record(ml, IR_VALUES(name, type_string(ml, methods->items[i]))));
    }
    const IrType *entry = ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false);
    return gnu_add_record(
        ml, ".objc_method_list",
        IR_VALUES(count_of(ml, &entries), ir_const_array(ir, entry, entries.items, entries.count)));
}

/* It stands where the isa will be. */
static IrValue layout_version(const Ir *ir) {
    enum { VERSION = 3 };
    return (IrValue){LLVMConstIntToPtr(ir_const_int(ir->i32, VERSION).ref, ir->ptr->llvm), ir->ptr};
}

static IrValue empty_protocol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    IrValue null = ir_const_null(ml->ir->ptr);
    IrValue adopted = objfw_list_of_protocols(ml, &(IrValueVec){0});
    IrValue none = method_descriptions(ml, &(MethodVec){0}, false);
    IrValue name = objfw_named_string(ml, protocol->name, ".objc_protocol_name");
    bool is_coff = ml->options->target.object_format == OBJECT_COFF;
    return gnu_add_record(
        ml, arena_printf(ml->arena, "%s_OBJC_PROTOCOL_%s", is_coff ? "$" : ".", protocol->name),
        IR_VALUES(layout_version(ml->ir), name, adopted, none, none, none, none, null, null));
}

IrValue objfw_list_of_protocols(ModuleLowering *ml, const IrValueVec *objects) {
    Ir *ir = ml->ir;
    return gnu_add_record(ml, ".objc_protocol_list",
                          IR_VALUES(ir_const_null(ir->ptr), gnu_long(ml, (int64_t)objects->count),
                                    ir_const_array(ir, ir->ptr, objects->items, objects->count)));
}

IrValue objfw_protocol_list(ModuleLowering *ml, const ProtocolVec *protocols) {
    IrValueVec objects = {0};
    for (size_t i = 0; i < protocols->count; i++) {
        IrValue object = value_recall(&objfw(ml)->protocols, protocols->items[i]->name);
        vec_push(ml->arena, &objects,
                 object.ref ? object : empty_protocol(ml, protocols->items[i]));
    }
    return objfw_list_of_protocols(ml, &objects);
}

static IrValue protocol_properties(ModuleLowering *ml, const ProtocolDecl *protocol,
                                   bool is_optional) {
    PropertyVec all = published_protocol_properties(ml->arena, protocol, SIDE_INSTANCE);
    PropertyVec properties = {0};
    for (size_t i = 0; i < all.count; i++)
        if (((all.items[i]->flags & PROPERTY_OPTIONAL) != 0) == is_optional)
            vec_push(ml->arena, &properties, all.items[i]);
    return objfw_property_list(ml, &properties, NULL);
}

void objfw_define_protocol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    enum { VERSION, NAME, PROTOCOLS, METHODS, PROPERTIES = METHODS + 4, FIELDS = PROPERTIES + 2 };
    if (attribute_has(&protocol->attributes, ATTR_OBJC_NON_RUNTIME_PROTOCOL))
        return;
    IrValue fields[FIELDS] = {[VERSION] = layout_version(ml->ir)};
    fields[PROTOCOLS] = objfw_protocol_list(ml, &protocol->members.protocols);
    for (unsigned is_optional = 0; is_optional < 2; is_optional++)
        for (Side side = SIDE_INSTANCE; side <= SIDE_CLASS; side++) {
            MethodVec methods = published_methods(ml->arena, &protocol->members.methods, side);
            fields[METHODS + 2 * is_optional + side] =
                method_descriptions(ml, &methods, is_optional);
        }
    for (unsigned is_optional = 0; is_optional < 2; is_optional++)
        fields[PROPERTIES + is_optional] = protocol_properties(ml, protocol, is_optional);
    fields[NAME] = gnu_c_string(ml, protocol->name);
    ObjFw *state = objfw(ml);
    value_remember(ml, &state->protocols, protocol->name,
                   gnu_add_record(ml, ".objc_protocol", fields, FIELDS));
    vec_push(ml->arena, &state->protocol_names, protocol->name);
}

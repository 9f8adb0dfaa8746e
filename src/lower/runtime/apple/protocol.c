/* Protocol objects. Every image that uses a protocol has a copy of it. */
#include "lower/objc.h"
#include "lower/runtime/apple/apple.h"
#include "lower/symbol.h"
#include "tree/encoding.h"

typedef struct {
    const char *prefix;
    Side side;
    bool is_optional;
} MethodGroup;

static const MethodGroup method_groups[] = {
    {"_OBJC_$_PROTOCOL_INSTANCE_METHODS_", SIDE_INSTANCE, false},
    {"_OBJC_$_PROTOCOL_CLASS_METHODS_", SIDE_CLASS, false},
    {"_OBJC_$_PROTOCOL_INSTANCE_METHODS_OPT_", SIDE_INSTANCE, true},
    {"_OBJC_$_PROTOCOL_CLASS_METHODS_OPT_", SIDE_CLASS, true},
};

static const char *symbol_name(ModuleLowering *ml, const char *prefix,
                               const ProtocolDecl *protocol) {
    return apple_metadata_name(ml, prefix, protocol->runtime_name);
}

/* Also appends the group's methods to `all`. */
static IrValue method_group_list(ModuleLowering *ml, const ProtocolDecl *protocol,
                                 const MethodGroup *group, MethodVec *all) {
    MethodVec side = published_methods(ml->arena, &protocol->members.methods, group->side);
    MethodVec methods = {0};
    for (size_t i = 0; i < side.count; i++) {
        if (side.items[i]->is_optional == group->is_optional) {
            vec_push(ml->arena, &methods, side.items[i]);
            vec_push(ml->arena, all, side.items[i]);
        }
    }
    return apple_method_list(ml, symbol_name(ml, group->prefix, protocol), &methods);
}

static IrValue extended_method_types(ModuleLowering *ml, const ProtocolDecl *protocol,
                                     const MethodVec *methods) {
    Ir *ir = ml->ir;
    if (methods->count == 0)
        return ir_const_null(ir->ptr_ptr);
    IrValue *types = ARENA_ARRAY(ml->arena, IrValue, methods->count);
    for (size_t i = 0; i < methods->count; i++)
        types[i] = apple_string(
            ml, STRING_METHOD_TYPE,
            encoding_of_method(encoding_site(ml), methods->items[i], ENCODING_EXTENDED));
    IrValue array =
        apple_add_metadata(ml, symbol_name(ml, "_OBJC_$_PROTOCOL_METHOD_TYPES_", protocol),
                           ir_const_array(ir, ir->ptr, types, methods->count));
    symbol_mark_compiler_used(ml, array.ref);
    return ir_const_cast(array, ir->ptr_ptr);
}

static IrValue property_list(ModuleLowering *ml, const ProtocolDecl *protocol, Side side) {
    const char *prefix = side == SIDE_CLASS ? "_OBJC_$_CLASS_PROP_LIST_" : "_OBJC_$_PROP_LIST_";
    PropertyVec properties = published_protocol_properties(ml->arena, protocol, side);
    return apple_property_list(ml, symbol_name(ml, prefix, protocol), &properties, NULL);
}

static IrValue protocol_contents(ModuleLowering *ml, const ProtocolDecl *protocol) {
    Ir *ir = ml->ir;
    const IrType *type = apple(ml)->types.protocol;
    IrValue *fields = ARENA_ARRAY(ml->arena, IrValue, type->count);
    IrValue *field = fields;
    *field++ = ir_const_null(ir->ptr); /* isa */
    *field++ = apple_string(ml, STRING_CLASS_NAME, protocol->runtime_name);
    *field++ = apple_protocol_list(ml, symbol_name(ml, "_OBJC_$_PROTOCOL_REFS_", protocol),
                                   &protocol->members.protocols);
    MethodVec methods = {0};
    for (size_t i = 0; i < COUNT(method_groups); i++)
        *field++ = method_group_list(ml, protocol, &method_groups[i], &methods);
    *field++ = property_list(ml, protocol, SIDE_INSTANCE);
    *field++ = ir_const_int(ir->i32, (int64_t)ir_size_of(ir, type));
    *field++ = ir_const_int(ir->i32, 0); /* flags */
    *field++ = extended_method_types(ml, protocol, &methods);
    *field++ = ir_const_null(ir->ptr); /* demangled name */
    *field = property_list(ml, protocol, SIDE_CLASS);
    return ir_const_struct(ir, type, fields, type->count);
}

IrValue apple_protocol_symbol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    objc_require_known_protocol(ml, protocol);
    const char *name = symbol_name(ml, "_OBJC_PROTOCOL_$_", protocol);
    if (!protocol->is_defined || ir_find_symbol(ml->ir, name).ref)
        return objc_external_variable(ml, name, apple(ml)->types.protocol);

    IrValue symbol =
        variable_add(ml, name, protocol_contents(ml, protocol), LLVMWeakAnyLinkage, NULL);
    apple_coalesce(ml, symbol);
    /* One that is used before its definition keeps the alignment of a declaration: none. */
    if (objc_is_ahead(ml, protocol->loc))
        LLVMSetAlignment(symbol.ref, 0);
    IrValue label = variable_add(ml, symbol_name(ml, "_OBJC_LABEL_PROTOCOL_$_", protocol), symbol,
                                 LLVMWeakAnyLinkage,
                                 apple_section(ml, "__objc_protolist", "coalesced,no_dead_strip"));
    apple_coalesce(ml, label);
    return symbol;
}

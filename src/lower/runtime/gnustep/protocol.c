/* Protocol objects. Every image that uses a protocol has a copy of it. */
#include "lower/runtime/gnustep/gnustep.h"

typedef enum { REQUIRED, OPTIONAL } Need;

static IrValue method_list(ModuleLowering *ml, const ProtocolDecl *protocol, Side side, Need need) {
    MethodVec all = published_methods(ml->arena, &protocol->members.methods, side);
    MethodVec methods = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->is_optional == (need == OPTIONAL))
            vec_push(ml->arena, &methods, all.items[i]);
    return gnustep_protocol_method_list(ml, &methods);
}

static IrValue property_list(ModuleLowering *ml, const ProtocolDecl *protocol, Side side,
                             Need need) {
    PropertyVec all = published_protocol_properties(ml->arena, protocol, side);
    PropertyVec properties = {0};
    for (size_t i = 0; i < all.count; i++)
        if ((all.items[i]->flags & PROPERTY_OPTIONAL ? OPTIONAL : REQUIRED) == need)
            vec_push(ml->arena, &properties, all.items[i]);
    return gnustep_property_list(ml, &properties, NULL);
}

static IrValue protocol_contents(ModuleLowering *ml, const ProtocolDecl *protocol) {
    enum { LAYOUT_VERSION = 4 };
    enum { VERSION, NAME, PROTOCOLS, METHODS, PROPERTIES = METHODS + 4, FIELDS = PROPERTIES + 4 };
    Ir *ir = ml->ir;
    IrValue fields[FIELDS];
    fields[VERSION] = (IrValue){
        LLVMConstIntToPtr(ir_const_int(ir->i32, LAYOUT_VERSION).ref, ir->ptr->llvm), ir->ptr};
    fields[PROTOCOLS] = gnustep_protocol_list(ml, &protocol->members.protocols);
    for (Side side = SIDE_INSTANCE; side <= SIDE_CLASS; side++)
        for (Need need = REQUIRED; need <= OPTIONAL; need++)
            fields[METHODS + 2 * need + side] = method_list(ml, protocol, side, need);
    fields[NAME] = gnu_c_string(ml, protocol->name);
    for (Side side = SIDE_INSTANCE; side <= SIDE_CLASS; side++)
        for (Need need = REQUIRED; need <= OPTIONAL; need++)
            fields[PROPERTIES + 2 * side + need] = property_list(ml, protocol, side, need);
    return ir_const_literal_struct(ir, fields, FIELDS, false);
}

IrValue gnustep_protocol_symbol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    Ir *ir = ml->ir;
    const char *name = gnustep_symbol_name(ml, "OBJC_PROTOCOL_", protocol->name);
    IrValue symbol = ir_find_symbol(ir, name);
    if (symbol.ref)
        return symbol;
    gnustep(ml)->is_filled[SECTION_PROTOCOLS] = true;
    if (!protocol->is_defined || objc_is_ahead(ml, protocol->loc)) {
        const IrType *p = ir->ptr;
        return ir_add_global(ir, name, ir_struct(ir, IR_TYPES(p, p, p, p, p, p, p, p, p), false));
    }
    symbol = variable_add(ml, name, protocol_contents(ml, protocol), LLVMExternalLinkage,
                          gnustep_section(ml, SECTION_PROTOCOLS));
    ir_set_own_comdat(ml->ir, symbol.ref);
    return symbol;
}

#include "lower/objc/ivar.h"

#include "lower/access.h"
#include "lower/expr.h"
#include "lower/types.h"

/* The runtime slides ivars by whole bytes, so a bit-field is reached through just the bytes that
 * it touches, and nothing is known of their alignment. */
static LValue bit_field_at(Lowering *lw, IrValue bytes, const IvarDecl *ivar, const Type *type) {
    unsigned offset = ivar->offset % 8;
    unsigned storage_width = (offset + ivar->bit_width + 7) / 8 * 8;
    unsigned type_width = (unsigned)ivar->type->size * 8;
    Address storage = {bytes, lw->ir->i8, 1};
    return (LValue){
        .kind = LVALUE_BIT_FIELD,
        .address = ir_address_as(lw->b, storage, ir_integer(lw->ir, storage_width)),
        .type = type,
        .bits = {.offset = offset,
                 .width = ivar->bit_width < type_width ? ivar->bit_width : type_width,
                 .storage_width = storage_width,
                 .is_signed = type_is_signed(ivar->type)},
    };
}

LValue lvalue_of_ivar(Lowering *lw, IrValue object, const IvarDecl *ivar, const Type *type) {
    objc_require_known_class(lw->module, ivar->interface);
    IrValue offset = objc_abi(lw->module)->ivar_offset(lw, ivar);
    IrValue bytes = ir_gep(lw->b, IR_GEP_INBOUNDS, lw->ir->i8, object, &offset, 1, "add.ptr");
    if (ivar->is_bit_field)
        return bit_field_at(lw, bytes, ivar, type);
    const IrType *pointer = ir_pointer_to(lw->ir, lower_memory_type(lw->module, type));
    LValue lvalue =
        lvalue_at(lw, address_of_pointee(lw, ir_bitcast(lw->b, bytes, pointer, ""), type), type);
    lvalue.is_signed_selector = ivar->is_signed_selector;
    return lvalue;
}

static LValue lower_isa(Lowering *lw, const Expr *expr) {
    const Expr *object = expr->operand;
    Address address = object->is_lvalue ? lower_lvalue(lw, object).address
                                        : (Address){lower_scalar(lw, object), lw->ir->i8,
                                                    lw->options->target.pointer_size};
    address = ir_address_as(lw->b, address, lower_type(lw->module, expr->type));
    return lvalue_at(lw, address, expr->type);
}

static const Type *accessed_type(Lowering *lw, const Expr *access) {
    const Type *declared = access->ivar.decl->type;
    if (!lw->edition->erases_ivar_type_arguments ||
        lower_type(lw->module, declared) == lower_type(lw->module, access->type))
        return access->type;
    if (!type_is_retainable(declared))
        refuse(lw->module, access->loc,
               "an ivar that is an array of, or a pointer to, a type argument in edition %s",
               lw->edition->name);
    return declared;
}

LValue lower_ivar(Lowering *lw, const Expr *expr) {
    if (expr->kind == EXPR_ISA)
        return lower_isa(lw, expr);
    const Expr *base = expr->ivar.base;
    IrValue object =
        expr->ivar.is_arrow ? lower_scalar(lw, base) : lower_lvalue(lw, base).address.pointer;
    const Type *object_type = expr->ivar.is_arrow ? base->type->pointee : base->type;
    Qualifiers qualifiers = expr->type->qualifiers;
    qualifiers.is_volatile |= object_type->qualifiers.is_volatile;
    const Type *type = accessed_type(lw, expr);
    return lvalue_of_ivar(lw, object, expr->ivar.decl,
                          type_qualified(lw->module->unit->types, type, qualifiers));
}

/* Folded numbers, vectors and addresses as IR constants. */
#include "lower/block.h"
#include "lower/cxx.h"
#include "lower/data/internal.h"
#include "lower/objc.h"
#include "lower/ptrauth.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/types.h"

#include <float.h>
#include <math.h>

IrValue constant_integer(const IrType *type, __int128 value) {
    if (type->count <= 64)
        return ir_const_int(type, (int64_t)value);
    uint64_t words[] = {(uint64_t)value, (uint64_t)(value >> 64)};
    return (IrValue){LLVMConstIntOfArbitraryPrecision(type->llvm, COUNT(words), words), type};
}

static IrValue number_constant(ModuleLowering *ml, const IrType *type, Number number) {
    if (type->kind == IR_INTEGER)
        return constant_integer(type, number.integer);
    if (isnan(number.real) || number.real == (double)number.real)
        return ir_const_real(type, (double)number.real);
    const char *text = arena_printf(ml->arena, "%La", number.real);
    return (IrValue){LLVMConstRealOfString(type->llvm, text), type};
}

static IrValue base_address(const ConstantContext *context, const Expr *base) {
    ModuleLowering *ml = context->ml;
    if (context->is_rehearsal)
        return (IrValue){LLVMConstIntToPtr(ir_const_ones(ml->ir->intptr).ref, ml->ir->ptr->llvm),
                         ml->ir->ptr};
    switch (base->kind) {
    case EXPR_VARIABLE: return data_address_of(ml, base->variable.decl).pointer;
    case EXPR_FUNCTION:
        return ptrauth_constant(ml, POINTER_TO_FUNCTION, symbol_of_reference(ml, base));
    case EXPR_COMPOUND_LITERAL: return data_compound_literal(ml, base).pointer;
    case EXPR_TYPE_INFO: return cxx_static_type_info(ml, base);
    case EXPR_TEMPORARY: return cxx_static_storage(ml, base).pointer;
    case EXPR_BLOCK: return block_global(ml, base);
    case EXPR_OBJC_STRING:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
    case EXPR_BOXED: return objc_constant_object(ml, base);
    case EXPR_CALL: return objc_cf_string(ml, &expr_skip_casts(base->call.args.items[0])->string);
    case EXPR_LABEL_ADDRESS:
        if (!context->lw)
            refuse(ml, base->loc, "a label's address outside its function");
        return lower_label_address(context->lw, base->label);
    default: return data_string_literal(ml, NULL, base).pointer;
    }
}

/* With typed pointers, LLVM turned an offset within an array of bytes into an index. */
static IrValue offset_pointer(Ir *ir, IrValue base, int64_t offset) {
    const IrType *object = base.type->element;
    LLVMValueRef indices[] = {ir_const_null(ir->i32).ref, ir_const_int(ir->i64, offset).ref};
    if (ir->typed_pointers && object->kind == IR_ARRAY && object->element == ir->i8 &&
        (uint64_t)offset < object->count)
        return (IrValue){LLVMConstInBoundsGEP2(object->llvm, base.ref, indices, 2), ir->ptr};
    return (IrValue){LLVMConstGEP2(ir->i8->llvm, base.ref, &indices[1], 1), ir->ptr};
}

static IrValue address_constant(const ConstantContext *context, ConstantAddress address,
                                const IrType *type) {
    Ir *ir = context->ml->ir;
    if (!address.base) {
        LLVMValueRef number = ir_const_int(ir->intptr, address.offset).ref;
        return (IrValue){LLVMConstIntToPtr(number, type->llvm), type};
    }
    IrValue pointer = base_address(context, address.base);
    if (address.offset && LLVMIsAConstantPtrAuth(pointer.ref))
        refuse(context->ml, NO_LOC, "a constant offset from a signed function pointer");
    if (address.offset)
        pointer = offset_pointer(ir, pointer, address.offset);
    if (type->kind == IR_POINTER)
        return ir_const_cast(pointer, type);
    return (IrValue){LLVMConstPtrToInt(pointer.ref, type->llvm), type};
}

static IrValue label_difference(const ConstantContext *context, Constant value,
                                const IrType *type) {
    const IrType *intptr = context->ml->ir->intptr;
    IrValue left = address_constant(context, value.address, intptr);
    IrValue right =
        address_constant(context, (ConstantAddress){.base = value.subtracted_label}, intptr);
    return (IrValue){LLVMConstTruncOrBitCast(LLVMConstSub(left.ref, right.ref), type->llvm), type};
}

static bool long_double_is_the_hosts(const Target *target) {
    return LDBL_MANT_DIG == (target->long_double == LONG_DOUBLE_X87 ? 64 : 113);
}

static IrValue folded_constant(const ConstantContext *context, Constant value, const IrType *type) {
    ModuleLowering *ml = context->ml;
    if (value.used_long_double && !long_double_is_the_hosts(&ml->options->target))
        refuse(ml, NO_LOC, "constant arithmetic in this target's long double");
    switch (value.kind) {
    case CONSTANT_ADDRESS: return address_constant(context, value.address, type);
    case CONSTANT_LABEL_DIFFERENCE: return label_difference(context, value, type);
    case CONSTANT_COMPLEX:
        return ir_const_struct(ml->ir, type,
                               IR_VALUES(number_constant(ml, type->members[0], value.number),
                                         number_constant(ml, type->members[0], value.imaginary)));
    default: return number_constant(ml, type, value.number);
    }
}

static IrValue vector_constant(const ConstantContext *context, const Expr *expr,
                               const IrType *type) {
    IrValue *lanes = ARENA_ARRAY(context->ml->arena, IrValue, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        Constant lane;
        if (!expr_evaluate_lane(expr, i, folding_in(context), &lane))
            return NO_VALUE;
        lanes[i] = folded_constant(context, lane, type->element);
    }
    return ir_const_vector(context->ml->ir, lanes, type->count);
}

static IrValue constant_at(const ConstantContext *context, const Expr *expr, const IrType *type) {
    Constant value;
    if (type->kind == IR_VECTOR)
        return vector_constant(context, expr, type);
    if (expr->kind == EXPR_FLOAT)
        return constant_of_literal(context->ml, expr);
    if (!expr_evaluate(expr, folding_in(context), &value))
        return NO_VALUE;
    return folded_constant(context, value, type);
}

IrValue constant_in_memory(const ConstantContext *context, const Expr *expr, const Type *type) {
    ModuleLowering *ml = context->ml;
    if (type->kind == TYPE_MEMBER_POINTER)
        return cxx_member_pointer_constant(ml, expr);
    if (expr->kind == EXPR_ZERO)
        return ir_const_null(lower_memory_type(ml, type));
    if (type->kind == TYPE_ATOMIC) {
        if (type->size != type->element->size)
            refuse(ml, expr->loc, "an initialiser of a padded _Atomic type");
        const Expr *value = expr_is_cast(expr, CAST_TO_ATOMIC) ? expr->cast.operand : expr;
        return constant_in_memory(context, value, type->element);
    }
    if (type_is_aggregate(type))
        return constant_aggregate(context, expr, type);
    return constant_at(context, expr, lower_memory_type(ml, type));
}

void constant_rule_out(ModuleLowering *ml, const Expr *expr) {
    if (is_lowering_cxx(ml) && expr_may_be_constant(expr))
        refuse(ml, expr->loc, "a value that clang may compute with constexpr functions");
}

IrValue constant_initializer(ModuleLowering *ml, Lowering *lw, const Expr *init, const Type *type) {
    return constant_in_memory(&(ConstantContext){ml, lw, .mode = FOLD_ANY}, init, type);
}

IrValue constant_scalar(Lowering *lw, const Expr *expr) {
    ConstantContext context = {lw->module, lw, .mode = FOLD_ANY};
    if (type_is_aggregate(expr->type) || type_is_void(expr->type) ||
        !expr_folds(expr, folding_in(&context)))
        return NO_VALUE;
    return constant_at(&context, expr, lower_type(lw->module, expr->type));
}

IrValue constant_despite_effects(Lowering *lw, const Expr *integer) {
    __int128 value = 0;
    return expr_fold_integer(
               integer, folding_in(&(ConstantContext){lw->module, .mode = FOLD_VALUE_ONLY}), &value)
               ? constant_integer(lower_type(lw->module, integer->type), value)
               : NO_VALUE;
}

bool constant_integer_value(Lowering *lw, const Expr *expr, __int128 *value) {
    return expr_fold_integer(expr, folding_in(&(ConstantContext){lw->module, .mode = FOLD_DEFINED}),
                             value);
}

bool constant_is_evaluatable(Lowering *lw, const Expr *expr) {
    Folding folding = folding_in(&(ConstantContext){lw->module, .mode = FOLD_DEFINED});
    folding.settles_constant_p = true;
    bool folds = expr_folds(expr, folding);
    if (!folds)
        constant_rule_out(lw->module, expr);
    return folds;
}

IrValue constant_of_variable(Lowering *lw, const VarDecl *variable) {
    if (!variable->type->qualifiers.is_const || !variable->init ||
        (var_has_local_storage(variable) && expr_binds_temporary(variable->init)))
        return NO_VALUE;
    Expr reference = {EXPR_VARIABLE, variable->type, variable->loc, .is_lvalue = true,
                      .variable.decl = (VarDecl *)variable};
    Expr load = {EXPR_CAST, variable->type, variable->loc,
                 .cast = {.kind = CAST_LOAD, .operand = &reference}};
    IrValue value = variable->type->kind == TYPE_MEMBER_POINTER
                        ? cxx_member_pointer_constant(lw->module, variable->init)
                        : constant_scalar(lw, &load);
    if (!value.ref && !variable->is_used_by_own_init)
        constant_rule_out(lw->module, variable->init);
    return value;
}

IrValue constant_through_reference(Lowering *lw, const Expr *referent) {
    const Expr *reference = referent->unary.operand;
    if (referent->value) /* a lambda's capture */
        return constant_scalar(lw, referent->value);
    if (!reference->type->reference || !referent->type->qualifiers.is_const ||
        !expr_is_cast(reference, CAST_LOAD) || reference->cast.operand->kind != EXPR_VARIABLE)
        return NO_VALUE;
    return constant_scalar(lw, expr_cast(lw->arena, CAST_LOAD, referent->type, (Expr *)referent));
}

IrValue constant_of_literal(ModuleLowering *ml, const Expr *literal) {
    const IrType *type = lower_type(ml, literal->type);
    if (literal->kind == EXPR_INTEGER)
        return constant_integer(type, type_is_signed(literal->type)
                                          ? (__int128)(int64_t)literal->integer
                                          : (__int128)literal->integer);
    if (literal->floating.text)
        return (IrValue){LLVMConstRealOfString(type->llvm, literal->floating.text), type};
    return ir_const_real(type, literal->floating.value);
}

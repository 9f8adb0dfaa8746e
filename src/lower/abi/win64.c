/* Microsoft's x64 convention: a value of 1, 2, 4 or 8 bytes fills one slot, and any other goes by
 * address. */
#include "lower/abi/shape.h"
#include "lower/abi/vararg.h"

enum { SLOT = 8 };

static bool fits_slot(const Type *type) {
    return type->size <= SLOT && is_power_of_two(type->size);
}

static bool is_int128(const Type *type) {
    return type->kind == TYPE_INT128 || type->kind == TYPE_UINT128;
}

static Passing classify_value(ModuleLowering *ml, const Type *type) {
    if (type_is_void(type))
        return pass_nothing();
    if (type_is_bool(type))
        return pass_scalar(type);
    /* MinGW's long double is too wide for a slot. */
    if (type->kind == TYPE_LONG_DOUBLE && !fits_slot(type))
        return pass_by_address(type);
    if (type->kind != TYPE_RECORD && type->kind != TYPE_COMPLEX)
        return pass_unchanged();
    if (!fits_slot(type) || (type->kind == TYPE_RECORD && type->record->has_flexible_array))
        return pass_by_address(type);
    return pass_as_integer(ml, type);
}

static Passing classify_result(ModuleLowering *ml, const Type *type) {
    if (is_int128(type))
        return pass_as(ir_vector(ml->ir, ml->ir->i64, 2));
    bool is_pinned = shape_is_pinned(type) && ml->edition->fixes.returns_weak_structs_in_memory;
    Passing passing = is_pinned ? pass_by_address(type) : classify_value(ml, type);
    passing.is_address_kept = true;
    return passing;
}

static Passing classify_argument(ModuleLowering *ml, const Type *type) {
    return shape_is_pinned(type) || is_int128(type) ? pass_by_address(type)
                                                    : classify_value(ml, type);
}

static void classify_signature(ModuleLowering *ml, Signature *signature) {
    signature->result.passing = classify_result(ml, signature->result.type);
    classify_parameters(ml, signature, classify_argument);
}

static Address next_vararg(Lowering *lw, Address list, const Type *type) {
    bool is_by_address = !fits_slot(type);
    return vararg_from_stack(
        lw, list, (StackVararg){type, is_by_address ? type->align : SLOT, is_by_address});
}

const Convention convention_win64 = {.classify = classify_signature, .next_vararg = next_vararg};

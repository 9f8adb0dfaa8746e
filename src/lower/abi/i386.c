/* Darwin's convention for i386: arguments on the stack, and small results in registers. */
#include "lower/abi/shape.h"
#include "lower/abi/vararg.h"
#include "lower/types.h"

enum { SLOT = 4, SSE_ALIGNMENT = 16, LARGEST_SPREAD_STRUCT = 16 };

static bool is_register_size(uint64_t size) {
    return size <= 8 && is_power_of_two(size);
}

static bool is_tiny_vector(const Type *type) {
    return type->size < 8 || (type->size == 8 && type->count == 1);
}

static bool fits_result_registers(const Type *type) {
    if (!is_register_size(type->size) || type->kind == TYPE_ATOMIC)
        return false;
    if (type->kind == TYPE_VECTOR)
        return type->size != 8;
    if (type->kind == TYPE_ARRAY)
        return fits_result_registers(type->element);
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (!field->is_base && !shape_field_is_empty(field) && !fits_result_registers(field->type))
            return false;
    }
    return true;
}

/* The callee has to hand the address back in eax. */
static Passing result_in_memory(const Type *type) {
    return (Passing){.kind = PASS_BY_ADDRESS, .alignment = type->align, .is_address_kept = true};
}

static Passing classify_result(ModuleLowering *ml, const Type *type) {
    if (type_is_void(type) || shape_is_empty(type))
        return pass_nothing();
    if (type->kind == TYPE_VECTOR) {
        if (type->size == 16)
            return pass_as(ir_vector(ml->ir, ml->ir->i64, 2));
        return is_tiny_vector(type) ? pass_as_integer(ml, type) : result_in_memory(type);
    }
    if (!shape_is_composite(type))
        return pass_scalar(type);
    if (type->kind == TYPE_COMPLEX && type->element->kind == TYPE_FLOAT16)
        return pass_as(ir_vector(ml->ir, lower_type(ml, type->element), 2));
    if (shape_is_pinned(type))
        return pass_by_address(type);
    if (!fits_result_registers(type))
        return result_in_memory(type);
    const Type *sole = shape_sole_member(type);
    if (sole && (type_is_floating(sole) || type_is_pointer(sole)))
        return pass_as(lower_type(ml, sole));
    return pass_as_integer(ml, type);
}

static bool holds_sse_vector(const Type *type) {
    if (type->kind == TYPE_VECTOR)
        return type->size == 16;
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++)
        if (holds_sse_vector(type->record->fields.items[i]->type))
            return true;
    return false;
}

static unsigned stack_alignment(const Type *type) {
    return type->align >= SSE_ALIGNMENT && holds_sse_vector(type) ? SSE_ALIGNMENT : SLOT;
}

/* Whether pushing the fields one by one leaves the same bytes as pushing the record. */
static bool can_spread(const Type *type) {
    if (type->kind != TYPE_RECORD || type->size > LARGEST_SPREAD_STRUCT)
        return false;
    const ClassInfo *info = type->record->cxx;
    if (info && !(info->has_only_fields && info->is_pod))
        return false;
    uint64_t size = 0;
    for (size_t i = 0; i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        const Type *scalar = field->type->kind == TYPE_COMPLEX ? field->type->element : field->type;
        if (field->is_bit_field || !type_is_scalar(scalar) ||
            (scalar->size != 4 && scalar->size != 8))
            return false;
        size += field->type->size;
    }
    return size == type->size;
}

static Passing classify_argument(ModuleLowering *ml, const Type *type) {
    type = shape_as_argument(type);
    if (type->kind == TYPE_VECTOR) {
        bool is_mmx = type->size == 8 && type_is_integer(type->element);
        return is_tiny_vector(type) || is_mmx ? pass_as_integer(ml, type) : pass_unchanged();
    }
    if (!shape_is_composite(type))
        return pass_scalar(type);
    if (shape_is_pinned(type))
        return pass_by_address(type);
    if (shape_is_empty(type) || type->size == 0)
        return pass_nothing();
    if (can_spread(type))
        return (Passing){.kind = PASS_BY_FIELDS};
    Passing passing = pass_on_stack(stack_alignment(type));
    passing.is_realigned = type->align > passing.alignment;
    return passing;
}

static void classify_signature(ModuleLowering *ml, Signature *signature) {
    signature->result.passing = classify_result(ml, signature->result.type);
    classify_parameters(ml, signature, classify_argument);
}

static Address next_vararg(Lowering *lw, Address list, const Type *type) {
    if (classify_argument(lw->module, type).kind == PASS_NOTHING)
        return vararg_of_nothing(lw, type);
    return vararg_from_stack(lw, list, (StackVararg){type, stack_alignment(type), false});
}

const Convention convention_i386 = {.classify = classify_signature, .next_vararg = next_vararg};

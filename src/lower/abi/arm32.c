/* Apple's two conventions for 32-bit ARM: APCS on iOS, and on watchOS AAPCS16, which passes
 * floating-point aggregates in registers and large structs by address, as arm64 does. */
#include "lower/abi/shape.h"
#include "lower/abi/vararg.h"
#include "lower/types.h"

enum { WORD = 4, LARGEST_IN_WORDS = 64, LARGEST_IN_AAPCS16_REGISTERS = 16 };

static bool is_vfp_member(const Type *type) {
    if (type->kind == TYPE_VECTOR)
        return type->size == 8 || type->size == 16;
    return type_is_floating(type) && type->size >= WORD;
}

static bool is_illegal_vector(const Type *type) {
    return type->kind == TYPE_VECTOR &&
           (!is_power_of_two(type->count) || type->size <= WORD ||
            (type_is_floating(type->element) && type->element->size == 2));
}

static Passing legalize_vector(ModuleLowering *ml, const Type *type) {
    if (type->size > 16)
        return pass_by_address(type);
    Ir *ir = ml->ir;
    return pass_as(type->size <= WORD ? ir->i32 : ir_vector(ir, ir->i32, type->size / WORD));
}

static Passing as_words(ModuleLowering *ml, const Type *type) {
    return pass_as(ir_array(ml->ir, ml->ir->i32, round_up(type->size, WORD) / WORD));
}

static Passing as_smallest_integer(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    return pass_as(type->size <= 1 ? ir->i8 : type->size == 2 ? ir->i16 : ir->i32);
}

/* The rules that both conventions share. Each returns false for a composite that they leave. */

static bool classify_simple_result(const Type *type, Passing *passing) {
    if (type_is_void(type))
        *passing = pass_nothing();
    else if (shape_is_pinned(type) || (type->kind == TYPE_VECTOR && type->size > 16))
        *passing = pass_by_address(type);
    else if (!shape_is_composite(type))
        *passing = pass_scalar(type);
    else
        return false;
    return true;
}

static bool classify_simple_argument(ModuleLowering *ml, const Type *type, Passing *passing) {
    if (is_illegal_vector(type))
        *passing = legalize_vector(ml, type);
    else if (!shape_is_composite(type))
        *passing = pass_scalar(type);
    else if (shape_is_pinned(type))
        *passing = pass_by_address(type);
    else if (shape_is_empty(type) || type->size == 0) /* C++ gives it a byte, but not on watchOS */
        *passing = type->size && type->record->cxx && ml->options->target.arch != ARCH_ARMV7K &&
                           !ml->edition->arm32_ignores_empty_classes
                       ? pass_as(ml->ir->i8)
                       : pass_nothing();
    else
        return false;
    return true;
}

/* --- APCS --- */

/* At most a word, with no floating-point part, and every addressable field at offset zero. */
static bool is_integer_like(const Type *type) {
    if (type->size > WORD)
        return false;
    if (type->kind == TYPE_COMPLEX)
        return is_integer_like(type->element);
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_POINTER || (type_is_integer(type) && type->kind != TYPE_ENUM);
    const RecordDecl *record = type->record;
    bool is_first = true;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (field->is_base)
            continue;
        if (!is_integer_like(field->type) ||
            (!field->is_bit_field && (field->offset || !is_first) && !record->is_union))
            return false;
        is_first = false;
    }
    return !record->has_flexible_array;
}

/* Unlike shape_is_empty, this takes any array for data. */
static bool has_no_fields(const Type *type) {
    if (type->kind != TYPE_RECORD)
        return false;
    for (size_t i = 0; i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (field->is_bit_field
                ? field->name[0]
                : !has_no_fields(field->type) || (type->record->cxx && !field->is_base))
            return false;
    }
    return true;
}

static Passing apcs_result(ModuleLowering *ml, const Type *type) {
    Passing passing;
    if (classify_simple_result(type, &passing))
        return passing;
    if (has_no_fields(type))
        return pass_nothing();
    if (type->kind == TYPE_COMPLEX)
        return pass_as_integer(ml, type);
    return is_integer_like(type) ? as_smallest_integer(ml, type) : pass_by_address(type);
}

static Passing apcs_argument(ModuleLowering *ml, const Type *type) {
    type = shape_as_argument(type);
    Passing passing;
    if (classify_simple_argument(ml, type, &passing))
        return passing;
    if (type->size > LARGEST_IN_WORDS)
        return (Passing){
            .kind = PASS_ON_STACK, .alignment = WORD, .is_realigned = type->align > WORD};
    if (type->align <= WORD)
        return as_words(ml, type);
    return pass_as(ir_array(ml->ir, ml->ir->i64, round_up(type->size, 8) / 8));
}

static void apcs_classify(ModuleLowering *ml, Signature *signature) {
    signature->result.passing = apcs_result(ml, signature->result.type);
    classify_parameters(ml, signature, apcs_argument);
}

static Address apcs_next_vararg(Lowering *lw, Address list, const Type *type) {
    if (shape_is_empty(type))
        return vararg_of_nothing(lw, type);
    bool is_by_address = is_illegal_vector(type) && type->size > 16;
    unsigned alignment = is_by_address ? shape_natural_alignment(type) : WORD;
    return vararg_from_stack(lw, list, (StackVararg){type, alignment, is_by_address});
}

const Convention convention_apcs = {.classify = apcs_classify, .next_vararg = apcs_next_vararg};

/* --- AAPCS16 --- */

static Passing aapcs16_result(ModuleLowering *ml, const Type *type, bool is_variadic) {
    Passing passing;
    if (classify_simple_result(type, &passing))
        return passing;
    if (shape_is_empty(type) || type->size == 0)
        return pass_nothing();
    if (!is_variadic && shape_homogeneous(type, is_vfp_member).member)
        return pass_unchanged();
    if (type->size <= WORD)
        return as_smallest_integer(ml, type);
    return type->size <= LARGEST_IN_AAPCS16_REGISTERS ? as_words(ml, type) : pass_by_address(type);
}

static Passing aapcs16_argument(ModuleLowering *ml, const Type *type) {
    type = shape_as_argument(type);
    Passing passing;
    if (classify_simple_argument(ml, type, &passing))
        return passing;
    Homogeneous floats = shape_homogeneous(type, is_vfp_member);
    if (floats.member)
        return pass_as(ir_array(ml->ir, lower_type(ml, floats.member), floats.count));
    return type->size > LARGEST_IN_AAPCS16_REGISTERS ? pass_by_address(type)
                                                     : apcs_argument(ml, type);
}

static void aapcs16_classify(ModuleLowering *ml, Signature *signature) {
    signature->result.passing = aapcs16_result(ml, signature->result.type, signature->is_variadic);
    classify_parameters(ml, signature, aapcs16_argument);
}

static Address aapcs16_next_vararg(Lowering *lw, Address list, const Type *type) {
    if (shape_is_empty(type))
        return vararg_of_nothing(lw, type);
    bool is_by_address =
        type->size > LARGEST_IN_AAPCS16_REGISTERS && !shape_homogeneous(type, is_vfp_member).member;
    unsigned alignment = shape_natural_alignment(type);
    if (!is_by_address && alignment > 16)
        alignment = 16;
    return vararg_from_stack(lw, list, (StackVararg){type, alignment, is_by_address});
}

const Convention convention_aapcs16 = {
    .classify = aapcs16_classify,
    .next_vararg = aapcs16_next_vararg,
    .widens_volatile_bit_fields = true,
};

#include "lower/c_struct/plan.h"

enum { BITS_PER_BYTE = 8 };

const Type *plan_volatile_type(const TranslationUnit *unit, const Type *type) {
    Qualifiers qualifiers = type->qualifiers;
    qualifiers.is_volatile = true;
    return type_qualified(unit->types, type, qualifiers);
}

static FieldStepKind step_kind(const Type *type) {
    if (!type_is_nontrivial(type) && !type->qualifiers.is_volatile)
        return STEP_BYTES;
    if (type_is_array(type))
        return STEP_ARRAY;
    if (!type_is_nontrivial(type))
        return STEP_VOLATILE;
    if (type->kind == TYPE_RECORD)
        return STEP_STRUCT;
    return type->qualifiers.ownership == OWNERSHIP_WEAK ? STEP_WEAK : STEP_STRONG;
}

FieldStep plan_step_for(const Type *type) {
    return (FieldStep){.kind = step_kind(type), .type = type, .size = type->size};
}

static uint64_t field_bits(const FieldDecl *field) {
    return field->is_bit_field ? field->bit_width : field->type->size * BITS_PER_BYTE;
}

/* The bytes that the field touches join those just before it, with any padding between. */
static void add_bytes(Arena *arena, Plan *plan, const FieldDecl *field) {
    if (!plan->count || vec_last(plan).kind != STEP_BYTES)
        vec_push(arena, plan,
                 (FieldStep){.kind = STEP_BYTES, .offset = field->offset / BITS_PER_BYTE});
    uint64_t end = (field->offset + field_bits(field) + BITS_PER_BYTE - 1) / BITS_PER_BYTE;
    vec_last(plan).size = end - vec_last(plan).offset;
}

Plan plan_for_struct(const TranslationUnit *unit, const Type *type, PlanCoverage coverage) {
    Plan plan = {0};
    const FieldVec *fields = &type->record->fields;
    for (size_t i = 0; i < fields->count; i++) {
        const FieldDecl *field = fields->items[i];
        if (coverage == PLAN_OWNING_FIELDS && !type_is_nontrivial(field->type))
            continue;
        FieldStep step = plan_step_for(
            type->qualifiers.is_volatile ? plan_volatile_type(unit, field->type) : field->type);
        step.field = field;
        step.offset = field->offset / BITS_PER_BYTE;
        if (step.kind != STEP_BYTES)
            vec_push(unit->arena, &plan, step);
        else if (field_bits(field))
            add_bytes(unit->arena, &plan, field);
    }
    return plan;
}

/* --- Names. Offsets count from the start of the outermost struct. --- */

typedef struct {
    const TranslationUnit *unit;
    PlanCoverage coverage;
    Text *out;
} Speller;

static void spell_struct(const Speller *speller, const Type *type, uint64_t base);

static void spell_volatile(Text *out, FieldStep step, uint64_t base) {
    unsigned long long start = (base * BITS_PER_BYTE) + (step.field ? step.field->offset : 0);
    unsigned long long bits = step.field ? field_bits(step.field) : step.size * BITS_PER_BYTE;
    if (bits || !step.field || !step.field->is_bit_field)
        text_printf(out, "_tv%lluw%llu", start, bits);
}

unsigned long long plan_element_count(const Type *array) {
    unsigned long long count = 1;
    for (; type_is_array(array); array = array->element)
        count *= array->count;
    return count;
}

static void spell_step(const Speller *speller, FieldStep step, uint64_t base) {
    Text *out = speller->out;
    unsigned long long offset = base + step.offset;
    const char *volatility = step.type && step.type->qualifiers.is_volatile ? "v" : "";
    switch (step.kind) {
    case STEP_BYTES: text_printf(out, "_t%lluw%llu", offset, (unsigned long long)step.size); break;
    case STEP_VOLATILE: spell_volatile(out, step, base); break;
    case STEP_STRONG:
        text_printf(out, "_s%s%s%llu", step.type->kind == TYPE_BLOCK_POINTER ? "b" : "", volatility,
                    offset);
        break;
    case STEP_WEAK: text_printf(out, "_w%s%llu", volatility, offset); break;
    case STEP_STRUCT:
        text_append(out, "_S");
        spell_struct(speller, step.type, offset);
        break;
    case STEP_ARRAY: {
        const Type *element = type_base_element(step.type);
        text_printf(out, "_AB%llus%llun%llu", offset, (unsigned long long)element->size,
                    plan_element_count(step.type));
        spell_step(speller, plan_step_for(element), offset);
        text_append(out, "_AE");
        break;
    }
    }
}

static void spell_struct(const Speller *speller, const Type *type, uint64_t base) {
    Plan plan = plan_for_struct(speller->unit, type, speller->coverage);
    for (size_t i = 0; i < plan.count; i++)
        spell_step(speller, plan.items[i], base);
}

void plan_spell(const TranslationUnit *unit, const Type *type, PlanCoverage coverage, Text *out) {
    spell_struct(&(Speller){unit, coverage, out}, type, 0);
}

/* What a struct's helper has to do, field by field. Its name and its body both follow this plan,
 * so helpers of one name do the same, whichever struct they were made for. */
#ifndef LOWER_C_STRUCT_PLAN_H
#define LOWER_C_STRUCT_PLAN_H

#include "support/text.h"
#include "tree/tree.h"

typedef enum {
    PLAN_OWNING_FIELDS, /* to initialise or destroy */
    PLAN_ALL_FIELDS,    /* to copy or move */
} PlanCoverage;

typedef enum {
    STEP_BYTES,    /* adjacent fields that are copied at once */
    STEP_VOLATILE, /* a volatile value without ownership, copied by itself */
    STEP_STRONG,
    STEP_WEAK,
    STEP_STRUCT,
    STEP_ARRAY, /* of anything but bytes */
} FieldStepKind;

typedef struct {
    FieldStepKind kind;
    const Type *type;       /* volatile if the whole is; NULL for STEP_BYTES */
    const FieldDecl *field; /* NULL for STEP_BYTES and for an array's element */
    uint64_t offset, size;  /* in bytes */
} FieldStep;

typedef VEC(FieldStep) Plan;

Plan plan_for_struct(const TranslationUnit *unit, const Type *type, PlanCoverage coverage);
/* The step for a whole object, such as an array's element. */
FieldStep plan_step_for(const Type *type);
/* Appends the plan as a helper's name spells it. */
void plan_spell(const TranslationUnit *unit, const Type *type, PlanCoverage coverage, Text *out);

/* Of the innermost elements, in an array of constant size. */
unsigned long long plan_element_count(const Type *array);
const Type *plan_volatile_type(const TranslationUnit *unit, const Type *type);

#endif

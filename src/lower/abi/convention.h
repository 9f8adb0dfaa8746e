/* Calling conventions. Each target's file decides how every value of a signature travels; the
 * rest of the lowering only follows those decisions. */
#ifndef LOWER_ABI_CONVENTION_H
#define LOWER_ABI_CONVENTION_H

#include "lower/signature.h"

typedef enum {
    PASS_NOTHING,
    PASS_DIRECT,    /* as `type`; an argument of a literal struct type goes member by member */
    PASS_EXTENDED,  /* a small integer, widened according to its sign */
    PASS_BY_FIELDS, /* a struct, as one argument for each scalar in it */
    PASS_ON_STACK,  /* copied into the argument area: byval */
    PASS_BY_ADDRESS /* in memory that the caller provides: a copy, or sret for a result */
} PassKind;

typedef struct {
    PassKind kind;
    const IrType *type;   /* what the bits travel as; NULL for the value's own type */
    unsigned offset;      /* of those bits in the value, in bytes */
    unsigned alignment;   /* of the memory; for PASS_DIRECT, on the stack, or 0 if it is natural */
    bool is_realigned;    /* the callee copies it to memory that is aligned better */
    bool is_address_kept; /* the callee keeps a result's address in a variable */
} Passing;

typedef struct {
    const Type *type;
    Passing passing;
    bool is_noescape;
    unsigned ir_index, ir_count; /* its IR arguments */
} SignatureEntry;

struct Signature {
    SignatureEntry result;
    SignatureEntry *parameters;
    size_t count, fixed_count;
    size_t ir_count; /* with those after the ellipsis */
    bool is_variadic, is_noreturn, returns_retained;
    const IrType *ir_type;
};

typedef struct {
    /* Sets the passing of the result and of each parameter. */
    void (*classify)(ModuleLowering *ml, Signature *signature);
    /* Steps the list past an argument of that type, and returns where the argument is. */
    Address (*next_vararg)(Lowering *lw, Address list, const Type *type);
    bool unprototyped_calls_are_variadic;
    bool has_result_register; /* for the address of a result in memory */
    bool widens_volatile_bit_fields;
} Convention;

extern const Convention convention_x86_64, convention_win64, convention_i386, convention_aapcs64,
    convention_darwin_arm64, convention_apcs, convention_aapcs16;

const Convention *convention_of(ModuleLowering *ml);

/* For a convention in which no parameter depends on those before it. */
void classify_parameters(ModuleLowering *ml, Signature *signature,
                         Passing (*classify)(ModuleLowering *ml, const Type *type));
/* Whether the value travels as the scalar that it is, with no detour through memory. */
bool entry_is_plain(ModuleLowering *ml, const SignatureEntry *entry);

static inline bool passing_is_in_memory(Passing passing) {
    return passing.kind == PASS_ON_STACK || passing.kind == PASS_BY_ADDRESS;
}

static inline bool passing_is_split(Passing passing) {
    return passing.kind == PASS_DIRECT && passing.type->kind == IR_STRUCT;
}

static inline Passing pass_nothing(void) {
    return (Passing){.kind = PASS_NOTHING};
}

static inline Passing pass_as(const IrType *type) {
    return (Passing){.kind = PASS_DIRECT, .type = type};
}

static inline Passing pass_as_integer(const ModuleLowering *ml, const Type *type) {
    return pass_as(ir_integer(ml->ir, (unsigned)(8 * type->size)));
}

static inline Passing pass_unchanged(void) {
    return pass_as(NULL);
}

static inline Passing pass_scalar(const Type *type) {
    return (Passing){.kind = type_is_promotable(type) ? PASS_EXTENDED : PASS_DIRECT};
}

static inline Passing pass_by_address(const Type *type) {
    return (Passing){.kind = PASS_BY_ADDRESS, .alignment = type->align};
}

static inline Passing pass_on_stack(unsigned alignment) {
    return (Passing){.kind = PASS_ON_STACK, .alignment = alignment};
}

#endif

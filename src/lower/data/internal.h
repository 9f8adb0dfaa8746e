/* What the files of lower/data share. */
#ifndef LOWER_DATA_INTERNAL_H
#define LOWER_DATA_INTERNAL_H

#include "lower/data.h"
#include "tree/evaluate.h"

typedef struct DataCache {
    Map variables;         /* VarDecl -> its StaticVariable */
    Map initialized;       /* the globals whose initialisers have gone by */
    Map strings;           /* the constant array -> the global that holds it */
    Map compound_literals; /* Expr -> Address */
    Map local_images;      /* VarDecl -> the Address that its initial value is copied from */
    VEC(const VarDecl *) tentative;
} DataCache;

/* Where a constant is being made, and by which rules it folds. */
typedef struct {
    ModuleLowering *ml;
    Lowering *lw; /* NULL outside functions */
    FoldMode mode;
    bool is_rehearsal; /* only the type is wanted, so nothing is added to the module */
} ConstantContext;

DataCache *data_cache(ModuleLowering *ml);

static inline Folding folding_in(const ConstantContext *context) {
    const Edition *edition = context->ml->edition;
    Folding folding = {.mode = context->mode, .initialized = &data_cache(context->ml)->initialized};
    folding.cxx_year = context->ml->options->cxx_year;
    /* Static storage has no other way to get the value that the parser accepted. */
    if (context->mode != FOLD_INITIALIZER)
        folding.limits = (FoldLimits){
            .reads_no_const_aggregates = edition->reads_no_const_aggregates,
            .reads_no_array_literals = edition->reads_no_array_literals,
            .chooses_no_constant_aggregates = edition->chooses_no_constant_aggregates,
            .reads_nothing_through_added_const = edition->reads_nothing_through_added_const,
            .settles_constant_p_at_once = edition->settles_constant_p_at_once,
            .denies_constant_pointers = edition->denies_constant_pointers,
            .compares_no_literals = edition->compares_no_literals,
        };
    return folding;
}

/* --- variable.c --- */

/* What static locals are named after: a function's or block's symbol, or a method's selector. */
const char *data_owner_name(ModuleLowering *ml, CodeOwner owner);
/* A new global that holds the value, and that other modules cannot see. */
Address data_add_constant(ModuleLowering *ml, const char *name, IrValue value, unsigned alignment);

/* --- string.c --- */

/* The characters of a string or @encode, cut or padded to the length of the array type. */
IrValue constant_characters(ModuleLowering *ml, const Expr *literal, const Type *array);

/* --- scalar.c and aggregate.c. Each gives the form in memory, or NO_VALUE. --- */

IrValue constant_in_memory(const ConstantContext *context, const Expr *expr, const Type *type);
IrValue constant_aggregate(const ConstantContext *context, const Expr *expr, const Type *type);

/* The symbol of a string with exactly these bytes, its terminator included. */
const char *microsoft_string_name(Arena *arena, const char *bytes, size_t length, bool is_wide);

#endif

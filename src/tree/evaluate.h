/* Constant folding, as far as clang folds C: beyond the standard's constant expressions it reads
 * const variables, follows addresses and calls pure builtins. Whether an expression folds decides
 * the shape of the code around it, so folding more than clang is as wrong as folding less.
 * Nothing here reports: false means "not a constant". */
#ifndef TREE_EVALUATE_H
#define TREE_EVALUATE_H

#include "tree/forward.h"
#include "tree/walk.h"

typedef enum {
    CONSTANT_INTEGER,
    CONSTANT_FLOAT,
    CONSTANT_COMPLEX,
    CONSTANT_ADDRESS, /* also one that was converted to an integer */
    CONSTANT_LABEL_DIFFERENCE,
} ConstantKind;

/* The type of the expression says which member holds the number. */
typedef struct {
    __int128 integer; /* sign-extended if the type is signed */
    long double real; /* rounded to the type */
} Number;

typedef struct {
    const Expr *base; /* names a variable or function, or is a literal; NULL for a bare number */
    int64_t offset;
    int64_t part_end;      /* where the innermost field or array around it ends; 0 in the whole */
    bool is_past_empty;    /* stepped over an object of no size, so the offset does not show it */
    bool is_reinterpreted; /* converted to an unrelated type, so nothing is read through it */
} ConstantAddress;

typedef struct {
    ConstantKind kind;
    Number number, imaginary;
    ConstantAddress address;
    const Expr *subtracted_label; /* from the label that is the address's base */
    bool used_long_double;        /* it was computed in the host's long double */
} Constant;

typedef enum {
    FOLD_DEFINED,     /* fails on overflow and other undefined behaviour */
    FOLD_ANY,         /* wraps around instead */
    FOLD_VALUE_ONLY,  /* also passes over what is evaluated only for its effects */
    FOLD_INITIALIZER, /* of static storage: what is not known to be constant now never will be */
} FoldMode;

/* What older releases do not fold. Each is the row of options/changes.def that has its name. */
typedef struct {
    bool reads_no_const_aggregates, reads_no_array_literals, chooses_no_constant_aggregates;
    bool reads_nothing_through_added_const;
    bool settles_constant_p_at_once, denies_constant_pointers, compares_no_literals;
} FoldLimits;

typedef struct {
    FoldMode mode;
    /* The globals (VarDecl) whose initialisers come before the point of use; NULL for all. */
    const Map *initialized;
    FoldLimits limits;
    unsigned cxx_year;       /* of the standard; 0 in C, or where it does not matter */
    bool settles_constant_p; /* __builtin_constant_p does not wait for the optimiser */
} Folding;

/* A scalar or complex rvalue. An address must be one that the linker can supply. */
bool expr_evaluate(const Expr *expr, Folding folding, Constant *value);
/* One element of a vector. */
bool expr_evaluate_lane(const Expr *vector, uint64_t lane, Folding folding, Constant *value);
/* The list, string, @encode, cast to a union or EXPR_ZERO that an aggregate's value is taken from;
 * or NULL. Zeros may be those of an enclosing object, and have its type. */
const Expr *expr_find_aggregate(const Expr *aggregate, Folding folding);

/* Whether a value of any type folds, in all of its parts. */
bool expr_folds(const Expr *expr, Folding folding);

/* Only an expression of integer type. */
bool expr_fold_integer(const Expr *expr, Folding folding, __int128 *value);

/* Whether evaluating it might do more than yield a value. */
bool expr_has_side_effects(const Expr *expr);
/* The same as clang judges it, which overlooks the object of an ivar. */
bool expr_shows_side_effects(const Expr *expr);
/* As walk_expr_children, without the operands that a constant condition passes over. */
bool walk_evaluated(const Expr *expr, const Walker *walker);
/* Whether it makes a temporary with owning members. No evaluator releases an object, even in a
 * destructor that is constexpr, so its full expression is no constant. */
bool expr_ends_owner(const Expr *expr);
/* Whether it evaluates a cast that C++ allows in no constant expression. */
bool expr_reinterprets(const Expr *expr);
/* Whether no evaluator could fold it, not even one that runs constexpr functions. */
bool expr_needs_run_time(const Expr *expr);
/* Whether such an evaluator might fold it although ours does not. */
bool expr_may_be_constant(const Expr *expr);
/* A copy in which the simpler constexpr constructors and functions are written out, so that it may
 * fold; or NULL. */
Expr *expr_unfold(Arena *arena, const Expr *expr);

#endif

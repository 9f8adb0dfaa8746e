/* Statements. A part that the source leaves out is NULL. */
#ifndef TREE_STMT_H
#define TREE_STMT_H

#include "tree/forward.h"

/* Each comment names the member of Stmt's union that the kind uses. */
typedef enum {
    STMT_NULL,
    STMT_COMPOUND, /* compound */
    STMT_EXPR,     /* expr */
    STMT_DECL,     /* decls */
    STMT_IF,       /* branch */
    STMT_WHILE,    /* loop */
    STMT_DO,       /* loop */
    STMT_FOR,      /* loop */
    STMT_FOR_IN,   /* for_in */
    STMT_SWITCH,   /* selection */
    STMT_CASE,     /* switch_case */
    STMT_DEFAULT,  /* switch_case */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,           /* ret */
    STMT_LABEL,            /* labeled */
    STMT_GOTO,             /* target */
    STMT_INDIRECT_GOTO,    /* expr */
    STMT_AUTORELEASE_POOL, /* body */
    STMT_SYNCHRONIZED,     /* synchronized */
    STMT_THROW,            /* expr: NULL to rethrow */
    STMT_TRY,              /* try_catch */
    STMT_ASSEMBLY,         /* assembly */
    STMT_ATTRIBUTED,       /* attributed: also a loop under a pragma */
    STMT_UNSUPPORTED,      /* unsupported: what to call it when refusing */
} StmtKind;

/* One declarator that needs code: a local or static variable, or a typedef with a bound to
 * evaluate. Exactly one member is set. */
typedef struct {
    VarDecl *variable;
    const Type *variably_modified_typedef;
} LocalDecl;

typedef struct {
    SourceLoc loc;
    VarDecl *parameter; /* NULL for @catch (...) */
    Stmt *body;
} CatchClause;

/* Negating one gives its opposite. */
typedef enum { UNLIKELY = -1, LIKELIHOOD_UNKNOWN, LIKELY } Likelihood;

typedef enum { HINT_NONE, HINT_ENABLE, HINT_DISABLE, HINT_FULL } Hint;

/* What `#pragma clang loop` and `#pragma unroll` ask for. A count of 0 is not given. */
typedef struct {
    Hint unroll, vectorize, interleave, distribute;
    unsigned unroll_count, vector_width, interleave_count;
} LoopHints;

typedef struct {
    Likelihood likelihood;
    bool no_merge, no_inline, always_inline; /* of each call in the statement */
    bool must_tail;
    LoopHints loop;
} StmtAttributes;

typedef struct {
    const char *constraint; /* as written */
    Expr *value;            /* an lvalue if it is an output, or must be in memory */
} AsmOperand;

typedef VEC(AsmOperand) AsmOperandVec;

typedef struct {
    const char *text; /* in LLVM's syntax: $0 for %0 */
    AsmOperandVec outputs, inputs;
    StringVec clobbers;
    VEC(unsigned) line_offsets; /* into the main file: of the string, then of each further line */
    bool is_volatile;
} Assembly;

struct Stmt {
    StmtKind kind;
    SourceLoc loc;
    union {
        struct {
            StmtVec body;
            SourceLoc end; /* the closing brace */
            bool is_if;    /* in C++, only the scope of what the header of an `if` declares */
        } compound;
        Expr *expr;
        VEC(LocalDecl) decls;
        struct {
            Expr *condition;
            Stmt *then, *otherwise;
        } branch;
        struct {
            Stmt *init;
            Stmt *variable; /* in C++, the declaration in its condition */
            Expr *condition, *step;
            Stmt *body;
            bool is_over_range;
        } loop;
        struct {
            VarDecl *variable; /* declared by the loop, or else */
            Expr *element;     /* an existing lvalue */
            Expr *collection;
            Stmt *body;
        } for_in;
        struct {
            Stmt *init, *variable; /* as in a loop */
            Expr *condition;
            Stmt *body;
            StmtVec cases; /* its STMT_CASEs and STMT_DEFAULT, in source order */
        } selection;
        struct {
            uint64_t low, high; /* equal unless `case 1 ... 3`; as an EXPR_INTEGER holds them */
            bool is_range;
            Stmt *body;
        } switch_case;
        struct {
            Expr *value;
            VarDecl *nrvo_candidate; /* the variable returned, if it is_nrvo */
        } ret;
        struct {
            LabelDecl *label;
            Stmt *body;
        } labeled;
        LabelDecl *target;
        Stmt *body;
        struct {
            Expr *lock;
            Stmt *body;
        } synchronized;
        struct {
            Stmt *body;
            VEC(CatchClause) catches;
            Stmt *finally;
            bool is_cxx;             /* `try`, not @try */
            bool is_around_function; /* and so around a constructor's initialisers too */
        } try_catch;
        struct {
            const StmtAttributes *attributes;
            Stmt *body;
        } attributed;
        const Assembly *assembly;
        const char *unsupported;
    };
};

Stmt *stmt_new(Arena *arena, StmtKind kind, SourceLoc loc);
/* What an attribute on the statement, which may be NULL, says of reaching it. */
Likelihood stmt_likelihood(const Stmt *stmt);
/* The label that a switch takes for a value, or NULL. False if a case range gets in the way. */
bool stmt_select_case(const Stmt *selection, uint64_t value, const Stmt **label);
const char *stmt_kind_name(StmtKind kind);

#endif

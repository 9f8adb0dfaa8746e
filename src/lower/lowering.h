/* The state of the lowering: of the module, and of one function being emitted. A block's
 * body or a helper is emitted with a Lowering of its own, in the middle of another's.
 * Each part keeps its private state behind a pointer here, and creates it on first use. */
#ifndef LOWER_LOWERING_H
#define LOWER_LOWERING_H

#include "lower/lower.h"
#include "lower/value.h"
#include "options/edition.h"
#include "options/options.h"
#include "tree/tree.h"

#include <setjmp.h>

typedef struct Signature Signature;

typedef struct {
    Arena *arena;
    const CompileOptions *options;
    const Edition *edition;
    const TranslationUnit *unit;
    Diagnostics *diags;
    Ir *ir;
    SourceLoc loc;           /* of the construct being lowered */
    size_t definitions_seen; /* how many of the unit's clang has parsed when it emits that */
    jmp_buf on_refusal;
    Refusals *refusals;     /* NULL if the module must be whole */
    const void *definition; /* what a refusal now costs; NULL for the module */
    const char *definition_name;
    OmissionVec omissions;
    bool is_survey;
    Map arc_records, code_records;
    Map variants;     /* another symbol of a C++ constructor or destructor -> its copy for that */
    Map type_numbers; /* a nameless type -> its number; a scope of them -> how many it has */
    Map initializers; /* a global -> the IrCallee that initialises it */
    Map property_helpers; /* of atomic properties of C++ classes */
    struct ArcFunctions *arc;
    const Type *enumeration_state; /* for-in's struct, once it is needed */

    struct TypeCache *types;
    struct SignatureCache *signatures;
    struct TbaaCache *tbaa;
    struct Mangler *mangler;
    struct Symbols *symbols;
    struct DataCache *data;
    struct BlockCache *blocks;
    struct ObjcModule *objc;
} ModuleLowering;

/* A place in the cleanup stack: the number of scopes that enclose it. */
typedef size_t ScopeDepth;

/* Somewhere to branch to through cleanups. */
typedef struct {
    IrBlock block;
    ScopeDepth depth;
    bool is_depth_known; /* false for a label that is yet to come */
    unsigned index;      /* what the cleanups' switches know it by */
} JumpTarget;

typedef struct Lowering {
    ModuleLowering *module;
    Arena *arena;
    const CompileOptions *options;
    const Edition *edition;
    Ir *ir;
    IrBuilder *b;

    /* What is being emitted. In a block, `function` or `method` is the one that encloses it. */
    const FunctionDecl *function;
    const MethodDecl *method;
    const BlockDecl *block;
    struct BlockFrame *block_frame;

    SourceLoc caller_loc; /* the module's location before this function was begun */

    const Signature *signature;
    const Type *result_type;
    Address return_slot; /* none for void */
    JumpTarget return_target;
    IrValue this_object;   /* in a member function of C++; for a lambda, the closure */
    IrValue captured_this; /* in a lambda */
    const struct CallArgs *inherited_args; /* while an inherited constructor runs in place */
    bool autoreleases_result, is_thunk, lends_structs;
    bool may_spin;          /* it has an empty endless loop */
    const Expr *returned;   /* the operand of the return statement being emitted */
    const Stmt *attributed; /* the innermost STMT_ATTRIBUTED being emitted, or NULL */
    struct {
        const Expr *value;
        Reason reason;
    } part;                     /* what a member or a capture is being initialised with, and why */
    ScopeDepth parameter_depth; /* below the parameters' cleanups */

    Map locals; /* VarDecl -> Address; of the byref struct for an escaping __block one */
    Map parameter_cleanups; /* VarDecl -> the ScopeDepth of the one that destroys it */
    Map nrvo_flags;         /* VarDecl -> Address of the flag that says "was returned" */
    Map opaque_values;      /* Expr -> its binding */
    Map vla_sizes;          /* bound Expr -> IrValue */
    struct ByrefCache *byrefs;
    VEC(IrValue) caught; /* the exceptions of the enclosing @catch clauses, for @throw; */

    struct FinallyOwner *finally_owner;       /* from its first outlined @finally on */
    struct FinallyCaptures *finally_captures; /* in the body of one */

    struct CleanupStack *cleanups;
    struct UnwindState *unwind;
    struct ControlFlow *flow;
} Lowering;

/* Reports "cannot lower WHAT" and abandons the module. Without a location, the current one. */
_Noreturn void refuse(ModuleLowering *ml, SourceLoc loc, const char *what, ...) PRINTF_LIKE(3, 4);

/* Makes the definition, which any address in the tree may stand for, the one that a refusal costs.
 * Returns false if it is known to be refused, and so is to be left out. */
bool begin_definition(ModuleLowering *ml, const void *definition, const char *name);

/* Returns the location to go back to. What the front end made up has none of its own. */
static inline SourceLoc enter_location(const Lowering *lw, SourceLoc loc) {
    SourceLoc outer = lw->module->loc;
    if (loc.file)
        lw->module->loc = loc;
    return outer;
}

static inline bool is_optimizing(const ModuleLowering *ml) {
    return ml->options->opt_level != 0;
}

static inline bool is_lowering_cxx(const ModuleLowering *ml) {
    return ml->options->language == LANGUAGE_OBJCXX;
}

static inline bool is_reachable(const Lowering *lw) {
    return lw->b->block != NULL;
}

#endif

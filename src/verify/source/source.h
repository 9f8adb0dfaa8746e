/* What the source says about ownership, indexed by the names that the IR uses. */
#ifndef VERIFY_SOURCE_SOURCE_H
#define VERIFY_SOURCE_SOURCE_H

#include "tree/tree.h"
#include "verify/program/convention.h"
#include "verify/source/symbol.h"

typedef enum { CALLEE_FUNCTION, CALLEE_BLOCK, CALLEE_METHOD, CALLEE_DIRECT_METHOD } CalleeKind;

typedef struct {
    CalleeKind kind;
    FunctionType type;
    const Type *self_type; /* of a method's definition; or the class of a member of C++ */
    MemberKind member;
    bool consumes_self, returns_inner_pointer;
} Prototype;

typedef struct Body Body;

typedef struct {
    const char *selector; /* of a message */
    const char *symbol;   /* of a function, or the key of a direct method; or NULL */
    Prototype prototype;
    SourceLoc loc;
    bool is_builtin;       /* the compiler may do it some other way, or not at all */
    bool is_unconditional; /* no path that returns can skip it */
} CallSite;

/* A function, a method or a block. The blocks that it contains have bodies of their own. */
struct Body {
    SourceLoc loc;
    Prototype prototype;
    const VarDecl *self; /* of a method */
    const VarVec *params;
    const Stmt *code; /* NULL for a synthesised accessor */
    bool is_always_inlined;
    bool is_incomplete;       /* the tree lacks some of it, and no outline makes up for that */
    bool has_cxx;             /* so the calls that it lists are not all that it makes */
    bool is_sketched;         /* it is made from its outline alone, and has no code */
    const Outline *outline;   /* in Objective-C++; of the function around it, for some blocks */
    bool has_variable_bounds; /* the calls in the bounds of its arrays are not listed */
    bool leaves_arc; /* it has a bridged cast or an unretained variable, or counts by hand */
    bool has_raw_copies, may_fall_off; /* as for SourceFacts */
    VEC(CallSite) calls;               /* in the order of evaluation */
    VarVec variables;
    VEC(Body *) children; /* the blocks that are directly in it */
    VEC(Body *) blocks;   /* of a function or a method: at any depth, outer ones first */
};

typedef VEC(const Body *) BodyVec;

typedef struct {
    Map bodies;                /* a function's symbol or a method's key -> Body */
    Map prototypes;            /* the symbol of each function that is named -> Prototype */
    Map selectors;             /* each that is sent or named */
    Map globals;               /* symbol -> VarDecl */
    Map ivars;                 /* "Class.name" -> IvarDecl */
    Map classes;               /* the key of its .cxx_destruct -> ImplDecl */
    Body file;                 /* it has every block */
    const Outlines *outlines;  /* or NULL */
    Body initializers;         /* of the globals of Objective-C++, which run in functions */
    Map outlined;              /* an Outline or a MethodDecl -> its Body */
    ManualLifetimes lifetimes; /* those of all its code */
    bool leaves_arc, calls_blocks, calls_builtins; /* any of its bodies does */
} SourceIndex;

SourceIndex source_index(Arena *arena, const TranslationUnit *unit);

/* outlined.c: completes the index with what the tree lacks of C++. */
void source_add_outlines(Arena *arena, SourceIndex *index, TypeTable *types);
/* Whether it moves retains by casts, or by calls of the runtime. */
bool outline_may_count(const Outline *outline);
void manual_lifetimes_add(ManualLifetimes *sum, ManualLifetimes more);

Prototype method_prototype(Arena *arena, const MethodDecl *method);
const char *function_symbol(const FunctionDecl *function);
const char *variable_symbol(const VarDecl *variable);
const char *direct_method_key(Arena *arena, const MethodDecl *method);
/* Whether it is objc_retain, objc_release or one of their kin. */
bool counts_references(const FunctionDecl *function);
/* Whether a call of it may be dropped, or be made by another name. */
bool is_builtin_or_pure(const FunctionDecl *function);
bool type_is_c_pointer(const Type *type);
/* Whether it takes exactly one argument of the IR. */
bool is_passed_as_scalar(const Type *type);
bool stmt_is_jump(const Stmt *stmt);

#endif

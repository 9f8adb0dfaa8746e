/* What the source says about ownership, indexed by the names that the IR uses. */
#ifndef VERIFY_SOURCE_H
#define VERIFY_SOURCE_H

#include "flow/convention.h"
#include "tree/tree.h"
#include "verify/symbol.h"

typedef enum { CALLEE_FUNCTION, CALLEE_BLOCK, CALLEE_METHOD, CALLEE_DIRECT_METHOD } CalleeKind;

typedef struct {
    CalleeKind kind;
    FunctionType type;
    const Type *self_type; /* of a method's definition */
    bool consumes_self;
} Prototype;

typedef struct Body Body;

typedef struct {
    const char *selector; /* of a message */
    const char *symbol;   /* of a function, or the key of a direct method; or NULL */
    Prototype prototype;
    SourceLoc loc;
} CallSite;

/* A function, a method or a block. The blocks that it contains have bodies of their own. */
struct Body {
    SourceLoc loc;
    Prototype prototype;
    const VarVec *params;
    bool is_always_inlined;
    bool is_incomplete;  /* the tree lacks some of it */
    Licence licence;     /* only what its own code calls for */
    VEC(CallSite) calls; /* in the order of evaluation */
    VarVec variables;
    VEC(Body *) children; /* the blocks that are directly in it */
    VEC(Body *) blocks;   /* of a function or a method: at any depth, outer ones first */
};

typedef struct {
    Map bodies;     /* a function's symbol or a method's key -> Body */
    Map prototypes; /* the symbol of each function that is named -> Prototype */
    Map globals;    /* symbol -> VarDecl */
    Map ivars;      /* "Class.name" -> IvarDecl */
    Map classes;    /* the key of its .cxx_destruct -> ImplDecl */
    Body file;      /* it has every block */
} SourceIndex;

SourceIndex source_index(Arena *arena, const TranslationUnit *unit);

#endif

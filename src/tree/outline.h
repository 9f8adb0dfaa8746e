/* What the judges need to know of the code in an Objective-C++ file: each function's symbols and
 * type, what it calls, and which objects it makes or ends by hand. Unlike the tree, an outline has
 * no gaps where a construct cannot be lowered, so it also covers the C++ library. */
#ifndef TREE_OUTLINE_H
#define TREE_OUTLINE_H

#include "support/map.h"
#include "support/text.h"
#include "tree/decl.h"

enum { ANY_NUMBER_OF_ENDS = 1 << 12 };

/* What code does to objects with destructors, other than by scopes and members. */
typedef struct {
    bool begins;           /* by `new` or `throw`, or as it initialises a static or a union */
    bool places;           /* by a placement `new`, so perhaps in a local */
    bool ends_owners;      /* one that it ends has a __strong or __weak member */
    unsigned ends;         /* how often it says `delete`, or calls a destructor */
    unsigned certain_ends; /* how many of those no compiler may leave out, and are of no local */
} ManualLifetimes;

/* A message, or a call whose callee the IR does not name. */
typedef struct {
    SourceLoc loc;
    const MethodDecl *method;
    const Type *callee; /* otherwise: a block, or a function or a pointer to one */
} OutlinedCall;

typedef struct Outline Outline;
typedef VEC(Outline *) OutlineVec;

/* A function, a method or a block. */
struct Outline {
    SourceLoc loc;
    StringVec symbols;        /* of a function: those of all its variants and thunks */
    const MethodDecl *method; /* or NULL */
    const Type *type;         /* of a function or a block; it takes a member's object first */
    MemberKind kind;
    const Type *parent; /* a member's class */
    bool is_defined, is_always_inlined;
    bool hides_members;      /* its class has owning ones, but is not one that the tree can have */
    bool needs_construction; /* a destructor: no object of its class begins without code */

    VarVec params, variables; /* with names and types alone */
    VEC(OutlinedCall) calls;
    OutlineVec callees; /* also those that a compiler may call unasked, as destructors */
    OutlineVec inlined; /* for each certain call of one that is always inlined */
    OutlineVec blocks;  /* that are directly in it */
    ManualLifetimes lifetimes;
    bool has_objects; /* an expression or a variable of a retainable type */
    bool has_bridged_casts, has_counting_casts; /* the latter may move a retain */
    bool has_unretained, has_raw_copies;
};

typedef struct Outlines {
    OutlineVec functions; /* and methods */
    Outline file;         /* the initialisers of its globals */
    VarVec statics;       /* globals and static locals, with their symbols */
    Map by_symbol;        /* a symbol without the numbers of its closures -> OutlineVec */
    Map classes;          /* what the symbols of a class's constructors begin with -> its Type */
} Outlines;

void outlines_add_symbol(Arena *arena, Outlines *outlines, Outline *function, const char *symbol);
/* The functions that may have the symbol, or NULL. There are several where only
 * the number of a closure tells them apart, which libclang does not know. */
const OutlineVec *outlines_find(Arena *arena, const Outlines *outlines, const char *symbol);
/* The class that a constructor's symbol names, even if the constructor has no outline; or NULL. */
const Type *outlines_constructed_class(const Outlines *outlines, const char *symbol);
bool symbol_is_thunk(const char *symbol);
const char *symbol_without_closure_numbers(Arena *arena, const char *symbol);

#endif

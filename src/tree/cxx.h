/* What C++ adds to records and functions. The tree spells most of C++ in the terms of C:
 *
 *     a reference          a pointer that is marked as one; a use is `*r`, and binding takes `&x`
 *     a base class         a field, before the others; a conversion to it is a member access
 *     a member function    a function whose first parameter is a reference to the object
 *     an instantiation     an ordinary function or record; templates themselves are absent
 *     a lambda             a list that initialises its closure, whose fields its body then names
 *     a trivial copy       a load or an assignment of the struct
 *
 * Implicit members have their initialisers and bodies written out. */
#ifndef TREE_CXX_H
#define TREE_CXX_H

#include "tree/forward.h"

/* A lambda that is private to the unit has a number in symbols. libclang always gives this one. */
#define UNNUMBERED_CLOSURE "3$_0"

typedef struct {
    const FunctionDecl *scope; /* whose lambdas it is numbered among; NULL for the unit's */
    bool is_placed;            /* its expression was imported, so that the scope is known */
} ClosureName;

/* Every record of an Objective-C++ file has one. */
typedef struct {
    const char *qualified_name; /* with its scopes, but without its own template arguments */
    const char *full_name;      /* with those too */
    const char *mangled_name;   /* as a type; NULL if it is local, or cannot be derived */
    const ClosureName *closure_name;
    bool has_class_keyword, is_closure;
    bool is_internal; /* no other unit can name it */
    bool is_c_like;   /* C could have declared it, and would treat it alike */
    bool is_pod, is_empty, is_final;
    bool is_aggregate;              /* a list initialises its members one by one */
    bool has_default_members;       /* one of them has an initialiser, or needs a constructor */
    bool has_mutable_member;        /* at any depth */
    bool is_trivially_copyable;     /* by construction, from a const object or an expiring one */
    bool is_trivial_for_calls;      /* the caller need not be the one to destroy an argument */
    bool keeps_tail_padding;        /* it is plain old data for the purpose of layout */
    uint64_t data_size;             /* without the tail padding that a derived class may use */
    const FunctionDecl *destructor; /* if RecordDecl.is_nontrivial, and anything destroys one */
} ClassInfo;

typedef enum { MEMBER_NONE, MEMBER_METHOD, MEMBER_CONSTRUCTOR, MEMBER_DESTRUCTOR } MemberKind;

/* One step of a constructor. Those that would do nothing are left out. */
typedef struct {
    const FieldDecl *field; /* a member or a base; NULL to delegate to another constructor */
    Expr *value;            /* an EXPR_COPY_FIELDS covers the following fields too */
} MemberInit;

/* A constructor leaves every __strong and __weak field of `parent` owned, and a destructor ends
 * them all. FunctionDecl.symbol names the variant of these for a complete object. */
typedef struct {
    MemberKind kind; /* MEMBER_NONE for a static member too */
    RecordDecl *parent;
    const char *base_symbol;        /* of the variant for a base subobject */
    VEC(MemberInit) initializers;   /* in order of execution */
    const FieldDecl *captured_this; /* in the call operator of a lambda */
    const FunctionDecl *invoked; /* the call operator that a lambda's plain function forwards to */
    bool is_in_class;            /* static or not */
    bool is_base_variant;        /* only on the copy that the lowering makes for that symbol */
} MemberInfo;

#endif

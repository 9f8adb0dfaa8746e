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

#include "tree/attribute.h"
#include "tree/forward.h"

/* What a mangled name mentions that clang numbers only as it first mangles it: a type without a
 * name that is private to the unit, which is spelled `3$_0`, and a block, which is `Ub_`. libclang
 * starts those counts afresh for each name. The lists have an item for each such place. */
typedef struct {
    VEC(const RecordDecl *) types;
    VEC(const BlockDecl *) blocks;
} Unnumbered;

/* The length of such a place, if the text begins with one; else 0. A block's includes the `E`
 * before. */
size_t unnumbered_type_length(const char *name);
size_t unnumbered_block_length(const char *name);

typedef struct {
    const FunctionDecl *function; /* the final overrider */
    bool is_deleting;             /* the second slot of a destructor */
    uint64_t adjustment;          /* how far a thunk moves `this` back; 0 if none is needed */
    uint64_t result_adjustment;   /* how far it moves a covariant result on, to a base */
} VirtualSlot;

/* The table of the subobject at that offset, in bytes. */
typedef struct {
    uint64_t offset;
    VEC(VirtualSlot) slots;
} Vtable;

/* Which units define a vtable, or a static variable. */
typedef enum {
    HOME_HERE,      /* only this one */
    HOME_ELSEWHERE, /* only another */
    HOME_EACH_USER,
    HOME_INSTANTIATED, /* this one, which instantiates it explicitly, and perhaps others */
} Home;

/* Every record of an Objective-C++ file has one. */
typedef struct {
    const char *qualified_name;     /* with its scopes, but without its own template arguments */
    const char *full_name;          /* with those too */
    const char *template_arguments; /* "<...>", or ""; NULL if they cannot be spelled */
    const char *mangled_name;       /* as a type; NULL if it is local, or cannot be derived */
    Unnumbered unnumbered;          /* in the mangled name */
    bool has_class_keyword, is_closure;
    bool is_internal; /* no other unit can name it */
    bool is_c_like;   /* C could have declared it, and would treat it alike */
    bool is_pod, is_empty, is_final;
    bool has_only_fields; /* and no function, base or template among its declarations */
    bool has_written_constructor;
    bool is_aggregate;              /* a list initialises its members one by one */
    bool has_default_members;       /* one of them has an initialiser, or needs a constructor */
    bool has_mutable_member;        /* at any depth */
    bool is_trivially_copyable;     /* by construction, from a const object or an expiring one */
    bool is_trivial_for_calls;      /* the caller need not be the one to destroy an argument */
    bool keeps_tail_padding;        /* it is plain old data for the purpose of layout */
    uint64_t data_size;             /* without the tail padding that a derived class may use */
    const FunctionDecl *destructor; /* if RecordDecl.is_nontrivial, and anything destroys one */
    const struct Outline *outlined_destructor; /* likewise, if the unit has outlines */
    DeclaredVisibility visibility;             /* as clang computes it, with -fvisibility */

    bool is_dynamic;   /* it has virtual functions */
    bool has_own_vptr; /* and no base that it shares the pointer to their table with */
    bool is_abstract;
    bool has_key_function;
    Home vtable_home;
    VEC(Vtable) vtables; /* if the unit defines a constructor or a virtual function of it */
} ClassInfo;

typedef enum { MEMBER_NONE, MEMBER_METHOD, MEMBER_CONSTRUCTOR, MEMBER_DESTRUCTOR } MemberKind;

/* One step of a constructor. A member that needs none has none. */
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
    MethodDecl *enclosing_method;   /* of a lambda's call operator, through blocks and lambdas */
    const FieldDecl *captured_this; /* in the call operator of a lambda */
    const FunctionDecl *invoked; /* the call operator that a lambda's plain function forwards to */
    bool is_in_class;            /* static or not */
    bool is_base_variant, is_deleting_variant; /* only on the copies that the lowering makes */

    bool is_virtual, is_pure, is_deleted;
    unsigned slot;                   /* in the first vtable of `parent` */
    const char *deleting_symbol;     /* of a virtual destructor's variant that also frees */
    const FunctionDecl *deallocator; /* which that variant calls */
} MemberInfo;

#endif

/* The declarations of C, and blocks. There is one object for each entity, however often it
 * is declared: it holds what all of its declarations say together. */
#ifndef TREE_DECL_H
#define TREE_DECL_H

#include "tree/attribute.h"
#include "tree/cxx.h"
#include "tree/type.h"

typedef enum { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } Linkage;

typedef enum {
    STORAGE_LOCAL,
    STORAGE_PARAMETER,
    STORAGE_STATIC_LOCAL,
    STORAGE_GLOBAL, /* also an `extern` inside a function */
} Storage;

typedef enum {
    DEFINITION_NONE, /* only declared here */
    DEFINITION_TENTATIVE,
    DEFINITION_FULL,
} Definition;

/* The code that something is written in. At most one is set; none at file scope. */
typedef struct {
    FunctionDecl *function;
    MethodDecl *method;
    BlockDecl *block;
} CodeOwner;

struct VarDecl {
    const char *name;   /* "" for a nameless parameter */
    const char *symbol; /* in Objective-C++, of a global; else NULL */
    SourceLoc loc;
    const Type *type;          /* with inferred ownership; a parameter's is decayed */
    const Type *original_type; /* a parameter's, before it decayed; otherwise `type` */
    Storage storage;
    Linkage linkage;
    Definition definition; /* of a global */
    Attributes attributes;
    CodeOwner owner;
    Expr *init; /* or NULL; ARC's implicit nil is an EXPR_ZERO */
    /* In C++, how a block or a handler copies an object, or a __block one moves to the heap: a
     * value that is made from an opaque lvalue. */
    Expr *copy, *copy_source;
    const FieldDecl *closure_field; /* if it only stands for that capture of a lambda */
    Home home;                      /* of a global of C++ that is defined */
    FunctionDecl *cleanup;          /* or NULL */
    unsigned align;           /* of the variable itself, with attributes and the target's rules */
    unsigned extended_count;  /* of the temporaries that live as long as it does */
    unsigned objc_qualifiers; /* a method parameter's ObjcQualifier bits */

    bool is_thread_local;
    bool is_byref;          /* __block */
    bool is_escaping_byref; /* __block, and captured by a block that may escape */
    bool is_pseudo_strong;  /* __strong in type, but neither retained nor released */
    bool is_self;
    bool is_implicit; /* self and _cmd */
    bool is_nrvo;     /* lives in the function's return slot */
    bool is_catch_parameter;
    bool is_this, is_init_capture;
    bool is_constexpr;
    bool is_left_zero;            /* a C++ global whose `init` is only what any static starts as */
    bool is_instance;             /* of a template */
    bool is_named_constant;       /* in C23 and C++, a local whose value needs no capture */
    bool is_static_array;         /* a parameter written T a[static N] */
    bool is_captured_by_own_init; /* __block, and a block in its initialiser may capture it */
    bool is_used_by_own_init;     /* its initialiser mentions it at all */
};

typedef enum {
    INLINE_NONE,
    INLINE_EMITTED, /* `inline`, and this unit defines the symbol (static, or extern in C99) */
    INLINE_DEFINITION_ONLY, /* the body is only for inlining: another unit has the symbol */
} InlineKind;

struct FunctionDecl {
    const char *name;
    const char *symbol; /* the name, or the mangled one of an overloadable function */
    SourceLoc loc;      /* of the definition, if there is one */
    const Type *type;
    VarVec params;
    Stmt *body; /* or NULL */
    Linkage linkage;
    InlineKind inline_kind;
    bool is_emitted_for_later_declaration; /* up to its body it was INLINE_DEFINITION_ONLY */
    Attributes attributes;
    /* Its name if clang knows it: "__builtin_expect", or "memcpy" for a library function unless
     * -fno-builtin says otherwise. NULL for all other functions. */
    const char *builtin;

    /* C++. */
    MemberInfo member;
    Unnumbered unnumbered;   /* in its symbols */
    const char *unsupported; /* what to call it when refusing any use; or NULL */
    bool is_inline;          /* even if it has no body, as an instance may not */
    bool is_extern_instance; /* its body is only for inlining */
    bool is_replaceable;     /* a global operator new or delete that the library has too */
    bool is_instance;        /* of a template */
    bool is_constexpr;       /* or it may be */
    bool is_noexcept;
    bool reports_unexpected; /* it is noexcept by a `throw()` from before C++17 */
    bool is_defaulted, is_defined_in_class, lacks_inline_hint;
};

struct FieldDecl {
    const char *name; /* "" for an anonymous member or a nameless bit-field */
    SourceLoc loc;
    const Type *type;
    RecordDecl *parent;
    unsigned index;               /* in parent->fields */
    uint64_t offset;              /* in bits */
    bool is_base, is_public_base; /* a base class, which has no name */
    bool may_overlap;             /* [[no_unique_address]] */
    bool is_bit_field;
    unsigned bit_width;
    Attributes attributes;
};

struct RecordDecl {
    const char *name;         /* the tag, or NULL */
    const char *typedef_name; /* of a record without a tag, or NULL */
    SourceLoc loc;
    const Type *type;
    CodeOwner owner;         /* the code that declares it */
    ClassInfo *cxx;          /* NULL in C */
    const char *unsupported; /* what to call it when refusing its layout; or NULL */
    FieldVec fields;
    uint64_t size;
    unsigned align;
    Attributes attributes;
    size_t
        definitions_before; /* how many of the unit's precede its own, if that is at file scope */
    bool is_union, is_complete;
    bool has_compound_name; /* in C++: `name` lacks its scope or its template arguments */
    bool has_flexible_array;
    bool has_volatile_member; /* at any depth, as are the next two */
    bool is_nontrivial;       /* has a __strong or __weak member */
    bool has_weak_member;     /* so it is never passed in registers */
};

struct EnumDecl {
    const char *name; /* the tag, or NULL */
    const char *typedef_name;
    const Type *integer_type;
    const Type *promoted_type;
    bool is_fixed;            /* enum E : T */
    bool is_complete;         /* it has its enumerators or a fixed type */
    const char *mangled_name; /* in Objective-C++; NULL if it cannot be derived */
    bool is_internal;         /* in Objective-C++: no other unit can name it */
    bool is_character;        /* it stands for wchar_t or its kin, which is its name */
};

struct LabelDecl {
    const char *name;
    SourceLoc loc;
    Stmt *stmt;
};

struct Capture {
    VarDecl *variable;
    bool is_byref;  /* the variable is __block */
    bool is_nested; /* taken from the enclosing block's captures */
};

struct BlockDecl {
    SourceLoc loc;
    const Type *type; /* the function type */
    VarVec params;
    Stmt *body;
    VEC(Capture) captures; /* in order of first use */
    CodeOwner owner;
    Attributes attributes;
    /* If a lambda is converted to it, the call operator. Its one capture is then the closure, which
     * that variable's initialiser makes in place. */
    const FunctionDecl *invoked;
    unsigned mangling_number; /* from 1, among its owner's, if the parser gives it one */
    bool is_noescape;         /* passed straight to a noescape parameter */
    bool can_avoid_heap_copy; /* initialises, or is assigned to, a local variable */
};

/* The function or method around any nesting of blocks; neither for a block at file scope. */
CodeOwner code_owner_outside_blocks(CodeOwner owner);
/* NULL if the block does not capture the variable. */
const Capture *block_find_capture(const BlockDecl *block, const VarDecl *variable);

static inline bool field_is_capture(const FieldDecl *field) {
    return field->parent->cxx && field->parent->cxx->is_closure;
}

/* An anonymous struct or union, or a bit-field without a name. */
static inline bool field_is_anonymous(const FieldDecl *field) {
    return !*field->name && !field->is_base && !field_is_capture(field);
}

static inline bool var_has_local_storage(const VarDecl *variable) {
    return variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER;
}

#endif

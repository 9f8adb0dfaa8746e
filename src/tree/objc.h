/* The declarations of Objective-C.
 *
 * Headers are large, so a class or protocol that is merely named has only its name, attributes,
 * superclass and ivars. Its `members` and `categories` are filled in (`has_members`) when metadata
 * can need them: for a class that is implemented here, for a protocol in @protocol(), and for every
 * protocol that these adopt. An ivar's access is known if its class is implemented here or has an
 * ivar that is used. */
#ifndef TREE_OBJC_H
#define TREE_OBJC_H

#include "support/map.h"
#include "tree/decl.h"

typedef enum {
    FAMILY_NONE,
    FAMILY_ALLOC,
    FAMILY_COPY,
    FAMILY_INIT,
    FAMILY_MUTABLE_COPY,
    FAMILY_NEW,
    FAMILY_AUTORELEASE,
    FAMILY_DEALLOC,
    FAMILY_FINALIZE,
    FAMILY_RELEASE,
    FAMILY_RETAIN,
    FAMILY_RETAIN_COUNT,
    FAMILY_SELF,
    FAMILY_INITIALIZE,
    FAMILY_PERFORM_SELECTOR,
} MethodFamily;

typedef enum {
    OBJC_QUALIFIER_IN = 1 << 0,
    OBJC_QUALIFIER_INOUT = 1 << 1,
    OBJC_QUALIFIER_OUT = 1 << 2,
    OBJC_QUALIFIER_BYCOPY = 1 << 3,
    OBJC_QUALIFIER_BYREF = 1 << 4,
    OBJC_QUALIFIER_ONEWAY = 1 << 5,
} ObjcQualifier;

/* What an @interface, a category or a @protocol declares, in source order. The accessors that
 * properties imply follow the written methods. */
typedef struct {
    ProtocolVec protocols;
    MethodVec methods;
    PropertyVec properties;
} Members;

/* A method's declaration and its definition are different objects, as their types may differ. */
struct MethodDecl {
    const char *selector;
    SourceLoc loc;
    const Type *result;
    VarVec params;
    VarDecl *self, *cmd; /* of a definition */
    Stmt *body;          /* NULL for a declaration and for a synthesised accessor */
    MethodFamily family;
    Attributes attributes;    /* with those that the family implies */
    unsigned objc_qualifiers; /* the result's ObjcQualifier bits */

    ClassDecl *interface;      /* NULL in a protocol */
    ProtocolDecl *protocol;    /* or NULL */
    const char *category_name; /* NULL outside a category; "" in an extension */
    ImplDecl *impl;            /* of a definition */
    MethodDecl *canonical;     /* the first declaration in its class, which may be itself */

    bool is_instance, is_variadic, is_optional;
    bool is_implicit; /* declared by a property */
};

typedef enum { ACCESS_PROTECTED, ACCESS_PRIVATE, ACCESS_PUBLIC, ACCESS_PACKAGE } IvarAccess;

struct IvarDecl {
    Expr *construction; /* of a C++ object in a class that is implemented here; NULL for none */
    const char *name;   /* "" for a nameless bit-field */
    SourceLoc loc;
    const Type *type;
    ClassDecl *interface;
    unsigned index;  /* in interface->ivars */
    uint64_t offset; /* in bits, from the start of the object */
    bool is_bit_field;
    bool is_signed_selector; /* under -fptrauth-objc-interface-sel */
    unsigned bit_width;
    IvarAccess access;
    Attributes attributes;
    bool is_in_implementation; /* written there, or synthesised */
};

typedef enum {
    PROPERTY_READONLY = 1 << 0,
    PROPERTY_NONATOMIC = 1 << 1,
    PROPERTY_COPY = 1 << 2,
    PROPERTY_RETAIN = 1 << 3,
    PROPERTY_WEAK = 1 << 4,
    PROPERTY_CUSTOM_GETTER = 1 << 5,
    PROPERTY_CUSTOM_SETTER = 1 << 6,
    PROPERTY_CLASS = 1 << 7,
    PROPERTY_DIRECT = 1 << 8,
    PROPERTY_OPTIONAL = 1 << 9,
    PROPERTY_STRONG = 1 << 10, /* written or inferred */
    PROPERTY_READWRITE = 1 << 11,
    PROPERTY_ATOMIC = 1 << 12,
    PROPERTY_ASSIGN = 1 << 13,
    PROPERTY_UNRETAINED = 1 << 14,
    PROPERTY_NULLABILITY = 1 << 15, /* written among its attributes */
    PROPERTY_NULL_RESETTABLE = 1 << 16,
} PropertyFlag;

struct PropertyDecl {
    const char *name;
    SourceLoc loc;
    const Type *type;
    unsigned flags; /* PropertyFlag bits */
    const char *getter_name, *setter_name;
    MethodDecl *getter, *setter; /* as its container declares them, or NULL */
    Attributes attributes;
};

/* @synthesize, written or automatic, or @dynamic. */
/* How an accessor uses an ivar of a C++ class. */
typedef struct {
    Expr *code;         /* a getter's result, or a setter's assignment; NULL to copy bytes */
    VarDecl *to, *from; /* if the code is a helper's, its two pointers */
} ClassAccess;

struct PropertyImpl {
    SourceLoc loc;
    PropertyDecl *property;
    IvarDecl *ivar;              /* NULL for @dynamic */
    MethodDecl *getter, *setter; /* the accessors to generate; NULL where there is none to make */
    ClassAccess get, set;
    bool is_dynamic;
};

struct ClassDecl {
    const char *name;
    const char *runtime_name; /* the name, unless objc_runtime_name gives another */
    SourceLoc loc;
    Attributes attributes;
    ClassDecl *superclass;
    ImplDecl *impl; /* its @implementation in this unit, or NULL */
    IvarVec ivars;  /* its own, wherever declared, in layout order */
    Map ivars_by_name;
    /* The layout is as of its @implementation: what a superclass's later one adds is not counted.
     */
    uint64_t data_size;      /* in bytes, to the end of the last ivar, inherited ones included */
    uint64_t size;           /* that, rounded up to the alignment */
    uint64_t inherited_size; /* the superclass's `size` at that point */
    unsigned align;
    bool is_defined;     /* not only @class */
    const char *unknown; /* what could not be derived about its ivars, or NULL */

    bool has_members;
    Members members;
    CategoryVec categories; /* only the extensions, in source order */
};

struct CategoryDecl {
    const char *name; /* "" for an extension */
    SourceLoc loc;
    ClassDecl *interface;
    Attributes attributes;
    Members members;
};

struct ProtocolDecl {
    const char *name, *runtime_name;
    SourceLoc loc;
    Attributes attributes;
    bool is_defined;

    bool has_members;
    Members members;
};

/* The @implementation of a class or of a category. */
struct ImplDecl {
    SourceLoc loc;
    ClassDecl *interface;
    const char *category_name; /* NULL for a class */
    CategoryDecl *category;    /* its @interface, or NULL */
    Attributes attributes;
    MethodVec methods; /* the written ones in source order, then the synthesised accessors */
    VEC(PropertyImpl *) properties;
    size_t definition_index; /* in the unit's definitions */
};

/* The family that a selector's spelling alone implies. */
MethodFamily selector_family(const char *selector);
size_t selector_argument_count(const char *selector);
/* As in "-[Class(Category) selector:]". The method must not be a protocol's. */
const char *method_full_name(Arena *arena, const MethodDecl *method);
/* Whether `ancestor` is the class itself or one of its superclasses. */
bool class_inherits_from(const ClassDecl *interface, const ClassDecl *ancestor);

static inline bool method_is_direct(const MethodDecl *method) {
    return attribute_has(&method->attributes, ATTR_OBJC_DIRECT);
}

#endif

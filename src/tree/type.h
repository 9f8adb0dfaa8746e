/* Types. They are immutable and interned, and typedefs are resolved. The little sugar that code
 * generation can see stays on as `Sugar`, so compare types with type_same, not with ==.
 * Sizes and alignments are in bytes. */
#ifndef TREE_TYPE_H
#define TREE_TYPE_H

#include "options/target.h"
#include "tree/forward.h"

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR, /* plain char */
    TYPE_SCHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_LONG_LONG,
    TYPE_ULONG_LONG,
    TYPE_INT128,
    TYPE_UINT128,
    TYPE_HALF, /* __fp16 */
    TYPE_FLOAT16,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_SELECTOR, /* what SEL points to */
    TYPE_ENUM,
    TYPE_POINTER,
    TYPE_BLOCK_POINTER,
    TYPE_OBJECT_POINTER, /* id, Class, C *, and these with protocols */
    TYPE_OBJECT,         /* what an object pointer points to */
    TYPE_ARRAY,
    TYPE_INCOMPLETE_ARRAY,
    TYPE_VARIABLE_ARRAY,
    TYPE_VECTOR,
    TYPE_COMPLEX,
    TYPE_ATOMIC,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_MEMBER_POINTER, /* of `record`; a function that it points to takes the object first */
    TYPE_UNSUPPORTED,
} TypeKind;

typedef enum {
    OWNERSHIP_NONE,
    OWNERSHIP_UNRETAINED,
    OWNERSHIP_STRONG,
    OWNERSHIP_WEAK,
    OWNERSHIP_AUTORELEASING,
} Ownership;

/* An array and its element have the same qualifiers. */
typedef struct {
    bool is_const, is_volatile, is_restrict;
    Ownership ownership;
} Qualifiers;

/* What the typedefs that named a type add to it. */
typedef struct {
    unsigned align; /* from `aligned`, or 0; Type.align includes it */
    bool may_alias;
    bool is_nsobject;         /* a C pointer that ARC manages */
    bool is_objc_bool;        /* a character type named BOOL */
    bool is_long_typedef;     /* a 32-bit long named by a typedef, as NSInteger is */
    bool is_inert_unretained; /* __unsafe_unretained without ARC */
    bool is_typedef;          /* a C pointer or a const type that a typedef names */
} Sugar;

typedef struct {
    const Type *type; /* decayed and unqualified */
    bool is_consumed, is_noescape;
} ParamType;

typedef struct {
    const Type *result;
    const ParamType *params;
    size_t param_count;
    bool has_prototype, is_variadic, returns_retained, is_noreturn;
} FunctionType;

typedef enum { OBJECT_ID, OBJECT_CLASS, OBJECT_INTERFACE } ObjectBase;

/* Type arguments and __kindof are erased. */
typedef struct {
    ObjectBase base;
    ClassDecl *interface; /* for OBJECT_INTERFACE */
    ProtocolDecl *const *protocols;
    size_t protocol_count;
} ObjectType;

typedef enum { REFERENCE_NONE, REFERENCE_LVALUE, REFERENCE_RVALUE } Reference;

struct Type {
    TypeKind kind;
    Reference reference; /* a TYPE_POINTER that stands for a reference of C++ */
    bool is_nullptr;     /* or for std::nullptr_t */
    Qualifiers qualifiers;
    Sugar sugar;
    const Type *unqualified; /* without qualifiers, and without sugar at any depth */
    uint64_t size;           /* 0 if incomplete or variable, and for TYPE_OBJECT */
    unsigned align;          /* as a field; see type_preferred_align */
    bool is_signed;          /* integers and enums */

    union {
        const Type *pointee; /* the three kinds of pointer */
        const Type *element; /* arrays, vectors, complex and atomic types; an enum's integer type */
    };
    uint64_t count;     /* TYPE_ARRAY, TYPE_VECTOR */
    bool is_ext_vector; /* TYPE_VECTOR */
    union {
        Expr *bound; /* TYPE_VARIABLE_ARRAY: one node for each declarator, so it can key the
                        evaluated size; NULL for [*] */
        RecordDecl *record;
        EnumDecl *enumeration;
        FunctionType function;
        ObjectType object;       /* TYPE_OBJECT and TYPE_OBJECT_POINTER alike */
        const char *unsupported; /* its spelling */
    };
};

/* Making types. */

TypeTable *type_table_create(Arena *arena, const Target *target);

const Type *type_builtin(TypeTable *types, TypeKind kind); /* up to TYPE_SELECTOR */
const Type *type_id(TypeTable *types);
const Type *type_class(TypeTable *types);
const Type *type_sel(TypeTable *types);
const Type *type_void_pointer(TypeTable *types);
const Type *type_size_t(TypeTable *types);
const Type *type_ptrdiff_t(TypeTable *types);
const Type *type_pointer_to(TypeTable *types, const Type *pointee);
const Type *type_reference_to(TypeTable *types, const Type *referent, Reference kind);
const Type *type_nullptr(TypeTable *types);
const Type *type_member_pointer_to(TypeTable *types, const Type *member, RecordDecl *record);
const Type *type_block_pointer_to(TypeTable *types, const Type *function);
const Type *type_object(TypeTable *types, ObjectType object);
const Type *type_instance_of(TypeTable *types, ClassDecl *interface); /* C * */
const Type *type_array_of(TypeTable *types, const Type *element, uint64_t count);
const Type *type_incomplete_array_of(TypeTable *types, const Type *element);
const Type *type_variable_array_of(TypeTable *types, const Type *element, Expr *bound);
const Type *type_vector_of(TypeTable *types, const Type *element, uint64_t count, bool is_ext);
const Type *type_complex_of(TypeTable *types, const Type *element);
const Type *type_atomic_of(TypeTable *types, const Type *value);
const Type *type_function(TypeTable *types, FunctionType function); /* copies the parameters */
/* The record's size and alignment, and the enum's integer type, must be known already. */
const Type *type_record(TypeTable *types, RecordDecl *record);
const Type *type_enum(TypeTable *types, EnumDecl *enumeration);
const Type *type_unsupported(TypeTable *types, const char *spelling);

/* These replace the qualifiers, the ownership or the sugar, and keep the rest. */
const Type *type_qualified(TypeTable *types, const Type *type, Qualifiers qualifiers);
const Type *type_with_ownership(TypeTable *types, const Type *type, Ownership ownership);
const Type *type_with_sugar(TypeTable *types, const Type *type, Sugar sugar);
const Type *type_without_qualifiers(TypeTable *types, const Type *type);
/* Arrays and functions become pointers; other types stay. */
const Type *type_decayed(TypeTable *types, const Type *type);

/* Asking about types. */

/* Equal but for outermost qualifiers and sugar. */
static inline bool type_same(const Type *a, const Type *b) {
    return a->unqualified == b->unqualified;
}

/* How a value is held while an expression is evaluated. An atomic type counts as its value. */
typedef enum { EVALUATION_SCALAR, EVALUATION_COMPLEX, EVALUATION_AGGREGATE } EvaluationKind;
EvaluationKind type_evaluation_kind(const Type *type);

bool type_is_void(const Type *type);
bool type_is_bool(const Type *type);     /* also an enum over _Bool */
bool type_is_integer(const Type *type);  /* also _Bool and enums */
bool type_is_signed(const Type *type);   /* an integer, or a vector of them, with a sign */
bool type_is_floating(const Type *type); /* real, not complex */
bool type_is_pointer(const Type *type);  /* any of the three kinds */
bool type_is_scalar(const Type *type);   /* arithmetic or a pointer */
bool type_is_aggregate(const Type *type);
bool type_is_array(const Type *type); /* any of the three kinds */
bool type_is_union(const Type *type);
bool type_is_complete(const Type *type);
bool type_is_variable_size(const Type *type);
bool type_is_variably_modified(const Type *type);
bool type_is_promotable(const Type *type); /* an integer narrower than int */
bool type_is_retainable(const Type *type); /* object and block pointers, NSObject typedefs */
bool type_is_id(const Type *type);         /* without protocols */
bool type_is_class(const Type *type);      /* Class, with or without protocols */
bool type_is_sel(const Type *type);
bool type_is_method_pointer(const Type *type); /* to a member function */

/* The innermost element of an array; any other type itself. */
const Type *type_base_element(const Type *type);
/* The function that a function type, a pointer to one or a block pointer calls; or NULL. */
const FunctionType *type_callee(const Type *type);
/* The alignment of a variable: on i386 and armv7, more than a field's for 8-byte scalars. */
unsigned type_preferred_align(const TypeTable *types, const Type *type);

/* Whether a value is or contains a __strong or __weak object. In C that one fact makes it
 * non-trivial to initialise, to copy and to destroy. */
bool type_is_nontrivial(const Type *type);
bool type_is_owning_struct(const Type *type); /* of C */
bool type_holds_owners(const Type *type);     /* strong or weak, at any depth */
/* Whether it is or contains an __unsafe_unretained object, other than a class. */
bool type_holds_unretained(const Type *type);
/* A record of C++ that C could not have. It is non-trivial if its destructor is. */
bool type_is_cxx_class(const Type *type);
/* Whether it is a reference, or a class that is not plain old data. */
bool type_needs_cxx_copy(const Type *type);
/* Whether a function destroys its parameter of this record type. */
bool type_is_consumed_record(const Type *type);

/* Appends the type as C would write it, for dumps and messages. */
void type_print(const Type *type, Text *out);

#endif

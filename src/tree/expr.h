/* Expressions, in the shape that `clang -cc1 -ast-dump` shows: every conversion, ARC transfer
 * and hidden message send is a node. Parentheses, _Generic, __builtin_choose_expr and
 * __extension__ are resolved away; enumerators and constant sizeof, _Alignof and offsetof are
 * integers. Only an EXPR_OPAQUE is ever shared between parents. */
#ifndef TREE_EXPR_H
#define TREE_EXPR_H

#include "options/version.h"
#include "tree/objc.h"

/* Each comment names the member of Expr's union that the kind uses. */
typedef enum {
    EXPR_INTEGER,            /* integer */
    EXPR_FLOAT,              /* floating */
    EXPR_IMAGINARY,          /* operand */
    EXPR_STRING,             /* string */
    EXPR_PREDEFINED,         /* string: __func__ and its kin */
    EXPR_VARIABLE,           /* variable */
    EXPR_FUNCTION,           /* function */
    EXPR_UNARY,              /* unary */
    EXPR_BINARY,             /* binary: also && || and the comma */
    EXPR_ASSIGN,             /* binary */
    EXPR_COMPOUND_ASSIGN,    /* binary */
    EXPR_CONDITIONAL,        /* conditional */
    EXPR_CAST,               /* cast */
    EXPR_CALL,               /* call: of a function or a block */
    EXPR_MEMBER,             /* member */
    EXPR_SUBSCRIPT,          /* subscript */
    EXPR_SWIZZLE,            /* swizzle: v.xy */
    EXPR_INIT_LIST,          /* init_list */
    EXPR_ZERO,               /* the implicit zero value of any type */
    EXPR_COMPOUND_LITERAL,   /* compound_literal */
    EXPR_STATEMENT,          /* statement: ({ ... }) */
    EXPR_SIZEOF_VLA,         /* size_of */
    EXPR_VA_ARG,             /* operand: the list, as a pointer or, if it is no array, an lvalue */
    EXPR_ATOMIC,             /* builtin: __c11_atomic_* and __atomic_* that are not plain calls */
    EXPR_VECTOR_BUILTIN,     /* builtin: __builtin_shufflevector, __builtin_convertvector */
    EXPR_LABEL_ADDRESS,      /* label */
    EXPR_BLOCK,              /* block */
    EXPR_CLEANUPS,           /* cleanups: a full expression that has some */
    EXPR_TEMPORARY,          /* operand: a struct rvalue given a place, as the base of a member */
    EXPR_OPAQUE,             /* opaque */
    EXPR_PSEUDO_OBJECT,      /* pseudo: dot syntax and object subscripts */
    EXPR_MESSAGE,            /* message */
    EXPR_IVAR,               /* ivar */
    EXPR_ISA,                /* operand: object->isa on an id */
    EXPR_WRITEBACK,          /* writeback: an out-argument passed through a temporary */
    EXPR_OBJC_STRING,        /* string */
    EXPR_BOXED,              /* literal */
    EXPR_ARRAY_LITERAL,      /* literal */
    EXPR_DICTIONARY_LITERAL, /* literal */
    EXPR_SELECTOR,           /* selector */
    EXPR_PROTOCOL,           /* protocol */
    EXPR_ENCODE,             /* encoded, and its text in string: an lvalue like a string */
    EXPR_AVAILABLE,          /* available: all zero if the target's platform is not named */
    EXPR_THIS,
    EXPR_CONSTRUCT,      /* construct: an object, or each element of an array */
    EXPR_THROW,          /* operand: NULL to rethrow */
    EXPR_DESTROY,        /* operand: an lvalue whose destructor or pseudo-destructor is called */
    EXPR_NEW,            /* allocation */
    EXPR_DELETE,         /* allocation */
    EXPR_COPY_FIELDS,    /* fields: as bytes, from the parameter of a defaulted member to `this` */
    EXPR_ARRAY_COPY,     /* array_copy: element by element */
    EXPR_MEMBER_POINTER, /* member_pointer: &C::m */
    EXPR_MEMBER_AT,      /* binary: an object, and a pointer to a field of it */
    EXPR_DYNAMIC_CAST,   /* operand: a pointer, or a reference if the result is one */
    EXPR_TYPE_INFO,      /* type_info: the address of what `typeid` names */
    EXPR_LIST_OF_ARRAY,  /* operand: the array that a std::initializer_list is made to cover */
    EXPR_ORDERING,       /* binary: `<=>`, of integers or pointers */
    EXPR_UNSUPPORTED,    /* unsupported: what to call it when refusing */
} ExprKind;

typedef enum {
    CAST_LOAD, /* lvalue to rvalue */
    CAST_NO_OP,
    CAST_BITCAST,
    CAST_ARRAY_DECAY,
    CAST_FUNCTION_DECAY, /* also of a builtin */
    CAST_TO_VOID,
    CAST_TO_UNION,
    CAST_NULL_TO_POINTER,
    CAST_INTEGER_TO_POINTER,
    CAST_POINTER_TO_INTEGER,
    CAST_POINTER_TO_BOOL,
    CAST_INTEGER,
    CAST_INTEGER_TO_BOOL,
    CAST_INTEGER_TO_FLOAT,
    CAST_BOOL_TO_SIGNED, /* true becomes -1, for a vector splat */
    CAST_FLOAT,
    CAST_FLOAT_TO_INTEGER,
    CAST_FLOAT_TO_BOOL,
    CAST_REAL_TO_COMPLEX, /* the four complex casts serve integer and floating elements alike */
    CAST_COMPLEX_TO_REAL,
    CAST_COMPLEX_TO_BOOL,
    CAST_COMPLEX,
    CAST_VECTOR_SPLAT,
    CAST_TO_ATOMIC,
    CAST_FROM_ATOMIC,
    CAST_POINTER_TO_OBJECT,
    CAST_BLOCK_TO_OBJECT,
    CAST_POINTER_TO_BLOCK, /* from any kind of pointer */
    CAST_ARC_PRODUCE,
    CAST_ARC_CONSUME,
    CAST_ARC_RECLAIM,
    CAST_ARC_EXTEND_BLOCK,
    CAST_TO_BASE, /* of a pointer that may be null, to a base that is not at the start */
    CAST_TO_DERIVED,
    CAST_LVALUE_BITCAST, /* of an address, for a cast to a reference: its alignment is kept */
    CAST_CONVERTED,  /* marks the result of a conversion function, which ARC does not see as a call
                      */
    CAST_COPY_BLOCK, /* without ARC: to the heap, and into the autorelease pool */
} CastKind;

typedef enum {
    UNARY_PLUS,
    UNARY_MINUS,
    UNARY_COMPLEMENT,
    UNARY_NOT,
    UNARY_ADDRESS,
    UNARY_DEREF,
    UNARY_PRE_INCREMENT,
    UNARY_PRE_DECREMENT,
    UNARY_POST_INCREMENT,
    UNARY_POST_DECREMENT,
    UNARY_REAL,
    UNARY_IMAG,
} UnaryOp;

typedef enum {
    BINARY_MUL,
    BINARY_DIV,
    BINARY_REM,
    BINARY_ADD,
    BINARY_SUB,
    BINARY_SHL,
    BINARY_SHR,
    BINARY_LT,
    BINARY_GT,
    BINARY_LE,
    BINARY_GE,
    BINARY_EQ,
    BINARY_NE,
    BINARY_AND,
    BINARY_XOR,
    BINARY_OR,
    BINARY_LOGICAL_AND,
    BINARY_LOGICAL_OR,
    BINARY_COMMA,
    BINARY_ASSIGN,
} BinaryOp;

typedef enum {
    RECEIVER_INSTANCE,
    RECEIVER_CLASS,
    RECEIVER_SUPER_INSTANCE,
    RECEIVER_SUPER_CLASS,
} ReceiverKind;

typedef struct {
    ReceiverKind receiver_kind;
    Expr *receiver;            /* RECEIVER_INSTANCE; also a lambda's `self`, for super */
    ClassDecl *receiver_class; /* the class named, or the superclass */
    const char *selector;
    MethodDecl *method; /* NULL if none is declared */
    MethodFamily family;
    ExprVec args;
    bool is_delegate_init; /* [self init...] or [super init...] in an init method, under ARC */
    bool is_implicit;      /* made for dot syntax or a subscript */
} Message;

typedef struct {
    const char *bytes; /* code units in the host's order, without the terminator */
    size_t length;     /* in code units; the array type may be longer or shorter */
    unsigned unit_size;
    bool is_wide;           /* written L"..." */
    const char *identifier; /* EXPR_PREDEFINED: "__func__", "__PRETTY_FUNCTION__", ... */
} StringValue;

/* The semantic form: no designators and no omitted braces. */
typedef struct {
    /* A struct has one for each field but nameless bit-fields, and but a flexible array that is not
     * initialised; a union one or none. An array may have fewer than its length. Holes are
     * EXPR_ZERO. A braced scalar or string has one. */
    ExprVec items;
    Expr *filler; /* for the rest of an array, or NULL if there is no rest */
    FieldDecl *union_field;
    Expr *object; /* in C++, an opaque lvalue by which items name what is being filled; or NULL */
    bool is_literal;        /* in C++, written as a compound literal */
    bool is_wrapped;        /* it makes a temporary that has a destructor */
    bool has_odd_statement; /* it is a lambda with one inside a statement expression; see uses.c */
    bool has_label;         /* it is a lambda, whose body has one */
} InitList;

struct Expr {
    ExprKind kind;
    const Type *type;
    SourceLoc loc;
    bool is_lvalue;
    bool is_xvalue;     /* an lvalue that may be moved from */
    bool may_be_xvalue; /* a cast to a reference whose kind does not show */
    bool is_parenthesized;
    bool is_written_cast; /* a copy that is asked for as T(x), so that nothing elides it */
    bool is_elided_copy;  /* before C++17 a temporary, though it is built in place */
    bool is_folded;       /* an EXPR_INTEGER that was no literal, or a constructor's EXPR_ZERO */
    /* What clang says of a number that constexpr functions compute: its value, or that it has none.
     */
    bool is_variable;
    Expr *value;
    union {
        uint64_t integer; /* sign-extended if the type is signed */
        struct {
            double value;     /* exact unless the type is long double */
            const char *text; /* for long double, the literal without its suffix; else NULL */
        } floating;
        struct {
            StringValue string;
            const Type *encoded;
        };
        struct {
            Expr *operand;
            const VarDecl *extended_by; /* the reference that an EXPR_TEMPORARY lives as long as */
            unsigned extension_index;   /* among that variable's */
        };
        struct {
            FunctionDecl *constructor; /* NULL if it is trivial, and so does nothing */
            ExprVec args;              /* without the object */
            bool zeroes;               /* first, as `T()` does */
            bool is_inherited;         /* it takes the arguments of the constructor that it is in */
        } construct;
        struct {
            Expr *address; /* what is deleted; where the library's placement `new` builds */
            Expr *init;    /* or NULL */
            Expr *count;   /* of a new array; else NULL */
            ExprVec placement;
            const FunctionDecl *allocator, *deallocator; /* either may be NULL */
            bool is_array;
            bool has_cookie; /* the array's length is stored before it */
        } allocation;
        struct {
            const FieldDecl *first, *last;
        } fields;
        struct {
            const FieldDecl *field; /* or */
            const FunctionDecl *function;
        } member_pointer;
        struct {
            const Type *type;
            Expr *object;          /* whose dynamic type is wanted instead, or NULL */
            const char *code_name; /* mangled, if the type points to a function or a block */
        } type_info;
        struct {
            Expr *source, *index; /* opaque values; the index has no source */
            Expr *element;        /* made from those two */
        } array_copy;
        struct {
            VarDecl *decl;
            bool is_captured; /* it belongs to code outside the block that names it */
        } variable;
        struct {
            FunctionDecl *function;
            Expr *
                named_through; /* for a static member, an object that is evaluated first; or NULL */
            uint64_t late_attributes; /* its flags that only declarations after this point add */
        };
        struct {
            UnaryOp op;
            Expr *operand;
        } unary;
        struct {
            BinaryOp op; /* BINARY_ADD for += */
            Expr *left, *right;
            /* EXPR_COMPOUND_ASSIGN: what the left value is converted to, and the result before it
             * is converted back. */
            const Type *computation_left, *computation_result;
            bool is_left_first; /* a trivial operator= that is called by name */
            bool is_modular;    /* a left shift that cannot overflow, as from C++20 */
        } binary;
        struct {
            Expr *condition, *then, *otherwise;
            Expr *shared; /* for `a ?: b`, the EXPR_OPAQUE that stands for `a`; bind it first */
        } conditional;
        struct {
            CastKind kind;
            Expr *operand;
            bool is_explicit;
            bool is_bridged;
            bool may_be_null; /* CAST_TO_DERIVED */
            uint64_t offset;  /* of the base, in bytes */
        } cast;
        struct {
            Expr *callee;
            ExprVec args;
            bool is_builtin;       /* an operator new or delete that the optimiser may elide */
            bool is_virtual;       /* the function is found in the vtable of the first argument */
            bool is_noexcept;      /* by the type of a callee that is a pointer */
            bool is_right_to_left; /* an overloaded assignment */
        } call;
        struct {
            Expr *base;
            FieldDecl *field; /* a step through an anonymous member is a node of its own */
            bool is_arrow;
            const VarDecl *captured; /* what the source names, if the field is a lambda's capture */
        } member;
        struct {
            Expr *base, *index;  /* the base is a pointer or a vector */
            bool is_index_first; /* written 1[p] */
        } subscript;
        struct {
            Expr *base;
            const unsigned *indices;
            size_t count;
            bool is_arrow;
        } swizzle;
        InitList init_list;
        struct {
            Expr *init;
            bool is_file_scope;
            bool is_made_strong; /* by the edition, so that clang lets jumps pass it */
        } compound_literal;
        Stmt *statement; /* a STMT_COMPOUND */
        struct {
            const Type *type;
            Expr *operand; /* NULL for sizeof(type) */
            bool is_count; /* _Countof */
        } size_of;
        struct {
            const char *name;
            ExprVec args; /* in source order */
        } builtin;
        LabelDecl *label;
        BlockDecl *block;
        struct {
            Expr *operand;
            ExprVec objects; /* its EXPR_BLOCKs with captures and non-trivial compound literals */
        } cleanups;
        struct {
            Expr *source;
            bool is_unique; /* used once: evaluate the source there, not where it is bound */
        } opaque;
        struct {
            ExprVec semantics; /* evaluated in order; an EXPR_OPAQUE among them is bound there */
            int result_index;  /* or -1 */
        } pseudo;
        Message message;
        struct {
            Expr *base; /* an object pointer, or with a dot an lvalue of TYPE_OBJECT */
            IvarDecl *decl;
            bool is_arrow;
            bool is_free; /* written without `self->` */
        } ivar;
        struct {
            Expr *operand;
            bool should_copy; /* false for an `out` parameter */
        } writeback;
        struct {
            ExprVec elements;   /* one if boxed; key, value, key, value in a dictionary */
            MethodDecl *method; /* NULL for a constant, such as a boxed string literal */
            bool is_boolean;    /* a boxed BOOL */
        } literal;
        const char *selector;
        ProtocolDecl *protocol;
        Version available;
        const char *unsupported;
    };
};

/* Making expressions. The results are rvalues, but for expr_variable. */
Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, SourceLoc loc);
Expr *expr_integer(Arena *arena, const Type *type, uint64_t value, SourceLoc loc);
Expr *expr_variable(Arena *arena, VarDecl *variable, SourceLoc loc);
Expr *expr_cast(Arena *arena, CastKind kind, const Type *type, Expr *operand);

/* A boxed value or a collection that is laid out at compile time. */
bool expr_is_constant_literal(const Expr *expr);
/* Whether the initialiser of a reference makes a temporary for it. */
bool expr_binds_temporary(const Expr *init);
bool expr_is_cast(const Expr *expr, CastKind kind);
const Expr *expr_skip_casts(const Expr *expr);
const Expr *expr_skip_implicit_casts(const Expr *expr);
/* The function that a call names, or NULL if the call is indirect. */
FunctionDecl *expr_direct_callee(const Expr *call);

const char *expr_kind_name(ExprKind kind);
const char *cast_kind_name(CastKind kind);

/* The variable that the lvalue names by way of a lambda's capture, or NULL. */
static inline const VarDecl *expr_captured_variable(const Expr *expr) {
    if (expr->kind == EXPR_UNARY && expr->unary.op == UNARY_DEREF &&
        expr->unary.operand->type->reference && expr_is_cast(expr->unary.operand, CAST_LOAD))
        expr = expr->unary.operand->cast.operand;
    return expr->kind == EXPR_MEMBER ? expr->member.captured : NULL;
}

#endif

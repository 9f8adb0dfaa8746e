/* Statements and expressions. They are imported in source order, since that is the order in which
 * blocks capture variables. What cannot be imported exactly becomes an unsupported node. */
#ifndef FRONTEND_CODE_CODE_H
#define FRONTEND_CODE_CODE_H

#include "frontend/libclang/importer.h"

/* A local variable in scope, and whether the returns met so far let it live in the return slot. */
typedef struct {
    VarDecl *variable;
    bool is_returned, is_passed_over;
} ScopedVariable;

/* Stands in for the operands that a pseudo-object expression has already evaluated. */
typedef struct {
    CXCursor cursor;
    Expr *value;
} Binding;

typedef struct Closure Closure;

/* The state of one function, method, block or file-scope initialiser. */
struct Body {
    Body *outer;
    CodeOwner owner;
    CXCursor definition;
    Closure *closure; /* in the call operator of a lambda */
    const Type *result;
    SourceLoc statement; /* where the latest one begins */
    VEC(ScopedVariable) variables;
    size_t scope_start;  /* where the innermost scope begins in `variables` */
    VarVec initializing; /* the variables whose initialisers are being imported */
    StmtVec returns;
    Stmt *innermost_switch;
    Map labels;
    ExprVec cleanup_objects; /* for the next EXPR_CLEANUPS */
    unsigned added_scopes;   /* the `if`s around here that cxx/edit.c has made */
    Expr *filled_list;       /* while the default for one of its members is imported */
    unsigned block_count;
    bool is_instance;            /* of a template */
    bool keeps_discarded_values; /* in temporaries; see cxx_import_range_for */
    bool is_shared; /* in an instance or an inline function of C++, whose names all units must agree
                       on */
    bool declares_types; /* so a name may not mean what it does at file scope */
    bool needs_cleanups; /* the full expression has one that clang 22 does not know of */
    VEC(Binding) bindings;
    CursorVec constructions; /* those whose arguments are being imported */
};

/* body.c */
void body_enter(Importer *im, Body *body);
void body_leave(Importer *im);
/* Imports the compound statement of a function, method or block. */
Stmt *import_body(Importer *im, Body *body, const VarVec *params, CXCursor definition);
/* Returns what to pass to body_close_scope. */
size_t body_open_scope(Importer *im);
void body_close_scope(Importer *im, size_t outer_start);
void body_declare(Importer *im, VarDecl *variable);
bool body_scope_declares(const Importer *im, const VarDecl *variable);
void body_note_return(Importer *im, Stmt *stmt);
LabelDecl *import_label(Importer *im, CXCursor label);
/* The method that the current code is written in, through any blocks; or NULL. */
MethodDecl *enclosing_method(const Importer *im);

/* blocks.c */
Expr *import_block(Importer *im, CXCursor literal);
/* A constant needs no capture until its address is taken. */
void capture_if_constant(Importer *im, Expr *object);
/* Names a variable, and captures it in each block between here and its declaration. */
Expr *reference_variable(Importer *im, VarDecl *variable, SourceLoc loc);
void note_noescape_argument(Expr *argument);
void mark_escaping_variables(Importer *im);

/* Whether it is a pointer to a type whose size the tree lacks. */
static inline bool has_unknown_stride(const Type *type) {
    return type->kind == TYPE_POINTER && type_base_element(type->pointee)->kind == TYPE_UNSUPPORTED;
}

/* stmt.c */
Stmt *import_stmt(Importer *im, CXCursor cursor);
Stmt *import_scoped(Importer *im, CXCursor cursor);
Stmt *import_switch(Importer *im, CXCursor cursor, const CursorVec *children);
Stmt *import_if(Importer *im, CXCursor cursor, const CursorVec *children);
/* The body of a function, which shares the scope of the parameters. */
Stmt *import_outermost_compound(Importer *im, CXCursor compound);
/* The body of a statement expression, whose last statement gives the value. */
Stmt *import_value_compound(Importer *im, CXCursor compound);

/* assembly.c. Returns NULL, or what to call the statement when refusing it. */
const char *import_assembly(Importer *im, CXCursor cursor, Assembly *assembly);

/* casts.c */
/* The cast of an rvalue to another type. */
Expr *convert_value(Importer *im, Expr *operand, CXCursor operand_cursor, const Type *type,
                    bool is_explicit);
Expr *load_if_lvalue(Importer *im, Expr *expr);
CastKind pointer_cast_kind(const Type *from, const Type *to);
Expr *refuse_conversion(Importer *im, const Expr *operand, const Type *type, const char *what);

/* conversions.c. libclang shows that an implicit node exists and what type it has. Which node it
 * is follows from that, and from what is done with the expression. */
typedef enum {
    USE_OPERAND = 0,
    USE_FULL = 1 << 0,             /* a full expression */
    USE_PRODUCED = 1 << 1,         /* returned or consumed, so under ARC handed over at +1 */
    USE_STATEMENT_RESULT = 1 << 2, /* the value of a statement expression */
    USE_BRIDGED = 1 << 3,          /* the operand of a bridged cast */
    USE_LVALUE = 1 << 4,           /* a full expression that is not loaded */
    USE_OUT_ARGUMENT = 1 << 5,     /* passed to an `out` parameter */
    USE_COMPARED = 1 << 6,         /* an operand of == or its kin */
    USE_DISCARDED = 1 << 7,        /* a full expression whose value is not wanted */
    USE_BOUND = 1 << 8,            /* a reference is bound to it, so the result is an lvalue */
    USE_OBJECT = 1 << 9,           /* the object, or the pointer to it, whose member is named */
    USE_PERHAPS_FULL = 1 << 10,    /* a full expression only if its wrappers say so */
    USE_IGNORED = 1 << 11, /* an operand whose value is not wanted, as on the left of a comma */
} Use;

Expr *import_expr(Importer *im, CXCursor cursor, unsigned use);
Expr *import_without_conversions(Importer *im, CXCursor cursor);
Expr *wrap_in_cleanups(Importer *im, Expr *operand);

/* The conversions of an initialiser, where libclang shows none. */
Expr *convert_implicitly(Importer *im, Expr *value, CXCursor cursor, const Type *type);

/* expr.c */
/* One node, which is not an implicit one. */
Expr *import_node(Importer *im, CXCursor cursor);
/* An rvalue of the cursor's type and location. */
Expr *node_new(Importer *im, ExprKind kind, CXCursor cursor);
Expr *node_unsupported(Importer *im, CXCursor cursor, const char *what);
/* NULL if the tree has none. */
VarDecl *find_variable(Importer *im, CXCursor declaration);
Expr *member_of(Importer *im, Expr *base, FieldDecl *field, SourceLoc loc);
/* An argument that no parameter gives a type to. */
Expr *import_extra_argument(Importer *im, CXCursor cursor);
/* Gives each @encode its text. All types must be complete. */
void spell_encodings(Importer *im);

/* operators.c */
Expr *import_unary(Importer *im, CXCursor cursor);
Expr *import_binary(Importer *im, CXCursor cursor);
Expr *import_conditional(Importer *im, CXCursor cursor, const CursorVec *operands);

/* literals.c */
Expr *import_integer(Importer *im, CXCursor cursor);
Expr *import_floating(Importer *im, CXCursor literal);
Expr *import_string(Importer *im, CXCursor literal);

/* extensions.c */
Expr *import_unexposed(Importer *im, CXCursor cursor);
Expr *import_size_query(Importer *im, CXCursor cursor);
Expr *import_generic_selection(Importer *im, CXCursor cursor);
bool is_swizzle(Importer *im, CXCursor cursor, CXCursor base);

/* initializers.c */
Expr *import_init_list(Importer *im, CXCursor cursor);
/* What a list gives a part that it leaves out. */
Expr *omitted_value(Importer *im, const Type *type, SourceLoc loc);
/* Whether clang made the list, to pass a value as a transparent union. */
bool is_transparent_argument(Importer *im, CXCursor list);

/* messages.c */
Expr *import_message(Importer *im, CXCursor cursor);
Expr *import_object_literal(Importer *im, CXCursor cursor);
/* Takes its method away, if the flags make it a constant (constant_literals.c). */
void make_literal_constant(Importer *im, Expr *literal);
Expr *import_selector(Importer *im, CXCursor cursor);
Expr *import_availability(Importer *im, CXCursor cursor);

/* pseudo_object.c */
/* Whether the cursor is, perhaps in parentheses, a property reference or an object subscript. */
bool is_pseudo_object(Importer *im, CXCursor cursor);
/* The same, for the target of an assignment or a step. */
bool is_set_by_message(Importer *im, CXCursor cursor);
/* The canonical type of the cursor that the node came from, which a pseudo-object's hides. */
CXType node_clang_type(const Importer *im, const Expr *node, CXCursor cursor);
/* Imports an operand as an opaque value, which stands for it until `bindings` is cut back. */
Expr *bind_opaque(Importer *im, CXCursor operand);
Expr *import_pseudo_read(Importer *im, CXCursor reference);
Expr *import_pseudo_assignment(Importer *im, CXCursor reference, CXCursor value, bool is_compound);
Expr *import_pseudo_step(Importer *im, CXCursor reference, bool is_postfix);

#endif

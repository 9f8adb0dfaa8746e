/* C++ classes, their functions and their expressions. What cannot be derived with certainty becomes
 * an unsupported type, attribute or node. */
#ifndef FRONTEND_CXX_CLASSES_H
#define FRONTEND_CXX_CLASSES_H

#include "frontend/code/code.h"
#include "frontend/cxx/cxx.h"
#include "frontend/libclang/scope.h"

/* --- classes.c --- */

typedef enum {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGN,
    SPECIAL_MOVE_ASSIGN,
    SPECIAL_DESTRUCTOR,
    SPECIAL_NONE,
} SpecialMember;

/* Names the record. Returns false if the tree cannot have it, as when it has a virtual base. */
bool cxx_begin_class(Importer *im, RecordDecl *record, CXCursor declaration);
/* These come before and after its fields. */
void cxx_add_bases(Importer *im, RecordDecl *record);
void cxx_finish_class(Importer *im, RecordDecl *record);

/* A null cursor if it is incomplete. */
CXCursor cxx_definition_of(const Importer *im, const RecordDecl *record);
/* The namespace, class or code that declares it, through any `extern "C"`. */
CXCursor cxx_enclosing_scope(CXCursor declaration);
bool cxx_is_closure(CXCursor record);
CursorVec cxx_fields(Importer *im, CXCursor record);
CursorVec cxx_methods(Importer *im, CXCursor record);
/* Those of that name in the class, or else in the first of its bases that has any. */
CursorVec cxx_find_methods(Importer *im, const Type *type, const char *name);
/* Its children. An instantiation has none, so those of its pattern. */
CursorVec cxx_written_members(Importer *im, CXCursor record);
bool cxx_has_scalar_without_default(Importer *im, CXCursor record);
SpecialMember cxx_special_kind(CXCursor function);
bool cxx_is_user_provided(CXCursor function);
/* A template, or a constructor that is inherited. */
bool cxx_has_hidden_constructor(Importer *im, const RecordDecl *record);
bool cxx_is_written(CXCursor member);
/* The one that overload resolution would choose; a null cursor if that is not plain to see. */
CXCursor cxx_find_special(Importer *im, const RecordDecl *record, SpecialMember kind);
/* For an object of the type, or for each element of it. */
bool cxx_is_trivial(Importer *im, const Type *type, SpecialMember kind);
/* As the standard defines it. Any type that is no class is. */
bool cxx_is_trivially_copyable(Importer *im, const Type *type);
bool cxx_is_trivial_member(Importer *im, CXCursor function);
/* The initialiser in the field's declaration, or a null cursor. */
CXCursor cxx_default_initializer(Importer *im, const FieldDecl *field);
bool cxx_is_or_derives_from(Importer *im, const Type *type, CXCursor record);
/* A field that stands for the whole way to the base; NULL unless there is exactly one. */
FieldDecl *cxx_find_base(Importer *im, const Type *derived, const Type *base);

/* --- names.c --- */

void cxx_name_class(Importer *im, RecordDecl *record, CXCursor declaration);

/* --- functions.c --- */

Linkage function_linkage(CXCursor function);
/* Adds what C++ says of the function. `definition` is a null cursor if it has none. */
void cxx_describe_function(Importer *im, FunctionDecl *function, CXCursor declaration,
                           CXCursor definition);
/* Adds the definitions that stand nowhere at file scope: members and instantiations. */
void cxx_list_remaining(Importer *im);

/* --- mangle.c --- */

/* NULL if it is local, or otherwise beyond us. */
const char *cxx_mangle_type(Importer *im, CXType type);
void cxx_mangle_class(Importer *im, ClassInfo *info, CXCursor record);
/* For the declaration's mangled name. Returns false if it does not show what stands where. */
bool cxx_find_unnumbered(Importer *im, CXCursor declaration, const char *name, Unnumbered *found);

/* --- virtual.c --- */

/* For a dynamic class whose bases are complete. */
void cxx_lay_out_vtables(Importer *im, RecordDecl *record);
/* Has ClassInfo.vtables imported, with the functions in them. */
void cxx_need_vtables(Importer *im, RecordDecl *record);
void cxx_describe_virtual(Importer *im, FunctionDecl *function, CXCursor declaration);
bool cxx_is_key_function(Importer *im, const FunctionDecl *function, CXCursor declaration);
/* The function that clang calls directly for a virtual one, or a null cursor. The object becomes
 * that function's. */
CXCursor cxx_devirtualize(Importer *im, CXCursor method, Expr **object);

/* --- edit.c --- */

/* Text to insert, in place of so many bytes. */
typedef struct {
    CXFile file;
    unsigned offset;
    const char *text;
    unsigned removed;
} Edit;

typedef VEC(Edit) Edits;

/* The edits are to the files as they were last parsed. The caller disposes of the unit. */
CXTranslationUnit cxx_parse_edited(Importer *im, Edits edits);
/* Parses again, if need be, so that what libclang hides has cursors. It comes before the scan. */
void cxx_reveal(Importer *im);
/* Whether it is the condition of an `if` that holds the first statement of the one after it. */
bool cxx_marks_moved_header(Importer *im, CXCursor condition);
/* The lambda, if the object of this conversion to a block was only that; else a null cursor. */
CXCursor cxx_lambda_in_place(Importer *im, CXCursor object);
/* A block literal, or a lambda that clang turns into one where it stands. */
bool cxx_is_block(Importer *im, CXCursor cursor);

/* --- noexcept.c --- */

void cxx_probe_exception_specifications(Importer *im, Edits *edits);
void cxx_read_exception_specification(Importer *im, FunctionDecl *function, CXCursor chief);

/* --- templates.c --- */

typedef enum {
    INSTANTIATION_NONE,
    INSTANTIATION_IMPLICIT,
    INSTANTIATION_EXPLICIT,
    INSTANTIATION_EXTERN,
} Instantiation;

/* A specialisation's argument as a literal; NULL unless it is of one of the usual integer types. */
const char *cxx_integer_argument(Importer *im, CXCursor record, unsigned index);
void cxx_index_functions(Importer *im, const Scan *scan);
/* Those of any namespace, with the instances but without the templates. */
CursorVec cxx_functions_named(Importer *im, const char *name);
/* With the instances of its member templates. */
CursorVec cxx_methods_and_instances(Importer *im, CXCursor record);
Instantiation cxx_instantiation_of_class(Importer *im, CXCursor record);
/* Of a function or variable that is an instance. */
Instantiation cxx_instantiation_of(Importer *im, CXCursor declaration);
bool cxx_is_instantiated_explicitly(Importer *im, CXCursor declaration);
/* Whether the class is instantiated explicitly, and has static variables. */
bool cxx_instantiates_variables(Importer *im, CXCursor record);
void cxx_probe_instantiations(Importer *im, Edits *edits);
/* What the declaration names if it is a probe; else a null cursor. */
CXCursor cxx_probed_instance(Importer *im, CXCursor declaration);
/* Returns where the main file has an explicit instantiation that no probe shows, or NO_LOC. */
SourceLoc cxx_note_probes(Importer *im, const CursorVec *declarations);

/* --- members.c --- */

/* The body of a member function, with a constructor's initialisers. Parameters are in scope. */
Stmt *cxx_import_member_body(Importer *im, FunctionDecl *function, CXCursor definition);
/* What `T object;` does, or NULL for nothing. */
Expr *cxx_default_construction(Importer *im, const Type *type, SourceLoc loc);
void cxx_construct_ivars(Importer *im, const ClassDecl *interface);
/* Sets VarDecl.copy, if it is of a class that needs it. */
void cxx_prepare_copy(Importer *im, VarDecl *variable, bool moves);
/* The value for a new object, copied from an lvalue or moved from an xvalue. */
Expr *cxx_copy(Importer *im, Expr *source, const Type *type);

/* --- lists.c --- */

/* Whether braces for the type go to a constructor. It must be complete. */
bool cxx_is_constructed(const Type *type);
/* What a trivial constructor leaves of a value-initialised object. */
Expr *cxx_constructed_zero(Importer *im, const Type *type, SourceLoc loc);
Expr *cxx_import_default(Importer *im, CXCursor written, const FieldDecl *field);
/* What `T{}` does, for such a type. */
Expr *cxx_value_initialization(Importer *im, const Type *type, SourceLoc loc);
/* `value` is the item as it was written, or NULL if it is only the first of several in braces. */
Expr *cxx_construct_item(Importer *im, Expr *value, CXCursor cursor, const Type *type);
Expr *cxx_bind_item(Importer *im, Expr *value, CXCursor cursor, const Type *reference);
/* T(a, b), for an aggregate. */
Expr *cxx_import_parenthesized_list(Importer *im, CXCursor cursor);
/* For a member that a list leaves out; NULL if its declaration has no initialiser. */
Expr *cxx_default_member(Importer *im, Expr *list, const FieldDecl *field);
/* `this`, in such an initialiser. */
Expr *cxx_filled_object(Importer *im, Expr *list);
/* The elements' type, if it is a std::initializer_list; else NULL. */
const Type *cxx_listed_type(Importer *im, const Type *type);
/* NULL unless the types are a std::initializer_list and an array. */
Expr *cxx_list_of_array(Importer *im, Expr *array, const Type *type);

/* --- accessors.c --- */

void cxx_describe_accessors(Importer *im, PropertyImpl *impl);

/* --- references.c --- */

Expr *cxx_unsupported(Importer *im, const Type *type, SourceLoc loc, const char *what);
/* The object that a reference leads to. Any other expression is returned as it is. */
Expr *cxx_referent(Importer *im, Expr *reference);
/* Gives an rvalue a place. */
Expr *cxx_materialize(Importer *im, Expr *value);
Expr *cxx_bind(Importer *im, Expr *object, const Type *reference);
/* An initialiser, an argument or a result, for something of that type. */
Expr *cxx_import_for(Importer *im, CXCursor cursor, const Type *type, unsigned use);
/* Makes what was imported as a full expression a part of the one under way. */
Expr *cxx_join_full_expression(Importer *im, Expr *value);
/* Makes the temporaries that the variable or its members are bound to last as long as it does. */
void cxx_extend_temporary(VarDecl *variable);
/* An object, or a pointer to one, as an lvalue of its base. */
Expr *cxx_base_object(Importer *im, Expr *object, const Type *base);
/* NULL unless the pointers are to a class and its base. */
Expr *cxx_convert_pointer(Importer *im, Expr *pointer, const Type *type, bool may_be_null);
Expr *cxx_import_dynamic_cast(Importer *im, CXCursor cursor);
Expr *cxx_import_typeid(Importer *im, CXCursor cursor);
/* &C::m, given the name. */
Expr *cxx_import_member_pointer(Importer *im, CXCursor cursor, CXCursor member);
/* The two sides of `.*` or `->*`, of which the first becomes an lvalue. */
Expr *cxx_import_member_at(Importer *im, CXCursor cursor);
/* NULL if the cast is one of a scalar value, as in C. */
Expr *cxx_cast(Importer *im, CXCursor cursor, Expr *operand);

/* --- calls.c --- */

Expr *cxx_this(Importer *im, SourceLoc loc);
/* NULL outside the members of a class. */
const Type *cxx_this_type(Importer *im);
/* A call that lacks only its arguments. */
Expr *cxx_call_of(Importer *im, FunctionDecl *function, SourceLoc loc);
/* NULL if C has such a call. */
Expr *cxx_import_call(Importer *im, CXCursor cursor);
/* `declaration` is the callee's, or a null cursor; it has the default arguments. */
Expr *cxx_import_argument(Importer *im, CXCursor argument, CXCursor declaration, unsigned index,
                          ParamType param);
/* `first` is the argument of a copy or a move; NULL for default construction. */
Expr *cxx_construct(Importer *im, const Type *type, CXCursor constructor, Expr *first,
                    SourceLoc loc);
/* Follows a result that is a reference. */
Expr *cxx_finish_call(Importer *im, Expr *call);
/* Whether an unexposed expression without operands is `T()`. */
bool cxx_is_scalar_value(Importer *im, CXCursor cursor);

/* --- lambda.c --- */

/* Whether the operand is an element of a pack that is folded from the right, in code that captures.
 * Clang instantiates, and so captures, the last element first. */
bool cxx_is_right_fold(Importer *im, CXCursor left);
Expr *cxx_import_lambda(Importer *im, CXCursor cursor);
/* The field that stands for a local variable here; NULL if no lambda lies in between. */
Expr *cxx_captured_variable(Importer *im, VarDecl *variable, SourceLoc loc);
Expr *cxx_captured_this(Importer *im, Closure *closure, SourceLoc loc);
/* Has MemberInfo.invoked set, if this is the function that a lambda converts to. */
void cxx_describe_invoker(Importer *im, FunctionDecl *function);
/* The block that a closure converts to. `closure` is the object to copy into it. */
Expr *cxx_block_of_closure(Importer *im, const Type *type, Expr *closure);

/* --- bindings.c --- */

bool cxx_is_decomposition(Importer *im, CXCursor declaration);
/* Adds its variables to the STMT_DECL. */
void cxx_import_decomposition(Importer *im, CXCursor declaration, Stmt *stmt);
/* What the name stands for; NULL unless it is that of a structured binding, or the variable of an
 * anonymous union. */
Expr *cxx_bound_part(Importer *im, CXCursor name, SourceLoc loc);

/* The nameless variable whose members a local anonymous union declares. */
VarDecl *cxx_declare_anonymous_union(Importer *im, CXCursor record, CXCursor statement);

/* --- conditions.c --- */

Stmt *cxx_unsupported_stmt(Importer *im, CXCursor cursor, const char *what);
/* Outside blocks, but also within lambdas. */
bool cxx_contains_label(Importer *im, CXCursor cursor);
/* Of one variable, or of a structured binding. */
Stmt *cxx_import_declaration(Importer *im, CXCursor declaration);
/* The index of the one that ends the first statement in the parentheses; 0 if there is none. */
size_t cxx_first_semicolon(const TokenVec *header);
Stmt *cxx_import_if(Importer *im, CXCursor cursor, CursorVec children);
/* NULL if C has such a loop. */
Stmt *cxx_import_while(Importer *im, CXCursor cursor, CursorVec children);
Stmt *cxx_import_switch(Importer *im, CXCursor cursor, CursorVec children);

/* --- statements.c --- */

/* `init` is its first statement, or NULL. */
Stmt *cxx_import_range_for(Importer *im, CXCursor cursor, const CursorVec *children, Stmt *init);
/* A compound statement that holds only the `try`. */
Stmt *cxx_import_function_try(Importer *im, CXCursor cursor);

/* NULL if C has such a statement. */
Stmt *cxx_import_statement(Importer *im, CXCursor cursor, const CursorVec *children);

/* --- allocation.c --- */

Expr *cxx_import_new(Importer *im, CXCursor cursor);
Expr *cxx_import_delete(Importer *im, CXCursor cursor);
/* For one that is no member. */
void cxx_describe_allocation_function(Importer *im, FunctionDecl *function);
/* The operator that frees an object of the type; NULL if it is not plain to see. */
const FunctionDecl *cxx_find_deallocator(Importer *im, const Type *type);
/* What a call of __builtin_operator_new or __builtin_operator_delete calls, or NULL. */
FunctionDecl *cxx_builtin_operator(Importer *im, CXCursor call, const char *builtin);

#endif

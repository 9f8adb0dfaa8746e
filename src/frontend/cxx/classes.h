/* C++ classes, their functions and their expressions. What cannot be derived with certainty becomes
 * an unsupported type, attribute or node. */
#ifndef FRONTEND_CXX_CLASSES_H
#define FRONTEND_CXX_CLASSES_H

#include "frontend/code/code.h"
#include "frontend/cxx/cxx.h"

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

/* Names the record. Returns false if the tree cannot have it, as when it has a vtable. */
bool cxx_begin_class(Importer *im, RecordDecl *record, CXCursor declaration);
/* These come before and after its fields. */
void cxx_add_bases(Importer *im, RecordDecl *record);
void cxx_finish_class(Importer *im, RecordDecl *record);

CursorVec cxx_methods(Importer *im, CXCursor record);
/* Its children. An instantiation has none, so those of its pattern. */
CursorVec cxx_written_members(Importer *im, CXCursor record);
SpecialMember cxx_special_kind(CXCursor function);
bool cxx_is_user_provided(CXCursor function);
bool cxx_is_written(CXCursor member);
/* The one that overload resolution would choose; a null cursor if that is not plain to see. */
CXCursor cxx_find_special(Importer *im, const RecordDecl *record, SpecialMember kind);
/* For an object of the type, or for each element of it. */
bool cxx_is_trivial(Importer *im, const Type *type, SpecialMember kind);
bool cxx_is_trivial_member(Importer *im, CXCursor function);
/* The initialiser in the field's declaration, or a null cursor. */
CXCursor cxx_default_initializer(Importer *im, const FieldDecl *field);
/* A field that stands for the whole way to the base; NULL unless there is exactly one. */
FieldDecl *cxx_find_base(Importer *im, const Type *derived, const Type *base);

/* --- functions.c --- */

bool cxx_is_instance(CXCursor function);
Linkage function_linkage(CXCursor function);
/* Adds what C++ says of the function. `definition` is a null cursor if it has none. */
void cxx_describe_function(Importer *im, FunctionDecl *function, CXCursor declaration,
                           CXCursor definition);
/* Adds the definitions that stand nowhere at file scope: members and instantiations. */
void cxx_list_functions(Importer *im);

/* --- templates.c --- */

typedef enum { INSTANTIATION_IMPLICIT, INSTANTIATION_EXPLICIT, INSTANTIATION_EXTERN } Instantiation;

/* Of a function that is an instance. It may be called extern when it is not. */
Instantiation cxx_instantiation_of(Importer *im, CXCursor function);
bool cxx_is_explicit_instance(Importer *im, CXCursor record);
/* Whether it is one, and has static variables or nested classes. */
bool cxx_instantiates_more_than_methods(Importer *im, CXCursor record);
/* Parses again, if need be, so that the explicit instantiations of functions have cursors. */
void cxx_show_instantiations(Importer *im);
/* The functions that a declaration at file scope instantiates explicitly. */
CursorVec cxx_explicit_instances(Importer *im, CXCursor declaration);
/* Where the main file has such an instantiation that we cannot see into, or NO_LOC. */
SourceLoc cxx_find_hidden_instantiation(Importer *im);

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

/* --- references.c --- */

Expr *cxx_unsupported(Importer *im, const Type *type, SourceLoc loc, const char *what);
/* The object that a reference leads to. Any other expression is returned as it is. */
Expr *cxx_referent(Importer *im, Expr *reference);
/* Gives an rvalue a place. */
Expr *cxx_materialize(Importer *im, Expr *value);
Expr *cxx_bind(Importer *im, Expr *object, const Type *reference);
/* An initialiser, an argument or a result, for something of that type. */
Expr *cxx_import_for(Importer *im, CXCursor cursor, const Type *type, unsigned use);
/* Makes the temporary that the reference is bound to, if there is one, last as long as it does. */
void cxx_extend_temporary(VarDecl *reference);
/* An object, or a pointer to one, as an lvalue of its base. */
Expr *cxx_base_object(Importer *im, Expr *object, const Type *base);
/* NULL unless the pointers are to a class and its base. */
Expr *cxx_convert_pointer(Importer *im, Expr *pointer, const Type *type, bool may_be_null);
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
/* Notes the value of a call that clang could fold, and follows a result that is a reference. */
Expr *cxx_finish_call(Importer *im, CXCursor cursor, Expr *call);
/* Whether an unexposed expression without operands is `T()`. */
bool cxx_is_scalar_value(Importer *im, CXCursor cursor);

/* --- lambda.c --- */

Expr *cxx_import_lambda(Importer *im, CXCursor cursor);
/* The field that stands for a local variable here; NULL if no lambda lies in between. */
Expr *cxx_captured_variable(Importer *im, VarDecl *variable, SourceLoc loc);
Expr *cxx_captured_this(Importer *im, Closure *closure, SourceLoc loc);
/* The call operator, if this is the function that a lambda converts to; else NULL. */
const FunctionDecl *cxx_invoked_operator(Importer *im, CXCursor function);
void cxx_find_closure_name(Importer *im, FunctionDecl *function, CXCursor declaration);

/* --- statements.c --- */

/* NULL if C has such a statement. */
Stmt *cxx_import_statement(Importer *im, CXCursor cursor, const CursorVec *children);

/* --- allocation.c --- */

Expr *cxx_import_new(Importer *im, CXCursor cursor);
Expr *cxx_import_delete(Importer *im, CXCursor cursor);

#endif

/* libclang's types, records and enums to the tree's. Nothing here fails: what the tree cannot
 * express becomes a TYPE_UNSUPPORTED. */
#ifndef FRONTEND_DECL_TYPES_H
#define FRONTEND_DECL_TYPES_H

#include "frontend/libclang/importer.h"

const Type *import_type(Importer *im, CXType type);
/* `written` supplies the sugar and `canonical` all else: libclang drops qualifiers from a written
 * type that has parentheses in it. */
const Type *import_written_type(Importer *im, CXType written, CXType canonical);
const Type *import_function_type(Importer *im, CXType written, CXType canonical);

/* Any type with the __ptrauth qualifier is unsupported, but for the one that an ivar of type SEL is
 * given unasked. This gives that type without the qualifier, and NULL for any other. */
const Type *import_signed_selector(Importer *im, CXType type);

/* The type of an rvalue. libclang shows the array or function that a parameter was written as
 * wherever the parameter's type flows; this gives the pointer. */
const Type *import_value_type(Importer *im, CXCursor expr);

/* Imports the bounds of the variable-length arrays that a declarator or a type name spells out.
 * `operands` are the expressions among its cursor's children. */
void import_variable_bounds(Importer *im, const Type *type, CursorVec operands);

RecordDecl *import_record(Importer *im, CXCursor declaration);
EnumDecl *import_enum(Importer *im, CXCursor declaration);
FieldDecl *import_field(Importer *im, CXCursor declaration);
/* Imports, ahead of the queue, the fields of the record that a value of this type is made of. */
void complete_type(Importer *im, const Type *type);

#endif

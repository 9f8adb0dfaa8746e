/* Conveniences over libclang's cursors. Strings and arrays are copied into the given arena. */
#ifndef FRONTEND_LIBCLANG_CURSOR_H
#define FRONTEND_LIBCLANG_CURSOR_H

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <clang-c/Index.h>
#include <stdint.h>

typedef VEC(CXCursor) CursorVec;

/* Copies the string and disposes of it. */
const char *string_take(Arena *arena, CXString string);

const char *cursor_name(Arena *arena, CXCursor cursor);
CursorVec cursor_children(Arena *arena, CXCursor cursor);
/* Only the children that are expressions. */
CursorVec cursor_operands(Arena *arena, CXCursor cursor);
/* A null cursor if there is none. */
CXCursor cursor_child_of_kind(CXCursor cursor, enum CXCursorKind kind);
/* A function's compound statement, or the `try` that C++ allows in its place; or a null cursor. */
CXCursor cursor_body(CXCursor function);
CXType cursor_canonical_type(CXCursor cursor);
/* Where the cursor is, or where the macro that made it is used, in bytes into that file. */
unsigned cursor_offset(CXCursor cursor);

static inline bool cursor_is_method(CXCursor cursor) {
    return cursor.kind == CXCursor_ObjCInstanceMethodDecl ||
           cursor.kind == CXCursor_ObjCClassMethodDecl;
}

static inline bool cursor_is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

static inline bool cursor_is_record(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_ClassDecl;
}

static inline bool cursor_is_implementation(CXCursor cursor) {
    return cursor.kind == CXCursor_ObjCImplementationDecl ||
           cursor.kind == CXCursor_ObjCCategoryImplDecl;
}

/* False if either has no place in the source, which libclang would crash on. */
static inline bool cursor_comes_before(CXCursor a, CXCursor b) {
    CXSourceLocation first = clang_getCursorLocation(a), second = clang_getCursorLocation(b);
    return !clang_equalLocations(first, clang_getNullLocation()) &&
           !clang_equalLocations(second, clang_getNullLocation()) &&
           clang_isBeforeInTranslationUnit(first, second);
}

/* In C++ that includes a symbol whose type has no name. */
static inline bool cursor_is_internal(CXCursor declaration) {
    enum CXLinkageKind linkage = clang_getCursorLinkage(declaration);
    return linkage == CXLinkage_Internal || linkage == CXLinkage_UniqueExternal;
}

/* Whether a function or variable is instantiated from a template. */
bool cursor_is_instance(CXCursor function);

/* A declaration as clang prints it, with macros expanded and without body or initialiser. */
const char *cursor_print(Arena *arena, CXCursor declaration);

/* The value of an integer constant, whatever side effects the expression has. */
bool cursor_integer_value(CXCursor expr, uint64_t *value);

/* Whether two cursors stand for one statement or expression. Unlike clang_equalCursors, it does
 * not matter by which way each was reached. */
bool cursor_same_node(CXCursor a, CXCursor b);

/* A map from declarations to pointers. A zeroed one is empty; a missing key reads as NULL. */
typedef struct {
    Map buckets;
} CursorMap;

void *cursor_map_get(const CursorMap *map, CXCursor declaration);
void cursor_map_put(Arena *arena, CursorMap *map, CXCursor declaration, void *value);

#endif

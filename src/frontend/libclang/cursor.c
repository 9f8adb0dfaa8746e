#include "frontend/libclang/cursor.h"

const char *string_take(Arena *arena, CXString string) {
    const char *bytes = clang_getCString(string);
    const char *copy = arena_strdup(arena, bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const char *cursor_name(Arena *arena, CXCursor cursor) {
    return string_take(arena, clang_getCursorSpelling(cursor));
}

typedef struct {
    Arena *arena;
    CursorVec found;
    bool only_expressions;
} Collection;

static enum CXChildVisitResult collect(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Collection *collection = data;
    if (!collection->only_expressions || clang_isExpression(child.kind))
        vec_push(collection->arena, &collection->found, child);
    return CXChildVisit_Continue;
}

CursorVec cursor_children(Arena *arena, CXCursor cursor) {
    Collection collection = {.arena = arena};
    clang_visitChildren(cursor, collect, &collection);
    return collection.found;
}

CursorVec cursor_operands(Arena *arena, CXCursor cursor) {
    Collection collection = {.arena = arena, .only_expressions = true};
    clang_visitChildren(cursor, collect, &collection);
    return collection.found;
}

typedef struct {
    enum CXCursorKind kind;
    CXCursor found;
} Search;

static enum CXChildVisitResult search_kind(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (child.kind != search->kind)
        return CXChildVisit_Continue;
    search->found = child;
    return CXChildVisit_Break;
}

CXCursor cursor_child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    Search search = {kind, clang_getNullCursor()};
    clang_visitChildren(cursor, search_kind, &search);
    return search.found;
}

CXCursor cursor_body(CXCursor function) {
    CXCursor compound = cursor_child_of_kind(function, CXCursor_CompoundStmt);
    return clang_Cursor_isNull(compound) ? cursor_child_of_kind(function, CXCursor_CXXTryStmt)
                                         : compound;
}

CXType cursor_canonical_type(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

unsigned cursor_offset(CXCursor cursor) {
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &offset);
    return offset;
}

const char *cursor_print(Arena *arena, CXCursor declaration) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    const char *text = string_take(arena, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

bool cursor_integer_value(CXCursor expr, uint64_t *value) {
    CXEvalResult result = clang_Cursor_Evaluate(expr);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_isUnsignedInt(result)
                     ? clang_EvalResult_getAsUnsigned(result)
                     : (uint64_t)clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

bool cursor_same_node(CXCursor a, CXCursor b) {
    return a.kind == b.kind && clang_hashCursor(a) == clang_hashCursor(b) &&
           clang_equalLocations(clang_getCursorLocation(a), clang_getCursorLocation(b));
}

typedef struct CursorEntry {
    CXCursor key;
    void *value;
    struct CursorEntry *next; /* with the same hash */
} CursorEntry;

void *cursor_map_get(const CursorMap *map, CXCursor declaration) {
    unsigned hash = clang_hashCursor(declaration);
    const CursorEntry *entry = map_get_bytes(&map->buckets, &hash, sizeof hash);
    while (entry && !clang_equalCursors(entry->key, declaration))
        entry = entry->next;
    return entry ? entry->value : NULL;
}

void cursor_map_put(Arena *arena, CursorMap *map, CXCursor declaration, void *value) {
    unsigned hash = clang_hashCursor(declaration);
    CursorEntry *next = map_get_bytes(&map->buckets, &hash, sizeof hash);
    map_put_bytes(arena, &map->buckets, &hash, sizeof hash,
                  ARENA_BOX(arena, CursorEntry, declaration, value, next));
}

/* It lies where its pattern is declared or defined, as an explicit specialisation does not. */
bool cursor_is_instance(CXCursor function) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(function);
    for (; !clang_Cursor_isNull(pattern); pattern = clang_getSpecializedCursorTemplate(pattern)) {
        CXSourceLocation place = clang_getCursorLocation(function);
        if (clang_equalLocations(place, clang_getCursorLocation(pattern)) ||
            clang_equalLocations(place,
                                 clang_getCursorLocation(clang_getCursorDefinition(pattern))))
            return true;
    }
    return false;
}

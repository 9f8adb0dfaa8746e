/* The indexer reports every reference to a method, with the expression that makes it. For dot
 * syntax that is a message send which no walk reaches, and which equals no cursor of ours. So all
 * reports are filed by their place, both as expanded and as spelled, and a query picks among those
 * at its place by the number of arguments and by the receiver. */
#include "frontend/libclang/indexer.h"

#include "frontend/shared_headers/lookup.h"

typedef struct MethodUse {
    CXCursor expr, method;
    struct MethodUse *next; /* at the same place */
} MethodUse;

struct IndexerResults {
    Arena *arena;
    Map uses;          /* by place_key */
    Map constructions; /* by the hash of each node that begins the first argument */
    Map ivars;         /* by ivar_key, to a CXCursor */
};

static uint64_t place_key(CXCursor cursor) {
    unsigned spelling;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &spelling);
    return (uint64_t)cursor_offset(cursor) << 32 | spelling;
}

static const char *ivar_key(Arena *arena, const char *interface, const char *name) {
    return arena_printf(arena, "%s.%s", interface, name);
}

static bool has_items_of_its_own(CXCursor node) {
    return node.kind == CXCursor_CXXFunctionalCastExpr ||
           node.kind == CXCursor_CompoundLiteralExpr || node.kind == CXCursor_CXXNewExpr;
}

static void note_construction(IndexerResults *indexed, CXCursor construction) {
    if (clang_Cursor_getNumArguments(construction) < 1)
        return;
    for (CXCursor node = clang_Cursor_getArgument(construction, 0);;) {
        unsigned key = clang_hashCursor(node);
        MethodUse *next = map_get_bytes(&indexed->constructions, &key, sizeof key);
        map_put_bytes(indexed->arena, &indexed->constructions, &key, sizeof key,
                      ARENA_BOX(indexed->arena, MethodUse, construction, node, next));
        CursorVec operands = cursor_operands(indexed->arena, node);
        if (!operands.count || has_items_of_its_own(node))
            return;
        node = operands.items[0];
    }
}

static void note_reference(CXClientData data, const CXIdxEntityRefInfo *reference) {
    IndexerResults *indexed = data;
    CXCursor expr = reference->cursor;
    CXIdxEntityKind kind = reference->referencedEntity->kind;
    if (kind == CXIdxEntity_CXXConstructor && expr.kind == CXCursor_CallExpr)
        note_construction(indexed, expr);
    if ((kind != CXIdxEntity_ObjCInstanceMethod && kind != CXIdxEntity_ObjCClassMethod) ||
        (expr.kind != CXCursor_ObjCMessageExpr && expr.kind != CXCursor_UnexposedExpr))
        return;
    uint64_t key = place_key(expr);
    MethodUse *next = map_get_bytes(&indexed->uses, &key, sizeof key);
    map_put_bytes(
        indexed->arena, &indexed->uses, &key, sizeof key,
        ARENA_BOX(indexed->arena, MethodUse, expr, reference->referencedEntity->cursor, next));
}

static void note_declaration(CXClientData data, const CXIdxDeclInfo *declaration) {
    IndexerResults *indexed = data;
    CXCursor cursor = declaration->cursor;
    if (cursor.kind != CXCursor_ObjCIvarDecl)
        return;
    Arena *arena = indexed->arena;
    const char *container = cursor_name(arena, clang_getCursorSemanticParent(cursor));
    map_put(arena, &indexed->ivars, ivar_key(arena, container, cursor_name(arena, cursor)),
            arena_copy(arena, &cursor, sizeof cursor));
}

static const IndexerResults *run_indexer(Importer *im) {
    if (im->indexed)
        return im->indexed;
    im->indexed = ARENA_BOX(im->scratch, IndexerResults, .arena = im->scratch);
    IndexerCallbacks callbacks = {.indexDeclaration = note_declaration,
                                  .indexEntityReference = note_reference};
    CXIndexAction action = clang_IndexAction_create(im->index);
    clang_indexTranslationUnit(action, im->indexed, &callbacks, sizeof callbacks,
                               CXIndexOpt_IndexFunctionLocalSymbols |
                                   CXIndexOpt_IndexImplicitTemplateInstantiations,
                               im->source);
    clang_IndexAction_dispose(action);
    return im->indexed;
}

static const MethodUse *uses_at(Importer *im, CXCursor cursor) {
    if (importer_is_shared(im, clang_getCursorLocation(cursor)))
        importer_abandon_sharing(im, "one of their functions has dot syntax or a literal");
    uint64_t key = place_key(cursor);
    return map_get_bytes(&run_indexer(im)->uses, &key, sizeof key);
}

/* Looks only through wrappers: the sends of `a[1][2]` lie at one place, and both lead to `a`. */
static bool has_receiver(Importer *im, CXCursor send, CXCursor receiver) {
    CursorVec operands = cursor_operands(im->scratch, send);
    while (operands.count && !cursor_same_node(operands.items[0], receiver)) {
        if (operands.items[0].kind != CXCursor_UnexposedExpr)
            return false;
        operands = cursor_operands(im->scratch, operands.items[0]);
        if (operands.count != 1)
            return false;
    }
    return operands.count > 0;
}

CXCursor indexer_send(Importer *im, CXCursor reference, CXCursor receiver, size_t argument_count) {
    CXSourceLocation location = clang_getCursorLocation(reference);
    CXCursor found = clang_getNullCursor();
    for (const MethodUse *use = uses_at(im, reference); use; use = use->next) {
        if (use->expr.kind != CXCursor_ObjCMessageExpr ||
            !clang_equalLocations(clang_getCursorLocation(use->expr), location) ||
            selector_argument_count(cursor_name(im->scratch, use->expr)) != argument_count ||
            (!clang_Cursor_isNull(receiver) && !has_receiver(im, use->expr, receiver)))
            continue;
        if (clang_Cursor_isNull(found))
            found = use->expr;
        else if (im->options->language == LANGUAGE_OBJCXX && argument_count &&
                 !cursor_same_node(found, use->expr))
            return clang_getNullCursor(); /* instantiations may share a receiver, but not a value */
    }
    return found;
}

CXCursor indexer_literal_method(Importer *im, CXCursor literal) {
    for (const MethodUse *use = uses_at(im, literal); use; use = use->next)
        if (cursor_same_node(use->expr, literal))
            return use->method;
    return clang_getNullCursor();
}

CursorVec indexer_constructions(Importer *im, CXCursor first) {
    unsigned key = clang_hashCursor(first);
    CursorVec found = {0};
    for (const MethodUse *use = map_get_bytes(&run_indexer(im)->constructions, &key, sizeof key);
         use; use = use->next)
        if (cursor_same_node(use->method, first))
            vec_push(im->scratch, &found, use->expr);
    return found;
}

CXCursor indexer_ivar(Importer *im, const ClassDecl *interface, const char *name) {
    const CXCursor *ivar =
        map_get(&run_indexer(im)->ivars, ivar_key(im->scratch, interface->name, name));
    if (!ivar && shared_decl_first(im, SPACE_CLASS, interface->name))
        importer_abandon_sharing(im, "they may declare an ivar that it synthesizes");
    return ivar ? *ivar : clang_getNullCursor();
}

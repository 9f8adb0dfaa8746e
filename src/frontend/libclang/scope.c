#include "frontend/libclang/scope.h"

#include "frontend/shared_headers/lookup.h"
#include "tree/objc.h"

#include <string.h>

struct FileScope {
    Scan scan;
    CursorMap redeclarations; /* canonical function or variable -> CursorVec */
    Map classes;              /* by name, to a CursorVec */
    Map protocols;            /* by name, to a CXCursor */
    Map macros;               /* by name, to a CursorVec; filled on first use */
    size_t named_macro_count;
};

static void note_redeclaration(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    CursorVec *all = cursor_map_get(&im->scope->redeclarations, key);
    if (!all) {
        all = ARENA_NEW(im->scratch, CursorVec);
        cursor_map_put(im->scratch, &im->scope->redeclarations, key, all);
    }
    vec_push(im->scratch, all, declaration);
}

static void note_container(Importer *im, CXCursor interface, CXCursor container) {
    const char *name = cursor_name(im->scratch, interface);
    CursorVec *all = map_get(&im->scope->classes, name);
    if (!all) {
        all = ARENA_NEW(im->scratch, CursorVec);
        map_put(im->scratch, &im->scope->classes, name, all);
    }
    vec_push(im->scratch, all, container);
}

static void note_implementation(Importer *im, CXCursor cursor) {
    const char *name = cursor_name(im->scratch, cursor);
    /* Without an @interface, clang makes one that no walk visits. */
    if (!map_get(&im->scope->classes, name) && !shared_decl_first(im, SPACE_CLASS, name))
        note_container(im, cursor, clang_getCanonicalCursor(cursor));
    note_container(im, cursor, cursor);
}

static void note_protocol(Importer *im, CXCursor cursor) {
    const char *name = cursor_name(im->scratch, cursor);
    if (!map_get(&im->scope->protocols, name))
        map_put(im->scratch, &im->scope->protocols, name,
                arena_copy(im->scratch, &cursor, sizeof cursor));
}

static void note_declaration(Importer *im, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        vec_push(im->scratch, &im->functions, cursor);
        note_redeclaration(im, cursor);
        break;
    case CXCursor_VarDecl: note_redeclaration(im, cursor); break;
    case CXCursor_ObjCInterfaceDecl: note_container(im, cursor, cursor); break;
    case CXCursor_ObjCImplementationDecl: note_implementation(im, cursor); break;
    case CXCursor_ObjCCategoryDecl:
        note_container(im, cursor_child_of_kind(cursor, CXCursor_ObjCClassRef), cursor);
        break;
    case CXCursor_ObjCProtocolDecl: note_protocol(im, cursor); break;
    default: break;
    }
}

/* With shared headers, libclang lists an @implementation after the C declarations inside it.
 * Without, it comes before them. */
static void move_before_contents(CursorVec *all) {
    CXCursor implementation = vec_last(all);
    size_t index = all->count - 1;
    for (; index && cursor_comes_before(implementation, all->items[index - 1]); index--)
        all->items[index] = all->items[index - 1];
    all->items[index] = implementation;
}

static enum CXChildVisitResult scan(CXCursor cursor, CXCursor parent, CXClientData data) {
    Importer *im = data;
    bool is_cxx = im->options->language == LANGUAGE_OBJCXX;
    Scan *found = &im->scope->scan;
    if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_Namespace)
        return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_MacroDefinition) {
        vec_push(im->scratch, &found->macros, cursor);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        vec_push(im->scratch, &found->inclusions, cursor);
    } else if (is_cxx && parent.kind == CXCursor_TranslationUnit && cursor_is_function(cursor) &&
               cursor_is_instance(cursor)) {
        vec_push(im->scratch, &found->instances, (Instance){cursor, found->declarations.count});
    } else if (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_TypedefDecl) {
        note_declaration(im, cursor);
        vec_push(im->scratch, &found->declarations, cursor);
        if ((im->shared || is_cxx) && cursor_is_implementation(cursor))
            move_before_contents(&found->declarations);
    }
    return CXChildVisit_Continue;
}

const Scan *scope_scan(Importer *im) {
    im->scope = ARENA_NEW(im->scratch, FileScope);
    clang_visitChildren(clang_getTranslationUnitCursor(im->source), scan, im);
    return &im->scope->scan;
}

static void append_cursors(Importer *im, CursorVec *all, const CursorVec *more) {
    for (size_t i = 0; more && i < more->count; i++)
        vec_push(im->scratch, all, more->items[i]);
}

CursorVec scope_redeclarations(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    CursorVec all = {0};
    if (im->shared) {
        scope_remember(im, declaration);
        const SharedDecl *each =
            shared_decl_first(im, SPACE_SYMBOL, cursor_name(im->scratch, declaration));
        for (; each; each = each->next_of_name) {
            CXCursor namesake = shared_decl_fetch(im, each);
            if (clang_equalCursors(clang_getCanonicalCursor(namesake), key))
                vec_push(im->scratch, &all, namesake);
        }
    }
    append_cursors(im, &all, cursor_map_get(&im->scope->redeclarations, key));
    /* The scan meets no member of a class. */
    if (!all.count && cursor_is_record(clang_getCursorSemanticParent(declaration))) {
        vec_push(im->scratch, &all, key);
        CXCursor definition = clang_getCursorDefinition(key);
        if (!clang_Cursor_isNull(definition) && !clang_equalCursors(definition, key))
            vec_push(im->scratch, &all, definition);
    }
    for (size_t i = 0; i < all.count; i++)
        if (clang_equalCursors(all.items[i], declaration))
            return all;
    vec_push(im->scratch, &all, declaration);
    return all;
}

CXCursor scope_function(Importer *im, const char *name) {
    for (size_t i = im->functions.count; i-- > 0;)
        if (string_equal(cursor_name(im->scratch, im->functions.items[i]), name))
            return im->functions.items[i];
    const SharedDecl *last = shared_decl_last(im, SPACE_SYMBOL, name);
    return last && last->kind == CXCursor_FunctionDecl ? shared_decl_fetch(im, last)
                                                       : clang_getNullCursor();
}

static CursorVec find_containers(Importer *im, const char *name, bool with_named_categories) {
    CursorVec all = {0};
    for (const SharedDecl *each = shared_decl_first(im, SPACE_CLASS, name); each;
         each = each->next_of_name)
        if (with_named_categories || !each->is_named_category)
            vec_push(im->scratch, &all, shared_decl_fetch(im, each));
    append_cursors(im, &all, map_get(&im->scope->classes, name));
    return all;
}

CursorVec scope_class_containers(Importer *im, const char *name) {
    return find_containers(im, name, true);
}

CursorVec scope_class_parts(Importer *im, const char *name) {
    return find_containers(im, name, false);
}

/* To lay a class out, clang loads every method of its categories and of its superclasses'. */
long long scope_class_size(Importer *im, const ClassDecl *interface, CXCursor definition) {
    const SharedDecl *shared = shared_decl_first(im, SPACE_CLASS, interface->name);
    for (const ClassDecl *each = interface; shared && each; each = each->superclass)
        if (map_get(&im->scope->classes, each->name))
            shared = NULL;
    return shared && shared->kind == CXCursor_ObjCInterfaceDecl
               ? shared->size
               : clang_Type_getSizeOf(clang_getCursorType(definition));
}

CXCursor scope_protocol(Importer *im, const char *name) {
    const SharedDecl *shared = shared_decl_first(im, SPACE_PROTOCOL, name);
    if (shared)
        return shared_decl_fetch(im, shared);
    const CXCursor *own = map_get(&im->scope->protocols, name);
    return own ? *own : clang_getNullCursor();
}

typedef struct {
    Arena *arena;
    const char *name;
    bool is_tag;
    CXCursor found;
} Lookup;

static enum CXChildVisitResult look_at(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Lookup *lookup = data;
    bool is_tag = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
    bool is_ordinary =
        cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_EnumConstantDecl;
    if ((lookup->is_tag ? is_tag : is_ordinary) &&
        string_equal(cursor_name(lookup->arena, cursor), lookup->name))
        lookup->found = cursor;
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool is_word(const char *text) {
    return *text == '_' || (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z');
}

CXCursor scope_type_name(Importer *im, const char *name, bool is_tag) {
    Lookup lookup = {im->scratch, name, is_tag, clang_getNullCursor()};
    clang_visitChildren(clang_getTranslationUnitCursor(im->source), look_at, &lookup);
    if (im->shared && clang_Cursor_isNull(lookup.found) && is_word(name))
        importer_abandon_sharing(im, "an alignment may name one of their types");
    return lookup.found;
}

void scope_remember(Importer *im, CXCursor cursor) {
    if (!im->shared)
        return;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    shared_decl_recognize(im, declaration);
    shared_decl_recognize(im, clang_getCanonicalCursor(declaration));
    shared_decl_recognize(im, clang_getCursorDefinition(declaration));
}

/* The definitions of that name outside the shared headers, or NULL. */
static const CursorVec *find_own_macros(Importer *im, const char *name) {
    FileScope *scope = im->scope;
    for (; scope->named_macro_count < scope->scan.macros.count; scope->named_macro_count++) {
        CXCursor definition = scope->scan.macros.items[scope->named_macro_count];
        const char *key = cursor_name(im->scratch, definition);
        CursorVec *all = map_get(&scope->macros, key);
        if (!all) {
            all = ARENA_NEW(im->scratch, CursorVec);
            map_put(im->scratch, &scope->macros, key, all);
        }
        vec_push(im->scratch, all, definition);
    }
    return map_get(&scope->macros, name);
}

bool scope_has_macro(Importer *im, const char *name) {
    return shared_decl_first(im, SPACE_MACRO, name) || find_own_macros(im, name);
}

typedef struct {
    CXTranslationUnit unit;
    const char *quoted_name;
    bool is_found;
} MacroSearch;

static void note_restoration(CXFile file, CXSourceLocation *stack, unsigned depth,
                             CXClientData data) {
    (void)stack, (void)depth;
    MacroSearch *search = data;
    size_t size;
    const char *contents = clang_getFileContents(search->unit, file, &size);
    search->is_found |= contents && memmem(contents, size, "pop_macro", strlen("pop_macro")) &&
                        memmem(contents, size, search->quoted_name, strlen(search->quoted_name));
}

/* Whether `#pragma pop_macro` may bring back an earlier definition. */
static bool may_be_restored(Importer *im, const char *name) {
    MacroSearch search = {im->source, arena_printf(im->scratch, "\"%s", name), false};
    clang_getInclusions(im->source, note_restoration, &search);
    return search.is_found;
}

MacroBody scope_macro_at(Importer *im, const char *name, CXSourceLocation place) {
    const CursorVec *own = find_own_macros(im, name);
    const SharedDecl *shared = shared_decl_first(im, SPACE_MACRO, name);
    if (shared && (own || shared->next_of_name))
        importer_abandon_sharing(im, "one of their macros is defined more than once");
    if (!own)
        return (MacroBody){.tokens = shared ? shared_macro_tokens(im, shared) : (TokenVec){0}};
    size_t earlier = own->count;
    while (earlier &&
           clang_isBeforeInTranslationUnit(place, clang_getCursorLocation(own->items[earlier - 1])))
        earlier--;
    if (!earlier)
        return (MacroBody){0};
    return (MacroBody){tokens_of(im->scratch, own->items[earlier - 1]),
                       .is_unsure = earlier > 1 && may_be_restored(im, name)};
}

MacroBody scope_macro_written_at(Importer *im, const char *name, CXSourceLocation place) {
    MacroBody body = scope_macro_at(im, name, place);
    if (!body.tokens.count || importer_is_shared(im, place) || !find_own_macros(im, name))
        return body;
    CXCursor use = clang_getCursor(im->source, place);
    /* Clang records no expansion of a macro that `#pragma pop_macro` has restored. */
    if (use.kind != CXCursor_MacroExpansion)
        return may_be_restored(im, name) ? (MacroBody){body.tokens, .is_unsure = true}
                                         : (MacroBody){0};
    if (string_equal(cursor_name(im->scratch, use), name))
        return (MacroBody){.tokens = tokens_of(im->scratch, clang_getCursorReferenced(use))};
    return body;
}

bool scope_may_expand(Importer *im, CXCursor construct, const TokenVec *tokens) {
    bool is_in_place = cursor_is_spelled_in_place(construct);
    for (size_t i = 0; i < tokens->count; i++) {
        const char *text = tokens->items[i].text;
        if (*text == '#' || (is_word(text) && (!is_in_place || scope_has_macro(im, text))))
            return true;
    }
    return false;
}

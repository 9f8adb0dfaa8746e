/* A walk over a precompiled header loads all of it, which costs several times the file's parse. So
 * a declaration is found by name in the manifest, which gives its offsets, and libclang is asked
 * for the cursor at that place. A macro's use may cover the place, so the name, the start and the
 * end are tried in turn. A cursor that the import meets anyway is remembered, which saves the
 * search. */
#include "frontend/shared_headers/lookup.h"

static NameSpace space_of(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_VarDecl: return SPACE_SYMBOL;
    case CXCursor_ObjCInterfaceDecl:
    case CXCursor_ObjCCategoryDecl: return SPACE_CLASS;
    case CXCursor_ObjCProtocolDecl: return SPACE_PROTOCOL;
    case CXCursor_MacroDefinition: return SPACE_MACRO;
    default: return SPACE_NONE;
    }
}

static unsigned file_offset(CXSourceLocation location, CXFile *file) {
    unsigned offset;
    clang_getFileLocation(location, file, NULL, NULL, &offset);
    return offset;
}

static const char *spelled_text(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    Text text = text_new(im->scratch);
    for (size_t i = 0; i < tokens.count; i++)
        text_printf(&text, "%s ", tokens.items[i].text);
    return text.data;
}

static const char *lookup_name(Importer *im, CXCursor cursor) {
    bool is_category = cursor.kind == CXCursor_ObjCCategoryDecl;
    return cursor_name(im->scratch,
                       is_category ? cursor_child_of_kind(cursor, CXCursor_ObjCClassRef) : cursor);
}

SharedDecl shared_decl_describe(Importer *im, CXCursor cursor) {
    CXFile file;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    SharedDecl entry = {
        .space = space_of(cursor),
        .kind = cursor.kind,
        .is_definition = clang_isCursorDefinition(cursor),
        .is_named_category =
            cursor.kind == CXCursor_ObjCCategoryDecl && *cursor_name(im->scratch, cursor),
        .name = lookup_name(im, cursor),
        .start = file_offset(clang_getRangeStart(extent), NULL),
        .at_name = file_offset(clang_getCursorLocation(cursor), &file),
        .end = file_offset(clang_getRangeEnd(extent), NULL),
    };
    entry.has_ivars = entry.space == SPACE_CLASS && !entry.is_named_category &&
                      !clang_Cursor_isNull(cursor_child_of_kind(cursor, CXCursor_ObjCIvarDecl));
    if (cursor.kind == CXCursor_ObjCInterfaceDecl)
        entry.size = clang_Type_getSizeOf(clang_getCursorType(cursor));
    if (file)
        entry.file = importer_file_name(im, file);
    else
        entry.text = spelled_text(im, cursor);
    return entry;
}

const SharedDecl *shared_decl_first(const Importer *im, NameSpace space, const char *name) {
    return im->shared ? map_get(&im->shared->first_by_name[space], name) : NULL;
}

const SharedDecl *shared_decl_last(const Importer *im, NameSpace space, const char *name) {
    const SharedDecl *last = shared_decl_first(im, space, name);
    while (last && last->next_of_name)
        last = last->next_of_name;
    return last;
}

static bool marks(Importer *im, const SharedDecl *entry, CXCursor cursor) {
    CXFile file;
    return cursor.kind == entry->kind &&
           file_offset(clang_getCursorLocation(cursor), &file) == entry->at_name && file &&
           entry->file && string_equal(importer_file_name(im, file), entry->file) &&
           (bool)clang_isCursorDefinition(cursor) == entry->is_definition &&
           string_equal(lookup_name(im, cursor), entry->name);
}

/* One use of a macro may make two declarations that no place tells apart. */
static bool has_twin(const Importer *im, const SharedDecl *entry) {
    if (entry->space == SPACE_NONE)
        return false;
    const SharedDecl *other = shared_decl_first(im, entry->space, entry->name);
    for (; other; other = other->next_of_name)
        if (other != entry && other->at_name == entry->at_name &&
            other->is_definition == entry->is_definition && other->file &&
            string_equal(other->file, entry->file))
            return true;
    return false;
}

static bool remember(Importer *im, const SharedDecl *entry, CXCursor cursor) {
    if (!marks(im, entry, cursor) || has_twin(im, entry))
        return false;
    map_put_pointer(im->scratch, &im->fetched, entry,
                    arena_copy(im->scratch, &cursor, sizeof cursor));
    return true;
}

/* Clang's own declaration of a builtin lies at the name in the first written one. */
static bool is_implicit_builtin(CXCursor declaration) {
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(declaration));
    return declaration.kind == CXCursor_FunctionDecl &&
           clang_equalLocations(start, clang_getCursorLocation(declaration));
}

void shared_decl_recognize(Importer *im, CXCursor declaration) {
    NameSpace space = space_of(declaration);
    if (space == SPACE_NONE || is_implicit_builtin(declaration) ||
        clang_Cursor_getTranslationUnit(declaration) != im->source)
        return;
    const SharedDecl *each = shared_decl_first(im, space, lookup_name(im, declaration));
    for (; each; each = each->next_of_name)
        if (!map_get_pointer(&im->fetched, each))
            remember(im, each, declaration);
}

bool shared_decl_lacks_ivars(Importer *im, const char *class_name, CXCursor container) {
    const SharedDecl *each = shared_decl_first(im, SPACE_CLASS, class_name);
    for (; each; each = each->next_of_name) {
        const CXCursor *fetched = map_get_pointer(&im->fetched, each);
        if (fetched && clang_equalCursors(*fetched, container))
            return !each->has_ivars;
    }
    return false;
}

static CXSourceLocation location_in(const Importer *im, const SharedDecl *entry, unsigned offset) {
    return clang_getLocationForOffset(im->source, clang_getFile(im->source, entry->file), offset);
}

/* The cursor at a place may be a part of the declaration, or the use of a macro that hides it. */
static bool search_at(Importer *im, const SharedDecl *entry, unsigned offset) {
    CXCursor cursor = clang_getCursor(im->source, location_in(im, entry, offset));
    for (; !clang_isInvalid(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (!is_implicit_builtin(cursor) && remember(im, entry, cursor))
            return true;
    return false;
}

CXCursor shared_decl_fetch(Importer *im, const SharedDecl *entry) {
    if (!map_get_pointer(&im->fetched, entry) &&
        !(entry->file &&
          (search_at(im, entry, entry->at_name) || search_at(im, entry, entry->start) ||
           search_at(im, entry, entry->end - 1))))
        importer_abandon_sharing(
            im,
            arena_printf(im->arena, "their declaration of '%s' is hidden by a macro", entry->name));
    return *(const CXCursor *)map_get_pointer(&im->fetched, entry);
}

CursorVec shared_decls_in_use(Importer *im) {
    CursorVec cursors = {0};
    for (size_t i = 0; im->shared && i < im->shared->decls.count; i++) {
        const SharedDecl *entry = &im->shared->decls.items[i];
        if (entry->is_root ||
            (entry->space == SPACE_SYMBOL && map_get_pointer(&im->fetched, entry)))
            vec_push(im->scratch, &cursors, shared_decl_fetch(im, entry));
    }
    return cursors;
}

TokenVec shared_macro_tokens(Importer *im, const SharedDecl *macro) {
    if (!macro->file)
        return tokens_from_text(im->scratch, macro->text);
    return tokens_between(im->scratch, im->source, location_in(im, macro, macro->start),
                          location_in(im, macro, macro->end));
}

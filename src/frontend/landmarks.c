#include "frontend/landmarks.h"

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

static const char *landmark_name(Importer *im, CXCursor cursor) {
    bool is_category = cursor.kind == CXCursor_ObjCCategoryDecl;
    return cursor_name(im->scratch,
                       is_category ? cursor_child_of_kind(cursor, CXCursor_ObjCClassRef) : cursor);
}

Landmark landmark_describe(Importer *im, CXCursor cursor) {
    CXFile file;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Landmark landmark = {
        .space = space_of(cursor),
        .kind = cursor.kind,
        .is_definition = clang_isCursorDefinition(cursor),
        .is_named_category =
            cursor.kind == CXCursor_ObjCCategoryDecl && *cursor_name(im->scratch, cursor),
        .name = landmark_name(im, cursor),
        .start = file_offset(clang_getRangeStart(extent), NULL),
        .at_name = file_offset(clang_getCursorLocation(cursor), &file),
        .end = file_offset(clang_getRangeEnd(extent), NULL),
    };
    if (file)
        landmark.file = importer_file_name(im, file);
    else
        landmark.text = spelled_text(im, cursor);
    return landmark;
}

const Landmark *landmarks_named(const Importer *im, NameSpace space, const char *name) {
    return im->shared ? map_get(&im->shared->first_by_name[space], name) : NULL;
}

const Landmark *landmarks_last(const Importer *im, NameSpace space, const char *name) {
    const Landmark *last = landmarks_named(im, space, name);
    while (last && last->namesake)
        last = last->namesake;
    return last;
}

static bool marks(Importer *im, const Landmark *landmark, CXCursor cursor) {
    CXFile file;
    return cursor.kind == landmark->kind &&
           file_offset(clang_getCursorLocation(cursor), &file) == landmark->at_name && file &&
           landmark->file && string_equal(importer_file_name(im, file), landmark->file) &&
           (bool)clang_isCursorDefinition(cursor) == landmark->is_definition &&
           string_equal(landmark_name(im, cursor), landmark->name);
}

/* One use of a macro may make two declarations that no place tells apart. */
static bool has_twin(const Importer *im, const Landmark *landmark) {
    if (landmark->space == SPACE_NONE)
        return false;
    const Landmark *other = landmarks_named(im, landmark->space, landmark->name);
    for (; other; other = other->namesake)
        if (other != landmark && other->at_name == landmark->at_name &&
            other->is_definition == landmark->is_definition && other->file &&
            string_equal(other->file, landmark->file))
            return true;
    return false;
}

static bool remember(Importer *im, const Landmark *landmark, CXCursor cursor) {
    if (!marks(im, landmark, cursor) || has_twin(im, landmark))
        return false;
    map_put_pointer(im->scratch, &im->fetched, landmark,
                    arena_copy(im->scratch, &cursor, sizeof cursor));
    return true;
}

/* Clang's own declaration of a builtin lies at the name in the first written one. */
static bool is_implicit_builtin(CXCursor declaration) {
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(declaration));
    return declaration.kind == CXCursor_FunctionDecl &&
           clang_equalLocations(start, clang_getCursorLocation(declaration));
}

void landmark_recognize(Importer *im, CXCursor declaration) {
    NameSpace space = space_of(declaration);
    if (space == SPACE_NONE || is_implicit_builtin(declaration) ||
        clang_Cursor_getTranslationUnit(declaration) != im->source)
        return;
    const Landmark *each = landmarks_named(im, space, landmark_name(im, declaration));
    for (; each; each = each->namesake)
        if (!map_get_pointer(&im->fetched, each))
            remember(im, each, declaration);
}

static CXSourceLocation location_in(const Importer *im, const Landmark *landmark, unsigned offset) {
    return clang_getLocationForOffset(im->source, clang_getFile(im->source, landmark->file),
                                      offset);
}

/* The cursor at a place may be a part of the declaration, or the use of a macro that hides it. */
static bool search_at(Importer *im, const Landmark *landmark, unsigned offset) {
    CXCursor cursor = clang_getCursor(im->source, location_in(im, landmark, offset));
    for (; !clang_isInvalid(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (!is_implicit_builtin(cursor) && remember(im, landmark, cursor))
            return true;
    return false;
}

CXCursor landmark_fetch(Importer *im, const Landmark *landmark) {
    if (!map_get_pointer(&im->fetched, landmark) &&
        !(landmark->file &&
          (search_at(im, landmark, landmark->at_name) || search_at(im, landmark, landmark->start) ||
           search_at(im, landmark, landmark->end - 1))))
        importer_abandon_sharing(im, arena_printf(im->arena,
                                                  "their declaration of '%s' is hidden by a macro",
                                                  landmark->name));
    return *(const CXCursor *)map_get_pointer(&im->fetched, landmark);
}

CursorVec landmarks_in_use(Importer *im) {
    CursorVec cursors = {0};
    for (size_t i = 0; im->shared && i < im->shared->landmarks.count; i++) {
        const Landmark *landmark = &im->shared->landmarks.items[i];
        if (landmark->is_root ||
            (landmark->space == SPACE_SYMBOL && map_get_pointer(&im->fetched, landmark)))
            vec_push(im->scratch, &cursors, landmark_fetch(im, landmark));
    }
    return cursors;
}

TokenVec landmark_tokens(Importer *im, const Landmark *macro) {
    if (!macro->file)
        return tokens_from_text(im->scratch, macro->text);
    return tokens_between(im->scratch, im->source, location_in(im, macro, macro->start),
                          location_in(im, macro, macro->end));
}

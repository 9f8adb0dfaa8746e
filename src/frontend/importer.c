#include "frontend/importer.h"

SourceLoc import_location(Importer *im, CXSourceLocation location) {
    CXFile file;
    SourceLoc loc = {0};
    clang_getFileLocation(location, &file, &loc.line, &loc.column, NULL);
    if (!file)
        return NO_LOC;
    loc.file = map_get_pointer(&im->file_names, file);
    if (!loc.file) {
        loc.file = string_take(im->arena, clang_getFileName(file));
        map_put_pointer(im->scratch, &im->file_names, file, loc.file);
    }
    return loc;
}

SourceLoc import_loc(Importer *im, CXCursor cursor) {
    return import_location(im, clang_getCursorLocation(cursor));
}

void importer_defer(Importer *im, void (*run)(Importer *im, void *subject), void *subject) {
    vec_push(im->scratch, &im->tasks, (Task){run, subject});
}

void importer_run_deferred(Importer *im) {
    for (size_t i = 0; i < im->tasks.count; i++)
        im->tasks.items[i].run(im, im->tasks.items[i].subject);
    im->tasks.count = 0;
}

void importer_set_pending(Importer *im, const void *subject, CXCursor cursor) {
    map_put_pointer(im->scratch, &im->pending, subject,
                    arena_copy(im->scratch, &cursor, sizeof cursor));
}

bool importer_take_pending(Importer *im, const void *subject, CXCursor *cursor) {
    const CXCursor *pending = map_get_pointer(&im->pending, subject);
    if (!pending)
        return false;
    *cursor = *pending;
    map_put_pointer(im->scratch, &im->pending, subject, NULL);
    return true;
}

const CXCursor *importer_find_macro(Importer *im, const char *name) {
    for (; im->named_macro_count < im->macros.count; im->named_macro_count++) {
        const CXCursor *definition = &im->macros.items[im->named_macro_count];
        map_put(im->scratch, &im->macros_by_name, cursor_name(im->scratch, *definition),
                definition);
    }
    return map_get(&im->macros_by_name, name);
}

static bool is_word(const char *text) {
    return *text == '_' || (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z');
}

bool tokens_may_expand(Importer *im, CXCursor construct, const TokenVec *tokens) {
    bool is_in_place = cursor_is_spelled_in_place(construct);
    for (size_t i = 0; i < tokens->count; i++) {
        const char *text = tokens->items[i].text;
        if (*text == '#' || (is_word(text) && (!is_in_place || importer_find_macro(im, text))))
            return true;
    }
    return false;
}

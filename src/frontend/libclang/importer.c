#include "frontend/libclang/importer.h"

#include "frontend/shared_headers/manifest.h"

bool importer_open(Importer *im, const CompileOptions *options, ParseOverrides overrides) {
    const char *name = parse_input_name(options);
    im->options = options;
    /* For "local" declarations libclang lists what the code generator is handed, in that order,
     * which in C++ includes the instantiated functions. */
    im->index = clang_createIndex(im->shared || options->language == LANGUAGE_OBJCXX, 0);
    im->source = parse_source(im->scratch, im->index, options, overrides);
    if (!im->source)
        return false;
    im->types = type_table_create(im->arena, &options->target);
    im->unit =
        ARENA_BOX(im->arena, TranslationUnit, .arena = im->arena, .types = im->types, .file = name,
                  .parser_version = string_take(im->arena, clang_getClangVersion()));
    im->main_file = clang_getFile(im->source, name);
    return true;
}

void importer_close(Importer *im) {
    clang_disposeTranslationUnit(im->second_source);
    clang_disposeTranslationUnit(im->source);
    clang_disposeIndex(im->index);
    arena_destroy(im->scratch);
}

void importer_abandon_sharing(Importer *im, const char *reason) {
    im->reason = reason;
    longjmp(im->fallback, 1);
}

bool importer_is_shared(const Importer *im, CXSourceLocation location) {
    CXFile file;
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    return manifest_file_name(im->shared, file) != NULL;
}

bool importer_is_in_main_file(const Importer *im, CXCursor cursor) {
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return clang_File_isEqual(file, im->main_file);
}

const char *importer_file_name(Importer *im, CXFile file) {
    const char *name = map_get_pointer(&im->file_names, file);
    if (!name) {
        name = parse_file_name(im->arena, im->shared, file);
        map_put_pointer(im->scratch, &im->file_names, file, name);
    }
    return name;
}

SourceLoc import_location(Importer *im, CXSourceLocation location) {
    CXFile file;
    SourceLoc loc = {0};
    clang_getFileLocation(location, &file, &loc.line, &loc.column, NULL);
    if (!file)
        return NO_LOC;
    loc.file = importer_file_name(im, file);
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

/* With shared headers on offer, a file is first imported after them. Any step of that import may
 * find that the result could differ from the file's own, and jumps back here
 * (importer_abandon_sharing). Its diagnostics are then dropped, and the file is parsed again alone.
 */
#include "frontend/frontend.h"

#include "frontend/cxx/classes.h"
#include "frontend/decl/definitions.h"
#include "frontend/outline/outline.h"
#include "frontend/shared_headers/manifest.h"
#include "frontend/shared_headers/validate.h"

static void import_unit(Importer *im, const Scan *scan) {
    definitions_import(im, scan);
    if (is_cxx(im) && im->options->outlines_code)
        outlines_import(im, scan);
}

static void import_all(Importer *im) {
    cxx_reveal(im);
    import_unit(im, scope_scan(im));
}

/* For MSVC, clang makes the body of a @finally a captured statement, which has no cursors. The word
 * after an @ may be a macro, so a second parse can put the body in plain sight. Returns NULL if
 * that makes an error, as it does where `finally` is also a name. */
static TranslationUnit *import_with_finally_moved(Arena *arena, const CompileOptions *options) {
    CompileOptions *moved = arena_copy(arena, options, sizeof *options);
    moved->frontend_words = (StringVec){0};
    strings_append(arena, &moved->frontend_words, options->frontend_words.items,
                   options->frontend_words.count);
    strings_append(arena, &moved->frontend_words,
                   (const char *[]){"-Dfinally=finally {} if (1)", "-w"}, 2);
    Importer im = {.arena = arena, .scratch = arena_create(), .moves_finally = true};
    bool is_valid = importer_open(&im, moved, (ParseOverrides){0}) &&
                    parse_report(im.source, moved, NULL, &(Diagnostics){.arena = im.scratch});
    if (is_valid)
        import_all(&im);
    importer_close(&im);
    return is_valid ? im.unit : NULL;
}

static TranslationUnit *import_alone(Arena *arena, const CompileOptions *options,
                                     Diagnostics *diags) {
    Importer im = {.arena = arena, .scratch = arena_create()};
    TranslationUnit *unit = NULL;
    if (!importer_open(&im, options, (ParseOverrides){0})) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = parse_input_name(options)},
                    "libclang cannot parse this file with these flags");
    } else if (parse_report(im.source, options, NULL, diags)) {
        import_all(&im);
        unit = im.unit;
    }
    importer_close(&im);
    TranslationUnit *whole =
        unit && im.hides_finally ? import_with_finally_moved(arena, options) : NULL;
    return whole ? whole : unit;
}

/* Returns NULL, or why the file has to be parsed alone. */
static const char *try_sharing(Importer *im, const CompileOptions *options, Diagnostics *warnings) {
    if (!string_equal(im->shared->flags, manifest_flags(im->scratch, options)))
        return "its flags differ";
    if (!importer_open(im, options, (ParseOverrides){.shared = im->shared}))
        return "libclang cannot load them";
    if (setjmp(im->fallback))
        return im->reason;
    const Scan *scan = scope_scan(im);
    shared_headers_validate(im, scan, warnings);
    import_unit(im, scan);
    shared_headers_validate_records(im, &scan->declarations);
    return im->hides_finally ? "it has a @finally for MSVC" : NULL;
}

/* Returns NULL, with no warning reported, if the file has to be parsed alone. */
static TranslationUnit *import_shared(Arena *arena, const CompileOptions *options,
                                      Diagnostics *diags) {
    Importer im = {.arena = arena, .scratch = arena_create(), .shared = options->shared_headers};
    size_t reported = diags->list.count;
    const char *reason = try_sharing(&im, options, diags);
    if (reason)
        diags->list.count = reported;
    if (im.shared->is_explained)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = parse_input_name(options)}, "%s%s",
                    reason ? "not using the shared headers: " : "using the shared headers",
                    reason ? reason : "");
    importer_close(&im);
    return reason ? NULL : im.unit;
}

TranslationUnit *frontend_parse(Arena *arena, const CompileOptions *options, Diagnostics *diags) {
    if (options->input_text)
        diag_add_source(diags, parse_input_name(options), options->input_text,
                        options->input_length);
    TranslationUnit *unit = options->shared_headers ? import_shared(arena, options, diags) : NULL;
    return unit ? unit : import_alone(arena, options, diags);
}

const char *shared_headers_build(Arena *arena, const CompileOptions *options,
                                 const SharedRequest *request, Text *manifest) {
    return shared_headers_precompile(arena, options, request, definitions_is_root, manifest);
}

typedef struct {
    Arena *arena;
    StringVec paths;
} Inclusions;

static void add_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Inclusions *inclusions = data;
    vec_push(inclusions->arena, &inclusions->paths, parse_file_name(inclusions->arena, NULL, file));
}

StringVec frontend_inclusions(Arena *arena, const CompileOptions *options) {
    Inclusions inclusions = {.arena = arena};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse_source(arena, index, options, (ParseOverrides){0});
    if (unit)
        clang_getInclusions(unit, add_inclusion, &inclusions);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return inclusions.paths;
}

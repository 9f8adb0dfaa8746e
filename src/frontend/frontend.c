#include "frontend/frontend.h"

#include "frontend/admission.h"
#include "frontend/definitions.h"
#include "frontend/digest.h"

static TranslationUnit *import_alone(Arena *arena, const CompileOptions *options,
                                     Diagnostics *diags) {
    Importer im = {.arena = arena, .scratch = arena_create()};
    TranslationUnit *unit = NULL;
    if (!importer_open(&im, options, (Amendments){0})) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = parse_input_name(options)},
                    "libclang cannot parse this file with these flags");
    } else if (parse_report(im.source, NULL, diags)) {
        definitions_import(&im, &scope_scan(&im)->declarations);
        unit = im.unit;
    }
    importer_close(&im);
    return unit;
}

/* Returns NULL, or why the file has to be parsed alone. */
static const char *try_sharing(Importer *im, const CompileOptions *options, Diagnostics *warnings) {
    if (!string_equal(im->shared->flags, digest_flags(im->scratch, options)))
        return "its flags differ";
    if (!importer_open(im, options, (Amendments){.shared = im->shared}))
        return "libclang cannot load them";
    if (setjmp(im->on_doubt))
        return im->doubt;
    const Scan *scan = scope_scan(im);
    admit_to_sharing(im, scan, warnings);
    definitions_import(im, &scan->declarations);
    return NULL;
}

/* Returns NULL, with no warning reported, if the file has to be parsed alone. */
static TranslationUnit *import_shared(Arena *arena, const CompileOptions *options,
                                      Diagnostics *diags) {
    Importer im = {.arena = arena, .scratch = arena_create(), .shared = options->shared_headers};
    size_t reported = diags->list.count;
    const char *doubt = try_sharing(&im, options, diags);
    if (doubt)
        diags->list.count = reported;
    if (im.shared->is_explained)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = parse_input_name(options)}, "%s%s",
                    doubt ? "not using the shared headers: " : "using the shared headers",
                    doubt ? doubt : "");
    importer_close(&im);
    return doubt ? NULL : im.unit;
}

TranslationUnit *frontend_parse(Arena *arena, const CompileOptions *options, Diagnostics *diags) {
    if (options->input_text)
        diag_add_source(diags, parse_input_name(options), options->input_text,
                        options->input_length);
    TranslationUnit *unit = options->shared_headers ? import_shared(arena, options, diags) : NULL;
    return unit ? unit : import_alone(arena, options, diags);
}

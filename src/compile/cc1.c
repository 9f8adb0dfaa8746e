#include "compile/cc1.h"

#include "compile/adopt_edition.h"
#include "compile/compile.h"
#include "compile/driver.h"
#include "compile/flags.h"
#include "compile/overwrite.h"
#include "ir/output.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <string.h>

static const char *output_path(Arena *arena, const CompileOptions *options) {
    if (options->output)
        return options->output;
    if (string_equal(options->input, "-"))
        return "-";
    return path_with_extension(arena, options->input, output_extension(options->output_kind));
}

static bool take_stdin(Arena *arena, const Cc1Request *request, Diagnostics *diags,
                       CompileOptions *options) {
    Text source = text_new(arena);
    if (request->input)
        text_append_bytes(&source, request->input, request->input_length);
    else if (!compile_read_source(NULL, "-", diags, &source))
        return false;
    options->input_text = source.data;
    options->input_length = source.length;
    return true;
}

static void run(Arena *arena, const Cc1Request *request, Diagnostics *diags, Text *out) {
    StringVec given = {0}, words = {0};
    strings_append(arena, &given, request->arguments, request->argument_count);
    CompileOptions options;
    OverwriteQuery query = {arena, .options = &options};
    if (!driver_read_response_files(arena, &given, request->directory, diags, &words,
                                    &query.inputs) ||
        !flags_parse(arena, &words, diags, &options))
        return;
    options.directory = request->directory;
    options.is_last_job = request->is_last_job;
    options.bare_sret = true; /* old CHECK lines expect it, though no newer LLVM reads it */
    if (!adopt_edition(request->edition ? request->edition : options.edition, NULL, diags,
                       &options))
        return;
    if (string_equal(options.input, "-") && !take_stdin(arena, request, diags, &options))
        return;

    Text output = text_new(arena);
    if (!compile_output(arena, &options, diags, &output) || options.output_kind < OUTPUT_IR)
        return;
    const char *path = output_path(arena, &options);
    vec_push(arena, &query.outputs, path_join(arena, options.directory, path));
    if (string_equal(path, "-"))
        *out = output;
    else if (overwrite_is_safe(&query, diags) &&
             !file_write(query.outputs.items[0], output.data, output.length))
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", path, strerror(errno));
}

/* Clang's closing line, such as "1 warning and 2 errors generated." */
static void append_counts(const Diagnostics *diags, Text *err) {
    size_t warnings = 0, errors = 0;
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diagnostic *diagnostic = &diags->list.items[i];
        warnings += diagnostic->loc.line && diagnostic->kind == DIAG_WARNING;
        errors += diagnostic->loc.line && diagnostic->kind == DIAG_ERROR;
    }
    if (warnings)
        text_printf(err, "%zu warning%s%s", warnings, warnings > 1 ? "s" : "",
                    errors ? " and " : "");
    if (errors)
        text_printf(err, "%zu error%s", errors, errors > 1 ? "s" : "");
    text_append(err, warnings || errors ? " generated.\n" : "");
}

Cc1Result cc1_run(Arena *arena, const Cc1Request *request) {
    Cc1Result result = {.out = text_new(arena), .err = text_new(arena)};
    Diagnostics diags = diag_new(arena);
    run(arena, request, &diags, &result.out);
    diag_render(&diags, request->colour, &result.err);
    append_counts(&diags, &result.err);
    result.status = diags.status == STATUS_ERROR ? 1 : (int)diags.status;
    return result;
}

#include "frontend/libclang/parse.h"

#include "frontend/shared_headers/manifest.h"

/* libclang takes driver flags. For a target that it does not know, the driver adds nothing that
 * these do not take back, so the cc1 words alone decide. */
static const char *const neutral_driver_words[] = {
    "-target",
    "unknown-unknown-unknown",
    "-fgnuc-version=0",
    "-fno-objc-exceptions",
    "-fno-exceptions",
    "-Qunused-arguments",
    "-fno-math-errno",
    "-ffp-contract=off",
    "-nostdinc",
    "--no-default-config",
    "-Xclang",
    "-fobjc-runtime=macosx",
    "-Xclang",
    "-fno-deprecated-macro",
    "-fno-objc-encode-cxx-class-template-spec",
};

static const char *const language_names[] = {
    [LANGUAGE_OBJC] = "objective-c",
    [LANGUAGE_C] = "c",
    [LANGUAGE_OBJCXX] = "objective-c++",
};

const char *parse_input_name(const CompileOptions *options) {
    return string_equal(options->input, "-") ? "<stdin>" : options->input;
}

static void add_cc1_words(Arena *arena, StringVec *arguments, const StringVec *words) {
    for (size_t i = 0; i < words->count; i++) {
        vec_push(arena, arguments, "-Xclang");
        vec_push(arena, arguments, words->items[i]);
    }
}

bool parse_has_file(const UnsavedFiles *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (string_equal(files->items[i].Filename, name))
            return true;
    return false;
}

CXTranslationUnit parse_source(Arena *scratch, CXIndex index, const CompileOptions *options,
                               ParseOverrides overrides) {
    StringVec arguments = {0};
    vec_push(scratch, &arguments, "-x");
    vec_push(scratch, &arguments, language_names[options->language]);
    for (size_t i = 0; i < COUNT(neutral_driver_words); i++)
        vec_push(scratch, &arguments, neutral_driver_words[i]);
    if (options->directory) {
        /* As a driver flag, this would change the directory of the whole process. */
        vec_push(scratch, &arguments, "-Xclang");
        vec_push(scratch, &arguments,
                 arena_printf(scratch, "-working-directory=%s", options->directory));
    }
    add_cc1_words(scratch, &arguments, &options->frontend_words);
    add_cc1_words(scratch, &arguments, &overrides.words);
    if (options->constant_literals.any) /* see rejects_constant_literal */
        strings_append(scratch, &arguments,
                       (const char *[]){"-Xclang", "-ferror-limit", "-Xclang", "0"}, 4);
    if (overrides.shared)
        strings_append(
            scratch, &arguments,
            (const char *[]){"-Xclang", "-include-pch", "-Xclang", overrides.shared->path}, 4);

    const char *name = parse_input_name(options);
    UnsavedFiles files = overrides.files;
    if (options->input_text && !parse_has_file(&files, name))
        vec_push(scratch, &files,
                 (struct CXUnsavedFile){name, options->input_text, options->input_length});

    unsigned flags = CXTranslationUnit_IncludeAttributedTypes |
                     CXTranslationUnit_VisitImplicitAttributes |
                     CXTranslationUnit_DetailedPreprocessingRecord;
    if (overrides.is_prefix)
        flags |= CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
    CXTranslationUnit unit = NULL;
    enum CXErrorCode code = clang_parseTranslationUnit2(
        index, name, arguments.items, (int)arguments.count, files.items, files.count, flags, &unit);
    return code == CXError_Success ? unit : NULL;
}

const char *parse_file_name(Arena *arena, const SharedHeaders *shared, CXFile file) {
    const char *name = manifest_file_name(shared, file);
    return name ? name : string_take(arena, clang_getFileName(file));
}

static SourceLoc diagnostic_location(Arena *arena, const SharedHeaders *shared,
                                     CXDiagnostic diagnostic) {
    CXFile file;
    SourceLoc loc = {0};
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &loc.line, &loc.column,
                          NULL);
    if (!file)
        return NO_LOC;
    loc.file = parse_file_name(arena, shared, file);
    return loc;
}

static void report(CXDiagnostic diagnostic, const SharedHeaders *shared, Diagnostics *diags) {
    Arena *arena = diags->arena;
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    if (severity == CXDiagnostic_Ignored)
        return;
    DiagKind kind = severity >= CXDiagnostic_Error     ? DIAG_ERROR
                    : severity == CXDiagnostic_Warning ? DIAG_WARNING
                                                       : DIAG_NOTE;
    const char *message = string_take(arena, clang_getDiagnosticSpelling(diagnostic));
    const char *option = string_take(arena, clang_getDiagnosticOption(diagnostic, NULL));
    if (*option)
        message = arena_printf(arena, "%s [%s]", message, option);
    diag_report(diags, kind, diagnostic_location(arena, shared, diagnostic), "%s", message);

    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++)
        report(clang_getDiagnosticInSet(notes, i), shared, diags);
}

/* Our parser is older than constant literals, and objects to one that initialises a global. It
 * keeps the initialiser all the same, which the lowering refuses if it is not constant after all.
 */
static bool rejects_constant_literal(Arena *arena, CXTranslationUnit unit,
                                     CXDiagnostic diagnostic) {
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL, &offset);
    const char *text = file ? clang_getFileContents(unit, file, NULL) : NULL;
    return text && text[offset] == '@' &&
           string_equal(string_take(arena, clang_getDiagnosticSpelling(diagnostic)),
                        "initializer element is not a compile-time constant");
}

bool parse_report(CXTranslationUnit unit, const CompileOptions *options,
                  const SharedHeaders *shared, Diagnostics *diags) {
    bool is_valid = true;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (options->constant_literals.any &&
            rejects_constant_literal(diags->arena, unit, diagnostic))
            continue;
        is_valid &= clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error;
        report(diagnostic, shared, diags);
    }
    return is_valid;
}

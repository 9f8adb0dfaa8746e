/* Parses the headers to be shared, makes sure that a precompiled header keeps all of their effect,
 * and writes it with its manifest.
 *
 * The files define or test some macros before they include the headers, which is harmless only if
 * the headers never mention them. So the headers' text is searched for each name, and during the
 * parse each is a macro whose use is an error, which catches a name that is pasted together. A name
 * that is mentioned spoils the parse, which is repeated without it. The manifest lists the names
 * that are left. */
#include "frontend/libclang/pragmas.h"
#include "frontend/libclang/scope.h"
#include "frontend/shared_headers/lookup.h"
#include "frontend/shared_headers/validate.h"
#include "support/path.h"
#include "support/process.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

/* Declared after the headers, to show what a pragma that they leave open would add to it. */
#define SENTINEL "arcrepro_end_of_shared_headers"

enum { LINES_BEFORE_EACH_WORD = 3 };

/* These differ from one includer to the next, or set state that a precompiled header drops. */
static const struct {
    const char *before, *word;
} unshareable_phrases[] = {
    {"", "__BASE_FILE__"},   {"", "__INCLUDE_LEVEL__"}, {"", "__builtin_FILE"},
    {"", "include_alias"},   {"", "redefine_extname"},  {"clang", "section"},
    {"clang", "deprecated"}, {"clang", "final"},        {"clang", "restrict_expansion"},
};

/* It also drops these stacks, so they must be left as they were found. */
static const struct {
    const char *before, *push, *pop;
} stacks[] = {{"diagnostic", "push", "pop"}, {"", "push_macro", "pop_macro"}};

typedef struct {
    Importer im;
    const SharedRequest *request;
    RootTest *is_root;
    SharedHeaders headers;
    Text text; /* of the flags and all the headers, with continued lines joined */
    Map seen_files;
} Builder;

static Text write_source(Arena *arena, const StringVec *directives, const StringVec *words) {
    Text text = text_new(arena);
    for (size_t i = 0; i < words->count; i++)
        text_printf(&text, "#pragma push_macro(\"%s\")\n#undef %s\n#define %s __has_feature()\n",
                    words->items[i], words->items[i], words->items[i]);
    for (size_t i = 0; i < directives->count; i++)
        text_printf(&text, "%s\n", directives->items[i]);
    for (size_t i = 0; i < words->count; i++)
        text_printf(&text, "#pragma pop_macro(\"%s\")\n", words->items[i]);
    text_append(&text, "void " SENTINEL "(void);\n");
    return text;
}

static void append_joined(Text *text, const char *contents, size_t size) {
    const char *end = contents + size;
    for (const char *slash; (slash = memchr(contents, '\\', (size_t)(end - contents)));) {
        size_t blanks = strspn(slash + 1, " \t\r");
        bool joins = slash[1 + blanks] == '\n';
        text_append_bytes(text, contents, (size_t)(slash - contents) + !joins);
        contents = slash + 1 + (joins ? blanks + 1 : 0);
    }
    text_append_bytes(text, contents, (size_t)(end - contents));
    text_append_char(text, '\n');
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Builder *builder = data;
    Importer *im = &builder->im;
    SharedFile shared = {.name = importer_file_name(im, file)};
    if (clang_File_isEqual(file, im->main_file) || map_get(&builder->seen_files, shared.name))
        return;
    map_put(im->scratch, &builder->seen_files, shared.name, builder);
    clang_getFileUniqueID(file, &shared.identity);
    vec_push(im->scratch, &builder->headers.files, shared);
    size_t size;
    const char *contents = clang_getFileContents(im->source, file, &size);
    if (contents)
        append_joined(&builder->text, contents, size);
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* How often the text has that word, after `before` and blanks. The text starts with a blank. */
static size_t count_phrase(const Text *text, const char *before, const char *word) {
    size_t count = 0, length = strlen(word), lead = strlen(before);
    const char *end = text->data + text->length;
    for (const char *at = text->data; (at = memmem(at, (size_t)(end - at), word, length)); at++) {
        const char *gap = at;
        while (gap > text->data && isblank((unsigned char)gap[-1]))
            gap--;
        count += !is_word_character(at[-1]) && !is_word_character(at[length]) &&
                 (size_t)(gap - text->data) >= lead && memcmp(gap - lead, before, lead) == 0;
    }
    return count;
}

static bool parse_headers(Builder *builder) {
    Importer *im = &builder->im;
    CompileOptions *options = arena_copy(im->scratch, im->options, sizeof *options);
    Text source =
        write_source(im->scratch, &builder->request->directives, &builder->headers.unused_macros);
    options->input = path_join(im->scratch, builder->request->folder, SENTINEL ".h");
    options->input_text = source.data;
    options->input_length = source.length;
    return importer_open(im, options, (ParseOverrides){.is_prefix = true});
}

static void read_text(Builder *builder) {
    Importer *im = &builder->im;
    const CompileOptions *options = im->options;
    builder->text = text_new(im->scratch);
    text_append_char(&builder->text, ' ');
    for (size_t i = 0; i < options->frontend_words.count; i++) {
        const char *flag = options->frontend_words.items[i];
        bool names_macro = string_starts_with(flag, "-D") || string_starts_with(flag, "-U");
        text_printf(&builder->text, "%s\n", flag + (names_macro ? 2 : 0));
    }
    clang_getInclusions(im->source, note_file, builder);
}

static StringVec find_unused(Arena *arena, const Builder *builder, const StringVec *words) {
    StringVec unused = {0};
    for (size_t i = 0; i < words->count; i++)
        if (!count_phrase(&builder->text, "", words->items[i]))
            vec_push(arena, &unused, words->items[i]);
    return unused;
}

static const char *find_obstacle_in_text(Arena *arena, const Text *text) {
    for (size_t i = 0; i < COUNT(unshareable_phrases); i++)
        if (count_phrase(text, unshareable_phrases[i].before, unshareable_phrases[i].word))
            return arena_printf(arena, "they use '%s'", unshareable_phrases[i].word);
    for (size_t i = 0; i < COUNT(stacks); i++)
        if (count_phrase(text, stacks[i].before, stacks[i].push) !=
            count_phrase(text, stacks[i].before, stacks[i].pop))
            return "they may leave a pragma open";
    return NULL;
}

/* Which of the directives is on that line of our source, from 1; or 0. */
static unsigned directive_at(const Builder *builder, unsigned line) {
    size_t before = builder->headers.unused_macros.count * LINES_BEFORE_EACH_WORD;
    return line > before && line - before <= builder->request->directives.count ? line - before : 0;
}

static const char *keep_warnings(Builder *builder) {
    Importer *im = &builder->im;
    Diagnostics diags = diag_new(im->scratch);
    if (!parse_report(im->source, im->options, NULL, &diags))
        return "they have errors";
    bool is_about_our_lines = false;
    for (size_t i = 0; i < diags.list.count; i++) {
        SharedWarning warning = {.diagnostic = diags.list.items[i]};
        SourceLoc loc = warning.diagnostic.loc;
        bool is_ours = loc.file && string_equal(loc.file, im->options->input);
        warning.include = is_ours ? directive_at(builder, loc.line) : 0;
        if (warning.include && !string_starts_with(warning.diagnostic.message, INCLUDE_NOTE))
            return "clang warns of how they are included";
        if (warning.diagnostic.kind != DIAG_NOTE)
            is_about_our_lines = is_ours;
        if (!is_about_our_lines)
            vec_push(im->scratch, &builder->headers.warnings, warning);
    }
    return NULL;
}

static const char *keep_includes(Builder *builder, const CursorVec *inclusions) {
    Importer *im = &builder->im;
    const StringVec *directives = &builder->request->directives;
    for (size_t i = 0; i < inclusions->count; i++) {
        if (!importer_is_in_main_file(im, inclusions->items[i]))
            continue;
        CXFile file = clang_getIncludedFile(inclusions->items[i]);
        SharedInclude include = {.directive = directives->items[builder->headers.includes.count],
                                 .file = string_take(im->scratch, clang_getFileName(file))};
        clang_getFileUniqueID(file, &include.identity);
        vec_push(im->scratch, &builder->headers.includes, include);
    }
    return builder->headers.includes.count == directives->count ? NULL : "they cannot be found";
}

static const char *keep_decls(Builder *builder, const CursorVec *cursors) {
    Importer *im = &builder->im;
    for (size_t i = 0; i < cursors->count; i++) {
        CXCursor cursor = cursors->items[i];
        if (cursor_is_implementation(cursor))
            return "they have an @implementation";
        if (importer_is_in_main_file(im, cursor))
            continue;
        SharedDecl entry = shared_decl_describe(im, cursor);
        entry.is_root = builder->is_root(im, cursor);
        if (entry.space != SPACE_NONE || entry.is_root)
            vec_push(im->scratch, &builder->headers.decls, entry);
    }
    return NULL;
}

static const char *make_manifest(Builder *builder) {
    Importer *im = &builder->im;
    const char *obstacle = keep_warnings(builder);
    if (!obstacle)
        obstacle = find_obstacle_in_text(im->arena, &builder->text);
    if (obstacle)
        return obstacle;
    const Scan *scan = scope_scan(im);
    if (!scan->declarations.count || clang_Cursor_hasAttrs(vec_last(&scan->declarations)))
        return "they leave a pragma open";
    refuse_invisible_pragmas(im);
    if (im->unit->definitions.count)
        return "they have a pragma that is refused";
    obstacle = keep_includes(builder, &scan->inclusions);
    if (!obstacle)
        obstacle = keep_decls(builder, &scan->declarations);
    return obstacle ? obstacle : keep_decls(builder, &scan->macros);
}

static bool write_precompiled(void *context) {
    const Builder *builder = context;
    return clang_saveTranslationUnit(builder->im.source, builder->request->output, 0) == 0;
}

/* Vets the headers while a copy of the process writes them. `words` loses those that they mention,
 * which have spoilt this parse. */
static const char *save(Builder *builder, StringVec *words, Text *manifest) {
    pid_t writer = process_start_copy(write_precompiled, builder);
    read_text(builder);
    *words = find_unused(builder->im.arena, builder, words);
    bool is_spoilt = words->count < builder->headers.unused_macros.count;
    const char *obstacle = is_spoilt ? "they mention a macro" : make_manifest(builder);
    if (!obstacle)
        manifest_write(&builder->headers, manifest);
    else if (writer > 0)
        kill(writer, SIGKILL);
    importer_close(&builder->im);
    bool is_written = writer > 0 && process_succeeded(process_wait(writer));
    return obstacle || is_written ? obstacle : "the precompiled header cannot be written";
}

const char *shared_headers_precompile(Arena *arena, const CompileOptions *options,
                                      const SharedRequest *request, RootTest *is_root,
                                      Text *manifest) {
    if (options->language == LANGUAGE_OBJCXX || options->ms_extensions)
        return "C++ and Microsoft's extensions have state that we do not follow";
    for (StringVec words = request->words;;) {
        Builder builder = {
            .im = {.arena = arena, .scratch = arena_create(), .options = options},
            .request = request,
            .is_root = is_root,
            .headers = {.flags = manifest_flags(arena, options), .unused_macros = words},
        };
        if (!parse_headers(&builder)) {
            importer_close(&builder.im);
            return "libclang cannot parse them";
        }
        const char *obstacle = save(&builder, &words, manifest);
        if (words.count == builder.headers.unused_macros.count)
            return obstacle;
    }
}

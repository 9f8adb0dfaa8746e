/* Only an output that exists can cost anything. It is held against the files that the command was
 * given, then against the names that sources have, which catches `-o *.m`, and last against the
 * headers of each compilation. Finding those takes a parse, which is spared when the output holds
 * IR or object code, as it does when a command is run again. */
#include "compile/overwrite.h"

#include "frontend/frontend.h"
#include "support/file.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/words.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char source_extensions[] = ".m|.mm|.M|.c|.C|.cc|.cpp|.cxx|.c++|.swift|.h|.H|.hh|.hpp|"
                                        ".hxx|.inc|.inl|.ipp|.def|.pch|.gch|.modulemap|.cfg";

enum { DEEPEST_CONFIGURATION = 4 };

typedef struct {
    const OverwriteQuery *query;
    Diagnostics *diags;
    Map outputs; /* the identity of each that exists -> its path */
    bool may_be_header, is_safe;
} Guard;

typedef struct {
    uint64_t device, inode;
} FileIdentity;

/* Returns false for anything but a regular file. */
static bool identify(const char *path, FileIdentity *identity) {
    struct stat status;
    int failure = string_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    if (failure || !S_ISREG(status.st_mode))
        return false;
    *identity = (FileIdentity){status.st_dev, status.st_ino};
    return true;
}

static void protect(Guard *guard, const char *directory, const char *path, const char *role) {
    FileIdentity identity;
    if (!guard->is_safe || !identify(path_join(guard->query->arena, directory, path), &identity))
        return;
    const char *output = map_get_bytes(&guard->outputs, &identity, sizeof identity);
    if (!output)
        return;
    diag_report(guard->diags, DIAG_ERROR, NO_LOC, "writing %s would overwrite %s, %s", output, role,
                string_equal(path, "-") ? "which is read as stdin" : path);
    guard->is_safe = false;
}

static void protect_all(Guard *guard, const char *directory, const StringVec *paths,
                        const char *role) {
    for (size_t i = 0; i < paths->count; i++)
        protect(guard, directory, paths->items[i], role);
}

/* Any flag may name a file that is read, such as a list or a profile. So may the flags of a
 * configuration file, and it finds those that it includes from its own folder. */
static void protect_named_by_flags(Guard *guard, const char *directory, const StringVec *flags,
                                   unsigned depth) {
    Arena *arena = guard->query->arena;
    for (size_t i = 0; i < flags->count && depth < DEEPEST_CONFIGURATION; i++) {
        const char *word = flags->items[i], *previous = i ? flags->items[i - 1] : "";
        const char *name =
            *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word + (*word == '@');
        if (*name == '-' || string_starts_with(word, "-D") || string_equal(previous, "-D"))
            continue;
        protect(guard, directory, name, "an input");
        const char *path = path_join(arena, directory, name);
        Text text = text_new(arena);
        StringVec inner = {0};
        if ((*word == '@' || string_starts_with(word, "--config=") ||
             string_equal(previous, "--config")) &&
            file_is_regular(path) && file_read(path, &text)) {
            for (const char *line; (line = strsep(&text.data, "\n"));)
                words_split(arena, line, &inner);
            protect_named_by_flags(guard, path_directory(arena, path), &inner, depth + 1);
        }
    }
}

static void protect_named_inputs(Guard *guard) {
    const OverwriteQuery *query = guard->query;
    for (size_t i = 0; query->plan && i < query->plan->jobs.count; i++) {
        const CompileJob *job = &query->plan->jobs.items[i];
        protect(guard, job->directory, job->path, "a source");
        protect_named_by_flags(guard, job->directory, &job->flags, 0);
    }
    if (query->plan) {
        protect_all(guard, NULL, &query->plan->flag_files, "an input");
        protect_named_by_flags(guard, NULL, &query->plan->added_flags, 0);
    }
    if (query->options)
        protect(guard, query->options->directory, query->options->input, "a source");
    protect_all(guard, NULL, &query->inputs, "an input");
}

/* Enough of a file to tell its format by; "" if it cannot be read. */
static const char *opening_of(Arena *arena, const char *path) {
    char start[16];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return "";
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return arena_strndup(arena, start, length);
}

static bool is_compiled_code(const char *opening) {
    static const char *const signatures[] = {"; ModuleID = ", "BC\xC0\xDE", "\xDE\xC0\x17\x0B",
                                             "\177ELF", "\xCF\xFA\xED\xFE"};
    for (size_t i = 0; i < COUNT(signatures); i++)
        if (string_starts_with(opening, signatures[i]))
            return true;
    return false;
}

static bool is_named_like_source(const char *path) {
    return words_find_choice(source_extensions, path_extension(path), NULL);
}

static void protect_by_kind(Guard *guard, const char *output) {
    const OverwriteQuery *query = guard->query;
    if (string_equal(output, "-") || !file_is_regular(output))
        return;
    const char *real = file_real_path(query->arena, output);
    const char *opening = opening_of(query->arena, output);
    bool is_compiled = is_compiled_code(opening);
    guard->may_be_header |= !is_compiled;
    if (!is_compiled && !query->is_earlier_result &&
        (is_named_like_source(output) || is_named_like_source(real)))
        protect(guard, NULL, real, "a source");
    if (query->is_xml_report && *opening && *opening != '<' &&
        !string_starts_with(output, "/dev/") && !string_equal(path_extension(real), ".xml"))
        protect(guard, NULL, real, "something other than a report");
}

/* make quotes a space or a # with a backslash, and a $ with another. */
static void append_words_of_rule(const Text *rule, StringVec *words) {
    Text word = text_new(rule->arena);
    for (const char *at = rule->data; *at; at++) {
        if (*at == ' ' || *at == '\n') {
            vec_push(rule->arena, words, word.data);
            word = text_new(rule->arena);
            continue;
        }
        at += (*at == '\\' && (at[1] == ' ' || at[1] == '#')) || (*at == '$' && at[1] == '$');
        text_append_char(&word, *at);
    }
}

/* Only the preprocessor's list of dependencies has the files of #embed, and it is written only if
 * every header is found. The parser's flags name the rest, such as a file system overlay. */
static StringVec files_read_by(Arena *arena, const CompileOptions *options) {
    int list = anonymous_file_create();
    CompileOptions listing = *options;
    listing.frontend_words = (StringVec){0};
    words_split(
        arena,
        arena_printf(arena, "-dependency-file /proc/self/fd/%d -MT output -sys-header-deps", list),
        &listing.frontend_words);
    strings_append(arena, &listing.frontend_words, options->frontend_words.items,
                   options->frontend_words.count);
    StringVec paths = frontend_inclusions(arena, &listing);
    Text rule = text_new(arena);
    anonymous_file_read(list, &rule);
    close(list);
    append_words_of_rule(&rule, &paths);
    const StringVec *words = &options->frontend_words;
    for (size_t i = 1; i < words->count; i++)
        if (words_find_choice("-include|-imacros|-include-pch|-ivfsoverlay|-I", words->items[i - 1],
                              NULL))
            vec_push(arena, &paths, words->items[i]);
    return paths;
}

static void list_headers(void *context, size_t index, Text *answer) {
    Plan *plan = ((const Guard *)context)->query->plan;
    Diagnostics unwanted = diag_new(answer->arena);
    CompileOptions options;
    if (!plan_options_for_reading(answer->arena, plan, &plan->jobs.items[index], &unwanted,
                                  &options))
        return;
    StringVec paths = files_read_by(answer->arena, &options);
    for (size_t i = 0; i < paths.count; i++)
        text_append_bytes(answer, paths.items[i], strlen(paths.items[i]) + 1);
}

static bool protect_headers(void *context, const JobResult *result) {
    Guard *guard = context;
    const char *directory = guard->query->plan->jobs.items[result->index].directory;
    const Text *paths = &result->answer;
    for (size_t at = 0; result->answered && at < paths->length; at += strlen(paths->data + at) + 1)
        protect(guard, directory, paths->data + at, "a header");
    return guard->is_safe;
}

static void protect_included_files(Guard *guard) {
    const OverwriteQuery *query = guard->query;
    if (query->options) {
        StringVec paths = files_read_by(query->arena, query->options);
        protect_all(guard, query->options->directory, &paths, "a header");
    }
    if (!query->plan)
        return;
    PoolRequest request = {query->plan->jobs.count, .capture_output = true, .context = guard,
                           .run = list_headers, .finish = protect_headers};
    if (!pool_run(&request) && guard->is_safe) {
        diag_report(guard->diags, DIAG_ERROR, NO_LOC, "cannot run workers");
        guard->is_safe = false;
    }
}

bool overwrite_is_safe(const OverwriteQuery *query, Diagnostics *diags) {
    Guard guard = {query, diags, .is_safe = true};
    for (size_t i = 0; i < query->outputs.count; i++) {
        const char *output = query->outputs.items[i];
        FileIdentity identity;
        if (!string_equal(output, "-") && identify(output, &identity))
            map_put_bytes(query->arena, &guard.outputs, &identity, sizeof identity, output);
    }
    protect_named_inputs(&guard);
    for (size_t i = 0; i < query->outputs.count; i++)
        protect_by_kind(&guard, query->outputs.items[i]);
    if (guard.is_safe && guard.may_be_header)
        protect_included_files(&guard);
    return guard.is_safe;
}

#include "match/settings.h"

#include "match/span.h"
#include "support/file.h"
#include "support/map.h"
#include "support/path.h"
#include "support/words.h"

#include <limits.h>
#include <sys/param.h>

enum { DEFAULT_DUMP_CONTEXT = 5, FARTHEST_SUGGESTION = 64, MOST_RESPONSE_FILES = 1000 };

typedef enum {
    OPTION_FLAG,   /* a bool */
    OPTION_STRING, /* a string; the last one given */
    OPTION_LIST,   /* a StringVec */
    OPTION_COMMA_LIST,
    OPTION_DUMP,
    OPTION_DUMP_FILTER,
    OPTION_DUMP_CONTEXT,
} OptionKind;

typedef struct {
    const char *name, *value_name;
    OptionKind kind;
    size_t field;
    const char *help;
} Option;

#define FIELD(name) offsetof(Settings, name)

static const Option options[] = {
    {"input-file", "FILE", OPTION_STRING, FIELD(input_file), "read this and not stdin"},
    {"check-prefix", "P", OPTION_LIST, FIELD(check_prefixes), "obey P: and not CHECK:; may repeat"},
    {"check-prefixes", "P,Q", OPTION_COMMA_LIST, FIELD(check_prefixes), "several at once"},
    {"comment-prefixes", "P,Q", OPTION_COMMA_LIST, FIELD(comment_prefixes),
     "these start comments, and not COM: and RUN:"},
    {"allow-unused-prefixes", NULL, OPTION_FLAG, FIELD(allow_unused_prefixes),
     "a prefix need not have a directive"},
    {"allow-empty", NULL, OPTION_FLAG, FIELD(allow_empty), "the input may be empty"},
    {"implicit-check-not", "PATTERN", OPTION_LIST, FIELD(implicit_nots),
     "add this CHECK-NOT between all directives"},
    {"match-full-lines", NULL, OPTION_FLAG, FIELD(match_full_lines),
     "a positive match must cover its line"},
    {"strict-whitespace", NULL, OPTION_FLAG, FIELD(strict_whitespace),
     "spaces and tabs must match exactly"},
    {"ignore-case", NULL, OPTION_FLAG, FIELD(ignore_case), "letters match in either case"},
    {"enable-var-scope", NULL, OPTION_FLAG, FIELD(enable_var_scope),
     "CHECK-LABEL clears variables without a $"},
    {"allow-deprecated-dag-overlap", NULL, OPTION_FLAG, FIELD(allow_dag_overlap),
     "CHECK-DAG matches may overlap"},
    {"dump-input", "WHEN", OPTION_DUMP, 0, "show the input: fail, always, never, or help"},
    {"dump-input-filter", "LINES", OPTION_DUMP_FILTER, 0,
     "error, annotation, annotation-full or all"},
    {"dump-input-context", "N", OPTION_DUMP_CONTEXT, 0, "lines to show around those (5)"},
    {"v", NULL, OPTION_FLAG, FIELD(verbose), "report good matches too"},
    {"vv", NULL, OPTION_FLAG, FIELD(very_verbose), "and discarded or absent ones"},
    {"color", NULL, OPTION_FLAG, FIELD(colour), "use colour (default: on a terminal)"},
    {"readable", NULL, OPTION_FLAG, FIELD(readable), "explain a failure in about ten lines"},
    {"strict", NULL, OPTION_FLAG, FIELD(strict), "fail on a directive that checks nothing"},
    {"no-warnings", NULL, OPTION_FLAG, FIELD(no_warnings), "do not warn of such directives"},
    {"version", NULL, OPTION_FLAG, FIELD(version), "print the version"},
    {"help", NULL, OPTION_FLAG, FIELD(help), "print this text"},
    {"h", NULL, OPTION_FLAG, FIELD(help), NULL},
    {"help-hidden", NULL, OPTION_FLAG, FIELD(help), NULL},
    {"help-list", NULL, OPTION_FLAG, FIELD(help), NULL},
    {"help-list-hidden", NULL, OPTION_FLAG, FIELD(help), NULL},
    /* Every program of LLVM's takes these, and they have no bearing on a match. */
    {"stats", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"stats-json", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"sort-timers", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"track-memory", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"disable-symbolication", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"print-options", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"print-all-options", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"print-debug-counter", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"print-debug-counter-queries", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"debug-counter-break-on-last", NULL, OPTION_FLAG, FIELD(unused_flag), NULL},
    {"rng-seed", "N", OPTION_STRING, FIELD(unused_text), NULL},
    {"info-output-file", "FILE", OPTION_STRING, FIELD(unused_text), NULL},
    {"crash-diagnostics-dir", "FOLDER", OPTION_STRING, FIELD(unused_text), NULL},
};

/* Each list ends with NULL; those of the enumerations start at the value 1. */
static const char *const dump_names[] = {"never", "fail", "always", "help", NULL};
static const char *const filter_names[] = {"error", "annotation", "annotation-full", "all", NULL};
static const char *const true_names[] = {"", "1", "true", "True", "TRUE", NULL};
static const char *const false_names[] = {"0", "false", "False", "FALSE", NULL};

typedef struct {
    Arena *arena;
    Settings *settings;
    const char *path, *program;
    StringVec words;
    size_t next, file_count;
    bool has_context;
    Text *err;
} Parser;

/* Counts from 1; 0 if absent. */
static unsigned rank_in(const char *const *names, const char *name) {
    for (unsigned i = 0; names[i]; i++)
        if (string_equal(names[i], name))
            return i + 1;
    return 0;
}

static const char *dashes_for(const char *name) {
    return name[1] ? "--" : "-";
}

PRINTF_LIKE(3, 4) static void reject(Parser *parser, const char *name, const char *format, ...) {
    text_printf(parser->err, "%s: for the %s%s option: ", parser->program, dashes_for(name), name);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(parser->err, format, arguments);
    va_end(arguments);
    text_append_char(parser->err, '\n');
}

static unsigned choose(Parser *parser, const Option *option, const char *const *names,
                       const char *value, unsigned current) {
    unsigned rank = rank_in(names, value);
    if (!rank)
        reject(parser, option->name, "Cannot find option named '%s'!", value);
    return MAX(rank, current);
}

static void set_context(Parser *parser, const Option *option, const char *value) {
    Span rest = span_of(value);
    size_t count;
    if (!span_take_count(&rest, &count) || !span_is_empty(rest) || count > UINT_MAX)
        reject(parser, option->name, "'%s' value invalid for uint argument!", value);
    parser->settings->dump_context = MAX(parser->settings->dump_context, count);
    parser->has_context = true;
}

static void add_each(Arena *arena, StringVec *list, const char *value) {
    for (const char *comma; (comma = strchr(value, ',')); value = comma + 1)
        vec_push(arena, list, arena_strndup(arena, value, (size_t)(comma - value)));
    vec_push(arena, list, value);
}

static void apply(Parser *parser, const Option *option, const char *value) {
    Settings *settings = parser->settings;
    void *field = (char *)settings + option->field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = rank_in(true_names, value);
        if (!rank_in(true_names, value) && !rank_in(false_names, value))
            reject(parser, option->name, "'%s' is invalid value for boolean argument! Try 0 or 1",
                   value);
        break;
    case OPTION_STRING: *(const char **)field = value; break;
    case OPTION_LIST: vec_push(parser->arena, (StringVec *)field, value); break;
    case OPTION_COMMA_LIST: add_each(parser->arena, field, value); break;
    case OPTION_DUMP:
        settings->dump = choose(parser, option, dump_names, value, settings->dump);
        break;
    case OPTION_DUMP_FILTER:
        settings->dump_filter = choose(parser, option, filter_names, value, settings->dump_filter);
        break;
    case OPTION_DUMP_CONTEXT: set_context(parser, option, value); break;
    }
}

static void reject_unknown(Parser *parser, const char *word, const Option *nearest,
                           const char *assignment) {
    text_printf(parser->err, "%s: Unknown command line argument '%s'.  Try: '%s --help'\n",
                parser->program, word, parser->path);
    text_printf(parser->err, "%s: Did you mean '%s%s%s'?\n", parser->program,
                dashes_for(nearest->name), nearest->name, nearest->value_name ? assignment : "");
}

static const Option *nearest_option(Span name) {
    const Option *nearest = options;
    size_t least = FARTHEST_SUGGESTION;
    for (const Option *option = options; least && option < options + COUNT(options); option++) {
        size_t distance = span_distance(name, span_of(option->name), least);
        if (distance < least) {
            least = distance;
            nearest = option;
        }
    }
    return nearest;
}

static void parse_option(Parser *parser, const char *word) {
    const char *text = word + (word[1] == '-' ? 2 : 1);
    Span name = {text, strchrnul(text, '=')};
    const Option *option = nearest_option(name);
    if (string_equal(text, "D"))
        reject(parser, text, "requires a value!");
    else if (*text == 'D')
        vec_push(parser->arena, &parser->settings->definitions, text + 1);
    else if (string_starts_with(text, "vvv") && !text[strspn(text, "v")])
        parser->settings->very_verbose = true;
    else if (!span_equal(name, span_of(option->name)))
        reject_unknown(parser, word, option, name.end);
    else if (*name.end || option->kind == OPTION_FLAG)
        apply(parser, option, *name.end ? name.end + 1 : "");
    else if (parser->next < parser->words.count)
        apply(parser, option, parser->words.items[parser->next++]);
    else
        reject(parser, option->name, "requires a value!");
}

/* To LLVM a backslash escapes everywhere, and the end of the text closes a quotation. */
static void add_words(Parser *parser, const char *text) {
    words_split_as(parser->arena, &(Quoting){.separators = " \t\r\n"}, text, &parser->words);
}

/* A word @FILE gives way to the file's words. If there is no such file, it stays as it is. */
static void read_response_files(Parser *parser, const char *directory) {
    StringVec *words = &parser->words;
    for (size_t i = 0, file_count = 0; i < words->count;) {
        Text text = text_new(parser->arena);
        const char *word = words->items[i];
        if (*word != '@' || string_equal(word, "@-") ||
            !file_read(path_join(parser->arena, directory, word + 1), &text)) {
            i++;
            continue;
        }
        if (++file_count > MOST_RESPONSE_FILES) {
            text_printf(parser->err, "%s: '%s' is past the limit of %d response files\n",
                        parser->program, word, MOST_RESPONSE_FILES);
            return;
        }
        StringVec old = *words;
        *words = (StringVec){0};
        strings_append(parser->arena, words, old.items, i);
        add_words(parser, text.data + byte_order_mark_length(text.data, text.length));
        strings_append(parser->arena, words, old.items + i + 1, old.count - i - 1);
    }
}

static void fill_defaults(Parser *parser) {
    Settings *settings = parser->settings;
    settings->has_default_check_prefix = !settings->check_prefixes.count;
    if (settings->has_default_check_prefix)
        add_each(parser->arena, &settings->check_prefixes, "CHECK");
    settings->has_default_comment_prefixes = !settings->comment_prefixes.count;
    if (settings->has_default_comment_prefixes)
        add_each(parser->arena, &settings->comment_prefixes, "COM,RUN");
    settings->verbose |= settings->very_verbose;
    if (!settings->dump)
        settings->dump = settings->readable ? DUMP_NEVER : DUMP_FAIL;
    if (!settings->dump_filter)
        settings->dump_filter = settings->dump == DUMP_ALWAYS ? FILTER_ALL : FILTER_ERROR;
    if (!parser->has_context)
        settings->dump_context = DEFAULT_DUMP_CONTEXT;
}

bool settings_parse(Settings *settings, const FilecheckRequest *request, Text *err) {
    *settings = (Settings){.input_file = "-",
                           .colour = request->colour,
                           .strict = request->strict,
                           .readable = request->style == REPORT_READABLE};
    Parser parser = {.arena = err->arena, .settings = settings, .err = err};
    parser.path = request->arguments[0];
    parser.program = path_name(parser.path);
    size_t err_length = err->length;
    if (request->environment_options)
        add_words(&parser, request->environment_options);
    for (size_t i = 1; i < request->argument_count; i++)
        vec_push(parser.arena, &parser.words, request->arguments[i]);
    read_response_files(&parser, request->directory);
    for (bool only_files = false; parser.next < parser.words.count;) {
        const char *word = parser.words.items[parser.next++];
        if (only_files || word[0] != '-' || !word[1]) {
            settings->check_file = word;
            parser.file_count++;
        } else if (string_equal(word, "--")) {
            only_files = true;
        } else {
            parse_option(&parser, word);
        }
    }
    if (parser.file_count > 1)
        text_printf(err,
                    "%s: Too many positional arguments specified!\n"
                    "Can specify at most 1 positional arguments: See: %s --help\n",
                    parser.program, parser.path);
    fill_defaults(&parser);
    return err->length == err_length;
}

static bool check_prefixes(const StringVec *prefixes, const char *kind, Map *seen, Text *err) {
    for (size_t i = 0; i < prefixes->count; i++) {
        const char *prefix = prefixes->items[i], *end = prefix;
        while (byte_is_word(*end) || *end == '-')
            end++;
        const char *rule = !*prefix ? "not be the empty string"
                           : *end   ? "start with a letter and contain only alphanumeric "
                                      "characters, hyphens, and underscores"
                           : map_get(seen, prefix) ? "be unique among check and comment prefixes"
                                                   : NULL;
        if (rule) {
            text_printf(err, "error: supplied %s prefix must %s", kind, rule);
            text_append(err, *prefix ? arena_printf(err->arena, ": '%s'\n", prefix) : "\n");
            return false;
        }
        map_put(err->arena, seen, prefix, prefix);
    }
    return true;
}

bool settings_check_prefixes(const Settings *settings, Text *err) {
    Map seen = {0};
    /* A clash with a default is blamed on the prefix that was given. */
    if (settings->has_default_comment_prefixes)
        return check_prefixes(&settings->comment_prefixes, "comment", &seen, err) &&
               check_prefixes(&settings->check_prefixes, "check", &seen, err);
    return check_prefixes(&settings->check_prefixes, "check", &seen, err) &&
           check_prefixes(&settings->comment_prefixes, "comment", &seen, err);
}

static void print_option(Text *out, const char *usage, const char *help) {
    text_printf(out, "  %-32s%s\n", usage, help);
}

void settings_print_help(const char *program, Text *out) {
    text_printf(out,
                "usage: %s [OPTION]... CHECK-FILE\n\n"
                "Matches stdin against the CHECK lines in CHECK-FILE, as FileCheck 22 does.\n"
                "Options take one dash or two, and are also read from FILECHECK_OPTS.\n\n",
                program);
    print_option(out, "-DNAME=TEXT", "define a string variable");
    print_option(out, "-D#[FORMAT,]NAME=EXPRESSION", "define a numeric variable");
    for (const Option *option = options; option < options + COUNT(options); option++)
        if (option->help)
            print_option(out,
                         arena_printf(out->arena, "%s%s%s%s", dashes_for(option->name),
                                      option->name, option->value_name ? "=" : "",
                                      option->value_name ? option->value_name : ""),
                         option->help);
    text_printf(out,
                "\nExit status: 0 a match; 1 a mismatch or a bad option; 2 bad checks or files.\n\n"
                "Examples:\n"
                "  arcrepro lower loop.m | %s loop.m\n"
                "  %s --readable --check-prefixes=CHECK,ARM64 --input-file loop.ll loop.m\n",
                program, program);
}

StringVec settings_options(Arena *arena, const Settings *settings, const StringVec *words) {
    StringVec kept = {0};
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (string_ends_with(word, "-input-file"))
            i++;
        else if (!string_equal(word, settings->check_file) &&
                 !string_starts_with(word + (word[0] && word[1] == '-'), "-input-file="))
            vec_push(arena, &kept, word);
    }
    return kept;
}

Settings settings_of_options(Arena *arena, const StringVec *given) {
    StringVec words = {0};
    vec_push(arena, &words, "FileCheck");
    strings_append(arena, &words, given->items, given->count);
    Settings settings;
    Text complaints = text_new(arena);
    settings_parse(&settings,
                   &(FilecheckRequest){.arguments = words.items, .argument_count = words.count},
                   &complaints);
    return settings;
}

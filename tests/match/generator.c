#include "match/generator.h"

#include <string.h>

typedef struct {
    Arena *arena;
    uint64_t state;
    Job job;
    bool has_second_prefix;
    const char *values[3]; /* what the variables A, B and $C should hold by now */
    bool has_number;
    bool has_backreferences;
} Generator;

static const char *const names[] = {"A", "B", "$C"};

static const char *const words[] = {"a",  "b",  "ab", "aab", "Ab",  "%x",   "%y1", "%12", "0",
                                    "1",  "2",  "10", "007", "-3",  "0x1f", "FF",  "=",   "call",
                                    "@f", "(a", "b)", "a.b", "[a]", "{",    "*",   "\\",  "\""};

static const char *const wildcards[] = {".*",
                                        ".+",
                                        "[^ ]+",
                                        "[^ ]*",
                                        "%?[a-z0-9]+",
                                        "(a|ab|b|.+)",
                                        "[^ ]{1,4}.?",
                                        "[[:graph:]]+",
                                        "(.)+",
                                        "[[:alnum:]%@]*.*",
                                        "x|[^ ]+",
                                        "(..)*.?",
                                        "[[:<:]].*",
                                        "(a*b*)+.*",
                                        ".*[[:space:]]?",
                                        "([^ ]|\\.\\.)+",
                                        "(^| )?[^ ]+($| )?"};

static const char *const numeric_definitions[] = {
    "#", "#N:", "#N:", "#%d,D:", "#%x,H:", "#%#x,", "#%.2u,P:", "#%X, U :", "#%.3d,"};

static const char *const numeric_uses[] = {
    "#N",           "#N+1",    "#N - 1",          "#mul(N,2)",
    "#%d,sub(N,4)", "#M:N+0",  "#%.3u,max(N,7)",  "#==div(N,2)",
    "#%x,H",        "#H+N",    "#(N+1)-min(N,1)", "#D",
    "@LINE",        "@LINE-1", "#@LINE+1",        "#%#x,0x1f"};

static const char *const suffixes[] = {"",       "",         "",         "-NEXT",
                                       "-NEXT",  "-SAME",    "-DAG",     "-DAG",
                                       "-LABEL", "-COUNT-1", "-COUNT-2", "{LITERAL}"};

static const char *const damage[] = {"{",    "}",    "[",      "]", "[[", "]]", "{{", "}}", "(",
                                     ")",    "|",    "*",      "+", "?",  "^",  "$",  "#",  ":",
                                     "-",    "_",    ",",      " ", "\t", "\n", "\r", "\\", "\r\n",
                                     "-NOT", "COM:", "CHECK:", "a", "1",  "@",  "%",  ".",  "\xe9"};

static const char *const options[] = {"--strict-whitespace",
                                      "-ignore-case",
                                      "--enable-var-scope",
                                      "--allow-empty",
                                      "--allow-deprecated-dag-overlap",
                                      "--allow-unused-prefixes",
                                      "--implicit-check-not=call",
                                      "-implicit-check-not={{F+}}",
                                      "-DA=a",
                                      "-DB=",
                                      "-D#N=1",
                                      "-D#%x,H=31",
                                      "-v",
                                      "-vv",
                                      "--color",
                                      "--dump-input=never",
                                      "--dump-input=always",
                                      "--dump-input-context=0",
                                      "--dump-input-filter=annotation",
                                      "--dump-input-filter=annotation-full"};

/* SplitMix64. */
static size_t below(Generator *generator, size_t bound) {
    uint64_t bits = generator->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ bits >> 31) % bound;
}

#define PICK(generator, table) ((table)[below((generator), COUNT(table))])

static bool one_in(Generator *generator, size_t odds) {
    return below(generator, odds) == 0;
}

static void write_word_pattern(Generator *generator, const char *word) {
    Text *checks = &generator->job.checks;
    size_t variable = below(generator, COUNT(names));
    const char *value = generator->values[variable];
    if ((value && string_equal(value, word)) || one_in(generator, 100)) {
        text_printf(checks, "[[%s]]", names[variable]);
    } else if (strchr("0123456789-F", *word) && one_in(generator, 2)) {
        bool uses = generator->has_number && one_in(generator, 2);
        text_printf(checks, "[[%s]]",
                    uses ? PICK(generator, numeric_uses) : PICK(generator, numeric_definitions));
        generator->has_number = true;
    } else if (one_in(generator, 6)) {
        text_printf(checks, "{{%s}}", PICK(generator, wildcards));
    } else if (one_in(generator, 5)) {
        text_printf(checks, "[[%s:%s]]", names[variable], PICK(generator, wildcards));
        generator->values[variable] = word;
    } else {
        text_append(checks, word);
    }
}

static void start_directive(Generator *generator, const char *suffix) {
    bool is_second = generator->has_second_prefix && one_in(generator, 3);
    text_printf(&generator->job.checks, "; %s%s:", is_second ? "CHECK-B" : "CHECK", suffix);
}

static void write_line(Generator *generator) {
    Job *job = &generator->job;
    size_t count = below(generator, 5);
    bool is_first = !job->checks.length, is_checked = is_first || !one_in(generator, 4);
    if (one_in(generator, 8)) {
        start_directive(generator, "-NOT");
        write_word_pattern(generator, PICK(generator, words));
        text_append_char(&job->checks, '\n');
    }
    const char *suffix = !count                             ? "-EMPTY"
                         : is_first || one_in(generator, 3) ? ""
                                                            : PICK(generator, suffixes);
    is_checked &= count || !is_first;
    if (is_checked)
        start_directive(generator, suffix);
    for (size_t i = 0; i < count; i++) {
        const char *word = words[below(generator, 1 + below(generator, COUNT(words)))];
        text_printf(&job->input, "%s%s", one_in(generator, 10) ? " \t" : i ? " " : "", word);
        text_append(&job->checks, is_checked && i ? " " : "");
        if (is_checked && string_equal(suffix, "-LABEL"))
            text_append(&job->checks, word);
        else if (is_checked)
            write_word_pattern(generator, word);
    }
    text_append(&job->checks, is_checked ? "\n" : "");
    text_append_char(&job->input, '\n');
}

static void write_regex(Generator *generator, unsigned depth) {
    static const char *const atoms[] = {"a", "a",    "b",    "b",          "c",
                                        ".", "[ab]", "[^a]", "[[:space:]]"};
    static const char *const anchors[] = {"^", "^", "$", "$", "[[:<:]]", "[[:>:]]"};
    static const char *const repeats[] = {"", "", "", "*", "*", "+", "?", "{2}()", "{0,2}()"};
    Text *checks = &generator->job.checks;
    for (size_t count = 1 + below(generator, 3); count; count--) {
        if (one_in(generator, 10))
            text_append(checks, PICK(generator, anchors));
        if (depth < 2 && one_in(generator, 4)) {
            text_append_char(checks, '(');
            write_regex(generator, depth + 1);
            text_append_char(checks, ')');
        } else if (generator->has_backreferences && one_in(generator, 4)) {
            text_printf(checks, "\\%zu", 1 + below(generator, 2));
        } else {
            text_append(checks, PICK(generator, atoms));
        }
        text_append(checks, PICK(generator, repeats));
        text_append(checks, count > 1 && one_in(generator, 5) ? "|" : "");
    }
}

/* Ambiguous regexes side by side, with -v to show which took what. */
static void write_regex_job(Generator *generator) {
    Job *job = &generator->job;
    /* A long line is what makes the search keep a record of the places that it has tried. */
    bool is_long = one_in(generator, 4);
    for (size_t length = 1 + below(generator, is_long ? 400 : 30); length; length--)
        text_append_char(&job->input, "aaaabbbc \n"[below(generator, is_long ? 9 : 10)]);
    generator->has_backreferences = !is_long && one_in(generator, 8);
    text_append(&job->checks, "CHECK: ");
    for (size_t count = 1 + below(generator, 3); count; count--) {
        text_printf(&job->checks, "[[V%zu:", count);
        if (generator->has_backreferences)
            text_append(&job->checks, one_in(generator, 2) ? "(a?)([ab])" : "(b)*(.+)");
        write_regex(generator, 0);
        text_append(&job->checks, one_in(generator, 4) ? "]]a" : "]]");
    }
    text_append_char(&job->checks, '\n');
    vec_push(generator->arena, &job->options, "-v");
    vec_push(generator->arena, &job->options, "--dump-input=always");
}

/* Each of the small languages, with its tokens in any order. */
static void write_soup_job(Generator *generator) {
    static const struct {
        const char *before, *after, *tokens[24];
    } languages[] = {
        {"CHECK: [[#",
         "]]",
         {"N", "H", "N:", "M:",   "%x,",  "%.2d,", "%#X,",  "%",
          ",", "+", "+",  "-",    "1",    "0x1f",  "09",    "18446744073709551616",
          " ", "(", ")",  "add(", "div(", "==",    "@LINE", "$"}},
        {"CHECK: {{", " ?}}", {"a",   "1", "(", ")", "[",         "]",     "[^",    "-",
                               "|",   "*", "+", "?", "{1",        ",",     "2}",    "\\",
                               "\\.", "^", "$", ".", "[:digit:]", "[.a.]", "[=a=]", "(a)"}},
        {"CHECK: [[", "]]", {"A",     "A",  "B",  "N", ":", ":",     "$",    "@",
                             "@LINE", "+",  "-",  "1", " ", "]] [[", "]][[", "[",
                             "]",     "\\", ".*", "a", "_", "#",     "(",    ")"}},
        {"CHECK: a\nCHECK", ": 1", {"-",    "-",   "-",     "_",     "NEXT",    "NOT",
                                    "SAME", "DAG", "EMPTY", "LABEL", "-COUNT-", "1",
                                    "2",    "0",   "{",     "}",     "LITERAL", "{LITERAL}",
                                    ",",    " ",   ":",     "CHECK", "COM",     "-NOT"}},
    };
    Job *job = &generator->job;
    size_t language = below(generator, COUNT(languages));
    text_append(&job->checks, languages[language].before);
    for (size_t count = 1 + below(generator, 6); count; count--)
        text_append(&job->checks, PICK(generator, languages[language].tokens));
    text_printf(&job->checks, "%s\n", languages[language].after);
    text_append(&job->input, "a 1 aa 1f\n2 -01 a1\n");
    vec_push(generator->arena, &job->options, "-D#N=1");
    vec_push(generator->arena, &job->options, "-D#%x,H=31");
}

static void mutate(Generator *generator, Text *text) {
    size_t at = below(generator, text->length + 1);
    size_t resume = at + (at < text->length && one_in(generator, 2));
    const char *inserted = one_in(generator, 3) ? "" : PICK(generator, damage);
    Text mutant = text_new(generator->arena);
    text_printf(&mutant, "%.*s%s%s", (int)at, text->data, inserted, text->data + resume);
    *text = mutant;
}

Job generate_job(Arena *arena, uint64_t seed) {
    Generator generator = {arena, seed, .job = {text_new(arena), text_new(arena)}};
    Job *job = &generator.job;
    if (one_in(&generator, 4)) {
        write_regex_job(&generator);
    } else if (one_in(&generator, 4)) {
        write_soup_job(&generator);
    } else {
        generator.has_second_prefix = one_in(&generator, 6);
        if (generator.has_second_prefix)
            vec_push(arena, &job->options, "--check-prefixes=CHECK,CHECK-B");
        for (size_t count = 1 + below(&generator, 8); count; count--)
            write_line(&generator);
    }
    while (one_in(&generator, 3))
        mutate(&generator, one_in(&generator, 3) ? &job->input : &job->checks);
    for (size_t i = 0; i < COUNT(options); i++)
        if (one_in(&generator, 10))
            vec_push(arena, &job->options, options[i]);
    if (one_in(&generator, 10))
        vec_push(arena, &job->options, "--match-full-lines");
    return *job;
}

/* First the prefixes of all the file's runs are collected. Then the word that opens each line or
 * trailing comment is held against them. A known prefix may lack its colon. An unknown word with
 * a colon is a misspelling if it is one edit from a prefix or a suffix, and otherwise an unused
 * prefix, provided that every run is known and the line does not read as prose. Last, the parsed
 * patterns are searched for a regex or a variable that has lost a bracket. */
#include "match/lint.h"

#include <stdlib.h>

enum { SHORTEST_GUESSED_PREFIX = 4, NOT_SIMILAR = 3, FEWEST_WORDS_OF_PROSE = 4 };

/* Words with a colon that mean something to lit or to people. */
static const char *const keywords[] = {
    "RUN",      "COM",           "REQUIRES", "UNSUPPORTED", "XFAIL",    "DEFINE",
    "REDEFINE", "ALLOW_RETRIES", "TODO",     "FIXME",       "NOTE",     "NB",
    "XXX",      "HACK",          "BUG",      "WARNING",     "IMPORTANT"};

/* After one of these, a prefix is being talked about: "CHECK lines below are generated". */
static const char *const prose_words[] = {"line", "directive", "prefix", "pattern", "is ", "and "};

typedef struct {
    Arena *arena;
    const Variables *variables;
    StringVec prefixes;   /* the check prefixes of this run and of the file's other runs */
    StringVec comments;   /* the comment prefixes and the keywords */
    bool knows_every_run; /* so that any other prefix is unused */
    Map unused;           /* the prefixes that have had their one warning */
    ProblemVec problems;
} Linter;

PRINTF_LIKE(3, 4) static void warn(Linter *linter, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(linter->arena, &linter->problems,
             (Problem){at, arena_vprintf(linter->arena, format, arguments)});
    va_end(arguments);
}

static void add_prefix(Linter *linter, Span prefix) {
    if (!span_is_empty(prefix) && !span_is_among(prefix, &linter->prefixes) &&
        !span_is_among(prefix, &linter->comments))
        vec_push(linter->arena, &linter->prefixes,
                 arena_strndup(linter->arena, prefix.start, span_length(prefix)));
}

/* Reads the value of each -...-prefix or -...-prefixes option. Returns false if one is computed. */
static bool add_option_prefixes(Linter *linter, Span text, const char *option) {
    bool is_plain = true;
    for (const char *found; (found = span_find(text, option));) {
        text.start = found;
        prefix_take_word(&text);
        do {
            while (!span_is_empty(text) && span_find_byte(span_of("= \t\"'"), *text.start))
                text.start++;
            add_prefix(linter, prefix_take_word(&text));
        } while (span_take(&text, ","));
        is_plain &= span_is_empty(text) || !span_find_byte(span_of("%$\\"), *text.start);
    }
    return is_plain;
}

/* Without a runner to ask, RUN lines are read loosely: a prefix too many only costs a warning. */
static void read_run_lines(Linter *linter, Span file) {
    bool is_plain = add_option_prefixes(linter, file, "-check-prefix");
    is_plain &= add_option_prefixes(linter, file, "-comment-prefix");
    linter->knows_every_run = is_plain && span_find(file, "RUN:");
    Text commands = text_new(linter->arena);
    for (const char *found; (found = span_find(file, "RUN:"));) {
        Span line = span_trim_right(span_first_line((Span){found, file.end}));
        file.start = line.end;
        span_append(&commands, line);
        text_append(&commands, line.end[-1] == '\\' ? "" : "|");
    }
    for (char *rest = commands.data, *command; (command = strsep(&rest, "|"));)
        if (strcasestr(command, "FileCheck") && !strstr(command, "-check-prefix"))
            add_prefix(linter, span_of("CHECK"));
}

static Span upper_case(Arena *arena, Span word) {
    char *copy = arena_strndup(arena, word.start, span_length(word));
    for (char *at = copy; *at; at++)
        if (byte_is_letter(*at))
            *at = (char)(byte_to_lower(*at) - 'a' + 'A');
    return span_of(copy);
}

/* One byte added, dropped or replaced, or two neighbours swapped. */
static bool is_one_slip_from(Span typed, Span meant) {
    if (span_distance(typed, meant, NOT_SIMILAR) <= 1)
        return true;
    size_t length = span_length(typed), i = 0;
    if (length != span_length(meant))
        return false;
    while (typed.start[i] == meant.start[i])
        i++;
    return typed.start[i] == meant.start[i + 1] && typed.start[i + 1] == meant.start[i] &&
           memcmp(typed.start + i + 2, meant.start + i + 2, length - i - 2) == 0;
}

/* The suffix, with its hyphen, that `typed` is a slip for; or NULL. */
static const char *guess_suffix(Arena *arena, Span typed) {
    typed = upper_case(arena, typed);
    if (!span_take(&typed, "-"))
        span_take(&typed, "_");
    Span count = {typed.end, typed.end};
    while (count.start > typed.start && byte_is_digit(count.start[-1]))
        count.start--;
    Span stem = {typed.start, count.start - (count.start > typed.start && count.start[-1] == '-')};
    if (is_one_slip_from(stem, span_of(directive_suffix(DIRECTIVE_COUNT))))
        return arena_printf(arena, "-COUNT-%.*s",
                            SPAN_ARGUMENTS(span_is_empty(count) ? span_of("<n>") : count));
    for (DirectiveKind kind = DIRECTIVE_NEXT; kind < DIRECTIVE_COUNT; kind++)
        if (is_one_slip_from(typed, span_of(directive_suffix(kind))))
            return arena_printf(arena, "-%s", directive_suffix(kind));
    return NULL;
}

/* The part of a word that is a correctly spelled suffix; it may be empty. */
static Span suffix_of(Arena *arena, Span word) {
    for (const char *at = word.start + 1; at < word.end; at++) {
        if (*at != '-')
            continue;
        Span rest = span_of(arena_printf(arena, "%.*s:", (int)(word.end - at), at));
        if (directive_take_suffix(&rest, &(Directive){0}) == SPELLING_GOOD)
            return (Span){at, word.end};
    }
    return span_at(word.end);
}

static bool is_slip_for_prefix(const Linter *linter, Span stem, const char *prefix) {
    if (span_equal(upper_case(linter->arena, stem), upper_case(linter->arena, span_of(prefix))))
        return true;
    /* CHECK2 and ARM7 may be the prefixes of runs that we cannot see. */
    if (!linter->knows_every_run && (span_starts_with(stem, prefix) || byte_is_digit(stem.end[-1])))
        return false;
    return strlen(prefix) >= SHORTEST_GUESSED_PREFIX && is_one_slip_from(stem, span_of(prefix));
}

static const char *guess_directive(const Linter *linter, Span word, Span suffix) {
    Span stem = {word.start, suffix.start};
    for (size_t i = 0; i < linter->prefixes.count; i++) {
        const char *prefix = linter->prefixes.items[i];
        Span rest = word;
        const char *meant = span_take(&rest, prefix) ? guess_suffix(linter->arena, rest) : NULL;
        if (meant)
            return arena_printf(linter->arena, "%s%s", prefix, meant);
    }
    /* "Check: that x" is prose. */
    if (span_is_empty(suffix) && !span_equal(word, upper_case(linter->arena, word)))
        return NULL;
    for (size_t i = 0; i < linter->prefixes.count; i++)
        if (is_slip_for_prefix(linter, stem, linter->prefixes.items[i]))
            return arena_printf(linter->arena, "%s%.*s", linter->prefixes.items[i],
                                SPAN_ARGUMENTS(suffix));
    return NULL;
}

static bool has_any(Span text, const char *bytes) {
    for (; *bytes; bytes++)
        if (span_find_byte(text, *bytes))
            return true;
    return false;
}

static Span first_part(Span word) {
    const char *hyphen = span_find_byte(word, '-');
    return (Span){word.start, hyphen ? hyphen : word.end};
}

/* ARM-O2 is, where a run uses ARM or ARM-O0. */
static bool is_kin_of_a_prefix(const Linter *linter, Span word) {
    Span family = first_part(word);
    for (size_t i = 0; i < linter->prefixes.count; i++)
        if (span_equal(family, first_part(span_of(linter->prefixes.items[i]))))
            return true;
    return false;
}

/* "X86: movl %eax" is, but not "ARC: the callee keeps it", "PR123: crash" or "SEEN-IN: 19 22". */
static bool is_directive_of_some_run(const Linter *linter, Span word, Span suffix, Span pattern) {
    if (!span_is_empty(suffix) || span_starts_with(word, "CHECK"))
        return true;
    if (!has_any(pattern, "%@{[=") && !is_kin_of_a_prefix(linter, word) &&
        span_find_byte(word, '-'))
        return false;
    Span number = word;
    if (!byte_is_letter(*word.start) || !span_equal(word, upper_case(linter->arena, word)) ||
        (span_take(&number, "PR") && span_take_count(&number, &(size_t){0})))
        return false;
    size_t spaces = 0;
    pattern = span_trim(pattern);
    for (const char *at = pattern.start; at < pattern.end; at++)
        spaces += *at == ' ';
    return !span_is_empty(pattern) && pattern.end[-1] != '.' &&
           (spaces < FEWEST_WORDS_OF_PROSE - 1 || has_any(pattern, "%@{[="));
}

static void lint_unknown_word(Linter *linter, Span word, Span suffix, Span pattern) {
    const char *meant = guess_directive(linter, word, suffix);
    Span stem = {word.start, suffix.start};
    if (meant) {
        warn(linter, word.start, "'%.*s:' checks nothing; did you mean '%s:'?",
             SPAN_ARGUMENTS(word), meant);
    } else if (linter->knows_every_run && is_directive_of_some_run(linter, word, suffix, pattern) &&
               !map_get_bytes(&linter->unused, stem.start, span_length(stem))) {
        map_put_bytes(linter->arena, &linter->unused, stem.start, span_length(stem), stem.start);
        warn(linter, word.start,
             "'%.*s:' checks nothing: no RUN line uses the prefix; did you mean to add "
             "--check-prefix=%.*s?",
             SPAN_ARGUMENTS(word), SPAN_ARGUMENTS(stem));
    }
}

/* A prefix such as ARC also starts sentences, and CHECK(x) is a macro. */
static bool is_missing_colon(Span word, Span suffix, Span rest) {
    if (!span_is_empty(rest) && !span_find_byte(span_of(" \t;"), *rest.start))
        return false;
    rest = span_trim_left(rest);
    if (span_starts_with(rest, ":") || span_starts_with(rest, ";"))
        return true;
    for (size_t i = 0; i < COUNT(prose_words); i++)
        if (span_starts_with(rest, prose_words[i]))
            return false;
    return !span_is_empty(suffix) || span_starts_with(word, "CHECK") || has_any(rest, "%{[=");
}

/* In "CHECK NEXT:" it is the hyphen that is missing. */
static void lint_missing_colon(Linter *linter, Span word, Span rest) {
    rest = span_trim_left(rest);
    Span next = prefix_take_word(&rest);
    const char *suffix = span_take(&rest, ":") ? guess_suffix(linter->arena, next) : NULL;
    warn(linter, word.start, "'%.*s' checks nothing without a colon; did you mean '%.*s%s:'?",
         SPAN_ARGUMENTS(word), SPAN_ARGUMENTS(word), suffix ? suffix : "");
}

static bool starts_with_directive(const Linter *linter, Span line) {
    for (size_t i = 0; i < linter->prefixes.count; i++) {
        Span rest = line;
        if (span_take(&rest, linter->prefixes.items[i]) &&
            directive_take_suffix(&rest, &(Directive){0}) != SPELLING_NONE)
            return true;
    }
    return false;
}

/* Looks at the first word of `rest`. Returns whether it is neither a directive nor a try at one. */
static bool lint_first_word(Linter *linter, Span rest) {
    rest = span_trim_left(rest);
    bool is_in_comment = !span_is_empty(rest) && span_find_byte(span_of("/;#*"), *rest.start);
    while (rest.start < rest.end && !byte_is_word(*rest.start) && *rest.start != '[')
        rest.start++;
    if (starts_with_directive(linter, rest))
        return false;
    Span word = prefix_take_word(&rest);
    if (span_is_empty(word) || span_is_among(word, &linter->comments))
        return false;
    Span suffix = suffix_of(linter->arena, word);
    bool is_known = span_is_among((Span){word.start, suffix.start}, &linter->prefixes);
    if (!is_known && (span_take(&rest, ":") || span_take(&rest, "{LITERAL}:")))
        lint_unknown_word(linter, word, suffix, is_in_comment ? rest : span_at(rest.start));
    else if (is_known && span_starts_with(rest, "{") && !span_starts_with(rest, "{{"))
        warn(linter, word.start, "this directive checks nothing; did you mean '%.*s{LITERAL}:'?",
             SPAN_ARGUMENTS(word));
    else if (is_known && is_missing_colon(word, suffix, rest))
        lint_missing_colon(linter, word, rest);
    else
        return true;
    return false;
}

/* Only a word that opens a line or a trailing comment can be meant as a directive. */
static void lint_line(Linter *linter, Span line) {
    if (!lint_first_word(linter, line))
        return;
    while (!byte_is_word(*line.start))
        line.start++;
    const char *comment = span_find(line, "//");
    if (comment)
        lint_first_word(linter, (Span){comment, line.end});
}

/* Steps over the lines up to the one that a directive opens, which needs no look; or to the end. */
static void lint_lines(Linter *linter, Span *rest, const Directive *directive) {
    while (!span_is_empty(*rest)) {
        const char *newline = span_find_byte(*rest, '\n'), *end = newline ? newline : rest->end;
        Span line = {rest->start, end};
        rest->start = end + (end < rest->end);
        if (directive && directive->pattern.text.start <= end)
            return;
        lint_line(linter, line);
    }
}

static bool looks_like_regex(Span text) {
    static const char *const signs[] = {".*", ".+", "]*", "]+"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (span_find(text, signs[i]))
            return true;
    return false;
}

/* `text` starts with a single bracket. Its inside, if that belongs in double brackets. */
static Span half_bracketed(const Linter *linter, Span text) {
    bool is_regex = *text.start++ == '{';
    const char *closer = span_find(text, is_regex ? "}" : "]]");
    if (!closer)
        return (Span){0};
    Span inside = {text.start, closer}, rest = inside, name;
    if (is_regex)
        return looks_like_regex(inside) && !span_find_byte(inside, '{') ? inside : (Span){0};
    if (!variable_take_name(&rest, &name, &(Problem){0}))
        return (Span){0};
    bool is_meant = span_is_empty(rest) ? variable_find(linter->variables, name) != NULL
                                        : span_take(&rest, ":") && looks_like_regex(rest);
    return is_meant ? inside : (Span){0};
}

static void lint_text(Linter *linter, Span text) {
    for (; text.start < text.end; text.start++) {
        if (*text.start != '{' && *text.start != '[')
            continue;
        Span inside = half_bracketed(linter, text);
        if (inside.start) {
            warn(linter, text.start,
                 *text.start == '{' ? "this is matched as plain text; did you mean '{{%.*s}}'?"
                                    : "this is matched as plain text; did you mean '[[%.*s]]'?",
                 SPAN_ARGUMENTS(inside));
            return;
        }
    }
}

/* {{.*} x {{.*}} is one regex, which wants a brace in the input. */
static void lint_regex(Linter *linter, Span regex) {
    const char *closer = span_find_byte(regex, '}');
    if (closer && closer > regex.start && closer[-1] != '\\' &&
        !span_find_byte((Span){regex.start, closer}, '{') &&
        span_find((Span){closer, regex.end}, "{{"))
        warn(linter, closer, "this regex runs on into the next; did you mean '{{%.*s}}'?",
             (int)(closer - regex.start), regex.start);
}

static void lint_pattern(Linter *linter, const Pattern *pattern) {
    for (const Piece *piece = pattern->pieces; piece < pattern->pieces + pattern->count; piece++) {
        if (piece->kind == PIECE_TEXT && !piece->is_bare)
            lint_text(linter, piece->text);
        else if (piece->kind == PIECE_REGEX && piece->text.start)
            lint_regex(linter, piece->text);
    }
}

static int compare_problems(const void *left, const void *right) {
    const Problem *a = left, *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

ProblemVec lint_script(const Script *script, const Settings *settings, const Variables *variables,
                       const StringVec *prefixes_in_use) {
    Linter linter = {.arena = variables->arena, .variables = variables, .knows_every_run = true};
    Span file = script->source->text;
    for (size_t i = 0; i < settings->check_prefixes.count; i++)
        add_prefix(&linter, span_of(settings->check_prefixes.items[i]));
    strings_append(linter.arena, &linter.comments, keywords, COUNT(keywords));
    strings_append(linter.arena, &linter.comments, settings->comment_prefixes.items,
                   settings->comment_prefixes.count);
    for (size_t i = 0; prefixes_in_use && i < prefixes_in_use->count; i++)
        add_prefix(&linter, span_of(prefixes_in_use->items[i]));
    if (!prefixes_in_use)
        read_run_lines(&linter, file);
    for (size_t i = 0; i < script->directives.count; i++) {
        const Directive *directive = script->directives.items[i];
        if (!directive->implicit && !directive->is_literal)
            lint_pattern(&linter, &directive->pattern);
        if (directive->opens_line)
            lint_lines(&linter, &file, directive);
    }
    lint_lines(&linter, &file, NULL);
    if (linter.problems.count)
        qsort(linter.problems.items, linter.problems.count, sizeof(Problem), compare_problems);
    return linter.problems;
}

/* One pass over the check file stops at each word that starts with a prefix, and takes the
 * longest that fits. After a comment prefix and its colon, the rest of the line is skipped.
 * After a check prefix, a well-formed suffix makes a directive, whose pattern is the rest of the
 * line; any other word is passed over, unless FileCheck rejects its spelling. */
#include "match/script.h"

#include <stdlib.h>

enum { STATUS_BAD_CHECKS = 2, STATUS_STRAY_BRACKET = 1 };

typedef struct {
    const char *text;
    size_t length;
    bool is_comment, is_used;
} Prefix;

typedef struct {
    Arena *arena;
    Script *script;
    const Settings *settings;
    PatternContext *patterns;
    Printer err;
    VEC(Prefix) prefixes;
    ByteSet initials; /* of the prefixes */
    DirectiveVec implicit_nots;
    bool has_positive;
    Span rest;
    size_t line;
} Parser;

PRINTF_LIKE(4, 5)
static int fail(Parser *parser, Source *source, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    source_message(source, parser->err, SEVERITY_ERROR, span_at(at),
                   arena_vprintf(parser->arena, format, arguments));
    va_end(arguments);
    return STATUS_BAD_CHECKS;
}

static bool keeps_edges(const Settings *settings) {
    return settings->strict_whitespace && settings->match_full_lines;
}

PatternMode pattern_mode_of(const Settings *settings, const Directive *directive) {
    if (directive->kind == DIRECTIVE_EMPTY)
        return PATTERN_EMPTY_LINE;
    if (directive->is_literal)
        return PATTERN_LITERAL;
    if (!settings->match_full_lines || directive->kind == DIRECTIVE_NOT)
        return PATTERN_ANYWHERE;
    return settings->strict_whitespace ? PATTERN_WHOLE_LINE : PATTERN_PADDED_LINE;
}

static int parse_pattern(Parser *parser, Directive *directive, Span text, size_t line) {
    if (!keeps_edges(parser->settings))
        text = span_trim_right(text);
    directive->pattern.text = text;
    bool wants_empty = directive->kind == DIRECTIVE_EMPTY;
    if (span_is_empty(text) != wants_empty)
        return fail(parser, directive->source, text.start, "found %s with prefix '%s:'",
                    wants_empty ? "non-empty check string for empty check" : "empty check string",
                    directive->prefix);
    Problem problem;
    PatternOutcome outcome =
        pattern_parse(parser->patterns, text, pattern_mode_of(parser->settings, directive), line,
                      &directive->pattern, &problem);
    if (outcome == PATTERN_OK)
        return 0;
    fail(parser, directive->source, problem.at, "%s", problem.message);
    if (outcome == PATTERN_BAD_OPERAND)
        text_append_char(parser->err.text, '\n');
    return outcome == PATTERN_STRAY_BRACKET ? STATUS_STRAY_BRACKET : STATUS_BAD_CHECKS;
}

/* FileCheck reports a malformed one, and then goes on with as much as it understood. */
static int parse_implicit_nots(Parser *parser) {
    static const char opening[] = "-implicit-check-not='";
    const StringVec *patterns = &parser->settings->implicit_nots;
    for (size_t i = 0; i < patterns->count; i++) {
        Span option = span_of(arena_printf(parser->arena, "%s%s'", opening, patterns->items[i]));
        Directive *directive =
            ARENA_BOX(parser->arena, Directive, .kind = DIRECTIVE_NOT, .count = 1,
                      .implicit = (unsigned)i + 1, .prefix = "IMPLICIT-CHECK",
                      .source = source_new(parser->arena, "command line", option));
        Span text = {option.start + strlen(opening), option.end - 1};
        int status = parse_pattern(parser, directive, text, 0);
        if (status == STATUS_STRAY_BRACKET || (status && parser->settings->strict))
            return status;
        vec_push(parser->arena, &parser->implicit_nots, directive);
    }
    return 0;
}

static void add_implicit_nots(Parser *parser) {
    for (size_t i = 0; i < parser->implicit_nots.count; i++)
        vec_push(parser->arena, &parser->script->directives, parser->implicit_nots.items[i]);
}

static bool is_positive(const Directive *directive) {
    return directive->kind != DIRECTIVE_NOT && directive->kind != DIRECTIVE_DAG;
}

static int add_directive(Parser *parser, Directive *directive, const char *start) {
    Span text = span_first_line(parser->rest);
    parser->rest.start = text.end;
    int status =
        parse_pattern(parser, directive,
                      keeps_edges(parser->settings) ? text : span_trim_left(text), parser->line);
    if (status)
        return status;
    if (directive->kind == DIRECTIVE_LABEL && pattern_has_variables(&directive->pattern))
        return fail(parser, directive->source, start,
                    "found '%s-LABEL:' with variable definition or use", directive->prefix);
    if (directive_is_adjacent(directive->kind) && !parser->has_positive)
        return fail(parser, directive->source, start, "found '%s-%s' without previous '%s: line",
                    directive->prefix, directive_suffix(directive->kind), directive->prefix);
    vec_push(parser->arena, &parser->script->directives,
             arena_copy(parser->arena, directive, sizeof *directive));
    if (is_positive(directive)) {
        parser->has_positive = true;
        add_implicit_nots(parser);
    }
    return 0;
}

static void skip_to(Parser *parser, const char *at) {
    for (; parser->rest.start < at; parser->rest.start++)
        parser->line += *parser->rest.start == '\n';
    parser->rest.start = at;
}

static bool opens_line(const Source *source, const char *at) {
    while (at > source->text.start && at[-1] != '\n' && at[-1] != '[' && !byte_is_word(at[-1]))
        at--;
    return at == source->text.start || at[-1] == '\n';
}

/* The text is at `prefix`; reads the directive, if it is one, or else the word. */
static int parse_directive(Parser *parser, Prefix *prefix) {
    const char *start = parser->rest.start;
    Span rest = {start + prefix->length, parser->rest.end};
    if (prefix->is_comment) {
        prefix_take_word(&parser->rest);
        if (span_take(&rest, ":"))
            parser->rest.start = span_first_line(rest).end;
        return 0;
    }
    Source *source = parser->script->source;
    Directive directive = {
        .opens_line = opens_line(source, start), .prefix = prefix->text, .source = source};
    Spelling spelling = directive_take_suffix(&rest, &directive);
    /* With nothing after it, FileCheck takes the suffix itself for the pattern. */
    if (span_is_empty(rest))
        rest.start = start + prefix->length;
    switch (spelling) {
    case SPELLING_NONE: prefix_take_word(&parser->rest); return 0;
    case SPELLING_UNDERSCORE:
        return fail(parser, source, start, "misspelled directive '%.*s'", (int)(rest.start - start),
                    start);
    case SPELLING_WITH_NOT:
        return fail(parser, source, rest.start, "unsupported -NOT combo on prefix '%s'",
                    prefix->text);
    case SPELLING_BAD_COUNT:
        return fail(parser, source, rest.start,
                    "invalid count in -COUNT specification on prefix '%s'", prefix->text);
    case SPELLING_GOOD: break;
    }
    prefix->is_used = true;
    parser->rest.start += prefix->length;
    skip_to(parser, rest.start);
    return add_directive(parser, &directive, start);
}

/* Moves to the next word that starts with a prefix, and returns the longest such. */
static Prefix *find_prefix(Parser *parser) {
    for (Span *rest = &parser->rest; !span_is_empty(*rest); rest->start++) {
        parser->line += *rest->start == '\n';
        if (!byte_set_has(&parser->initials, *rest->start) ||
            (rest->start > parser->script->source->text.start &&
             byte_is_in_prefix(rest->start[-1])))
            continue;
        Prefix *longest = NULL;
        for (size_t i = 0; i < parser->prefixes.count; i++) {
            Prefix *prefix = &parser->prefixes.items[i];
            if (span_length(*rest) >= prefix->length && *rest->start == *prefix->text &&
                rest->start[prefix->length - 1] == prefix->text[prefix->length - 1] &&
                memcmp(rest->start, prefix->text, prefix->length) == 0 &&
                (!longest || prefix->length > longest->length))
                longest = prefix;
        }
        if (longest)
            return longest;
    }
    return NULL;
}

static void add_prefixes(Parser *parser, const StringVec *texts, Prefix prefix) {
    for (size_t i = 0; i < texts->count; i++) {
        prefix.text = texts->items[i];
        prefix.length = strlen(prefix.text);
        byte_set_add(&parser->initials, *prefix.text);
        vec_push(parser->arena, &parser->prefixes, prefix);
    }
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int require_prefixes(Parser *parser) {
    const Settings *settings = parser->settings;
    StringVec unused = {0};
    for (size_t i = 0; i < parser->prefixes.count; i++)
        if (!parser->prefixes.items[i].is_comment && !parser->prefixes.items[i].is_used)
            vec_push(parser->arena, &unused, parser->prefixes.items[i].text);
    if (!unused.count || (settings->has_default_check_prefix && settings->implicit_nots.count) ||
        (settings->allow_unused_prefixes && unused.count < settings->check_prefixes.count))
        return 0;
    qsort((void *)unused.items, unused.count, sizeof *unused.items, compare_strings);
    Text *err = parser->err.text;
    text_printf(err, "error: no check strings found with prefix%s", unused.count > 1 ? "es" : "");
    for (size_t i = 0; i < unused.count; i++)
        text_printf(err, "%s '%s:'", i ? "," : "", unused.items[i]);
    text_append_char(err, '\n');
    return STATUS_BAD_CHECKS;
}

int script_parse(Script *script, Source *source, const Settings *settings, PatternContext *patterns,
                 Printer err) {
    *script = (Script){.source = source};
    Parser parser = {.arena = patterns->arena,
                     .script = script,
                     .settings = settings,
                     .patterns = patterns,
                     .err = err,
                     .rest = source->text,
                     .line = 1};
    add_prefixes(&parser, &settings->check_prefixes, (Prefix){0});
    add_prefixes(&parser, &settings->comment_prefixes, (Prefix){.is_comment = true});
    int status = parse_implicit_nots(&parser);
    add_implicit_nots(&parser);
    const char *end = source->text.start; /* of the last thing read */
    for (Prefix *prefix; !status && (prefix = find_prefix(&parser)); end = parser.rest.start)
        status = parse_directive(&parser, prefix);
    if (!status)
        status = require_prefixes(&parser);
    if (status)
        return status;
    if (!is_positive(vec_last(&script->directives))) {
        vec_push(parser.arena, &script->directives,
                 ARENA_BOX(parser.arena, Directive, .kind = DIRECTIVE_END, .count = 1,
                           .source = source, .pattern.text = span_at(end)));
    }
    return 0;
}

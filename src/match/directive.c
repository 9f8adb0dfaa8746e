#include "match/directive.h"

static const struct {
    const char *suffix, *abbreviation;
} kinds[] = {
    [DIRECTIVE_PLAIN] = {"", "check"},      [DIRECTIVE_NEXT] = {"NEXT", "next"},
    [DIRECTIVE_SAME] = {"SAME", "same"},    [DIRECTIVE_EMPTY] = {"EMPTY", "empty"},
    [DIRECTIVE_NOT] = {"NOT", "not"},       [DIRECTIVE_DAG] = {"DAG", "dag"},
    [DIRECTIVE_LABEL] = {"LABEL", "label"}, [DIRECTIVE_COUNT] = {"COUNT", "count"},
    [DIRECTIVE_END] = {"", "eof"},
};

static void skip_white_space(Span *rest) {
    while (!span_is_empty(*rest) && span_find_byte(span_of(" \t\n\v\f\r"), *rest->start))
        rest->start++;
}

static Spelling take_ending(Span *rest, Directive *directive) {
    if (span_take(rest, ":"))
        return SPELLING_GOOD;
    if (!span_take(rest, "{"))
        return SPELLING_NONE;
    do {
        skip_white_space(rest);
        if (!span_take(rest, "LITERAL"))
            return SPELLING_NONE;
        skip_white_space(rest);
    } while (span_take(rest, ","));
    directive->is_literal = true;
    return span_take(rest, "}:") ? SPELLING_GOOD : SPELLING_NONE;
}

static Spelling take_count(Span *rest, Directive *directive) {
    Span digits = *rest;
    bool negative = span_take(&digits, "-");
    size_t count;
    if (!span_take_count(&digits, &count) || count > INT64_MAX)
        return SPELLING_BAD_COUNT;
    *rest = digits;
    if (negative || count == 0 || count > INT32_MAX ||
        !(span_starts_with(*rest, ":") || span_starts_with(*rest, "{")))
        return SPELLING_BAD_COUNT;
    directive->count = (unsigned)count;
    directive->kind = count > 1 ? DIRECTIVE_COUNT : DIRECTIVE_PLAIN;
    return take_ending(rest, directive);
}

static bool is_combined_with_not(Span rest) {
    bool not_comes_first = span_take(&rest, "NOT-");
    for (DirectiveKind kind = DIRECTIVE_NEXT; kind <= DIRECTIVE_DAG; kind++)
        if (kind != DIRECTIVE_NOT && span_take(&rest, kinds[kind].suffix))
            return span_starts_with(rest, not_comes_first ? ":" : "-NOT:");
    return false;
}

static Spelling take_kind(Span *rest, Directive *directive) {
    if (span_take(rest, "COUNT-"))
        return take_count(rest, directive);
    Span whole = *rest;
    Spelling spelling = SPELLING_NONE;
    for (directive->kind = DIRECTIVE_NEXT; directive->kind < DIRECTIVE_COUNT; directive->kind++) {
        if (span_take(rest, kinds[directive->kind].suffix)) {
            spelling = take_ending(rest, directive);
            break;
        }
    }
    if (spelling != SPELLING_NONE || !is_combined_with_not(whole))
        return spelling;
    *rest = whole;
    return SPELLING_WITH_NOT;
}

Spelling directive_take_suffix(Span *rest, Directive *directive) {
    directive->kind = DIRECTIVE_PLAIN;
    directive->count = 1;
    directive->is_literal = false;
    if (span_take(rest, "-"))
        return take_kind(rest, directive);
    if (span_take(rest, "_"))
        return take_kind(rest, directive) == SPELLING_NONE ? SPELLING_NONE : SPELLING_UNDERSCORE;
    return take_ending(rest, directive);
}

FoundDirective directive_find(Span line, const StringVec *prefixes, const StringVec *comments) {
    while (!span_is_empty(line)) {
        Span word = prefix_take_word(&line);
        if (span_is_empty(word)) {
            line.start++;
            continue;
        }
        if (span_starts_with(line, ":") && span_is_among(word, comments))
            break;
        for (size_t i = 0; i < prefixes->count; i++) {
            Span rest = {word.start, line.end};
            Directive directive;
            if (span_take(&rest, prefixes->items[i]) &&
                directive_take_suffix(&rest, &directive) != SPELLING_NONE)
                return (FoundDirective){word.start, rest.start, directive.kind};
        }
    }
    return (FoundDirective){0};
}

const char *directive_suffix(DirectiveKind kind) {
    return kinds[kind].suffix;
}

const char *directive_name(Arena *arena, const Directive *directive) {
    if (directive->kind == DIRECTIVE_END)
        return "implicit EOF";
    const char *suffix = kinds[directive->kind].suffix;
    return arena_printf(arena, "%s%s%s%s", directive->prefix, *suffix ? "-" : "", suffix,
                        directive->is_literal ? "{LITERAL}" : "");
}

const char *directive_abbreviation(const Directive *directive) {
    return kinds[directive->kind].abbreviation;
}

Span prefix_take_word(Span *text) {
    const char *start = text->start;
    while (text->start < text->end && byte_is_in_prefix(*text->start))
        text->start++;
    return (Span){start, text->start};
}

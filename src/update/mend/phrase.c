#include "update/mend/phrase.h"

static const char *copy(Arena *arena, Span text) {
    return arena_strndup(arena, text.start, span_length(text));
}

static void append_lexemes(Arena *arena, Phrase *phrase, Span text, bool *in_quotes) {
    while (!span_is_empty(text)) {
        Lexeme lexeme = lexeme_take(&text, in_quotes);
        vec_push(arena, phrase, (Term){TERM_TEXT, lexeme.kind, .text = copy(arena, lexeme.text)});
    }
}

void phrase_append_text(Arena *arena, Phrase *phrase, Span text) {
    append_lexemes(arena, phrase, text, &(bool){false});
}

void phrase_append_use(Arena *arena, Phrase *phrase, Value *value, Span captured,
                       bool lacks_sigil) {
    bool has_sigil = span_starts_with(captured, "%");
    if (lacks_sigil && !has_sigil)
        phrase_append_text(arena, phrase, span_of("%"));
    else if (!lacks_sigil && has_sigil && phrase->count && term_is(&vec_last(phrase), "%"))
        phrase->count--;
    if (value->regex_source)
        vec_push(arena, phrase, (Term){TERM_USE, .text = value->name, .value = value});
    else
        phrase_append_text(arena, phrase, captured);
}

Term term_of_regex(RegexCache *regexes, const char *source) {
    return (Term){TERM_REGEX, .text = source,
                  .regex = regex_compile(regexes, span_of(source), GROUPS_OUTERMOST)};
}

static Term term_of_piece(Arena *arena, const Piece *piece) {
    Term term = {TERM_USE, .text = copy(arena, piece->text), .regex = piece->regex};
    if (piece->kind == PIECE_REGEX) {
        term.kind = TERM_REGEX;
    } else if (piece->kind == PIECE_NUMERIC) {
        term.kind = TERM_NUMBER;
        term.text =
            arena_printf(arena, "[[%s%s]]", piece->text.start[-1] == '#' ? "#" : "", term.text);
    } else if (piece->kind == PIECE_DEFINITION) {
        term.kind = TERM_DEFINITION;
        term.text = strchr(term.text, ':') + 1;
        term.value = ARENA_BOX(arena, Value, copy(arena, piece->variable->name), term.text,
                               .regex = piece->regex);
    }
    return term;
}

Phrase phrase_of_pattern(Arena *arena, const Pattern *pattern) {
    Phrase phrase = {0};
    bool in_quotes = false;
    for (const Piece *piece = pattern->pieces; piece < pattern->pieces + pattern->count; piece++)
        if (piece->kind == PIECE_TEXT)
            append_lexemes(arena, &phrase, piece->text, &in_quotes);
        else
            vec_push(arena, &phrase, term_of_piece(arena, piece));
    return phrase;
}

Phrase phrase_splice(Arena *arena, const Phrase *phrase, size_t start, size_t end,
                     const Phrase *replacement) {
    Phrase result = {0};
    for (size_t i = 0; i < start; i++)
        vec_push(arena, &result, phrase->items[i]);
    for (size_t i = 0; replacement && i < replacement->count; i++)
        vec_push(arena, &result, replacement->items[i]);
    for (size_t i = end; i < phrase->count; i++)
        vec_push(arena, &result, phrase->items[i]);
    return result;
}

/* A bracket that another follows would open a block. `next` is what comes after the term. */
static void spell_text(Text *out, const char *text, const Term *next) {
    char after = (char)(!next                      ? '\0'
                        : next->kind == TERM_TEXT  ? *next->text
                        : next->kind == TERM_REGEX ? '{'
                                                   : '\0');
    for (const char *at = text; *at; at++)
        if ((*at == '{' || *at == '[') && *at == (at[1] ? at[1] : after))
            text_printf(out, "{{\\%c}}", *at);
        else
            text_append_char(out, *at);
}

const char *phrase_spell(Arena *arena, const Phrase *phrase, bool is_literal) {
    Text out = text_new(arena);
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->kind == TERM_REGEX)
            text_printf(&out, "{{%s}}", term->text);
        else if (term->kind == TERM_DEFINITION)
            text_printf(&out, "[[%s:%s]]", term->value->name, term->text);
        else if (term->kind == TERM_USE)
            text_printf(&out, "[[%s]]", term->value->name);
        else if (term->kind == TERM_NUMBER || is_literal)
            text_append(&out, term->text);
        else
            spell_text(&out, term->text, i + 1 < phrase->count ? term + 1 : NULL);
    }
    return out.data;
}

/* The words that a regex spells out are kept, as in {{invoke.*@objc_msgSend}}. */
static void sketch_regex(Text *out, const char *source) {
    if (!strstr(source, ".*") || !byte_is_letter(*source)) {
        text_append(out, byte_is_word(out->length ? out->data[out->length - 1] : ' ') ? " " : "%v");
        return;
    }
    for (Span rest = span_of(source); !span_is_empty(rest);)
        text_append_char(out, (char)(span_take(&rest, ".*") ? ' ' : *rest.start++));
}

const char *phrase_sketch(Arena *arena, const Phrase *phrase) {
    Text out = text_new(arena);
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->kind == TERM_TEXT)
            text_append(&out, term->text);
        else if (term->kind == TERM_REGEX)
            sketch_regex(&out, term->text);
        else if (term->kind != TERM_NUMBER && term->value->regex_source &&
                 *term->value->regex_source == '@')
            text_append(&out, "@v");
        else
            text_append(&out, i && term_is_in_word(term - 1) ? "v" : "%v");
    }
    return out.data;
}

const char *regex_quote(Arena *arena, Span text) {
    Text out = text_new(arena);
    for (const char *at = text.start; at < text.end; at++)
        text_printf(&out, *at == '}' ? "[%c]" : strchr("\\.[]{()*+?|^$", *at) ? "\\%c" : "%c", *at);
    return out.data;
}

bool value_is_named_after(const Value *value, Span text) {
    const char *name = value->name;
    for (const char *at = text.start; at < text.end; at++) {
        name += strspn(name, "_");
        if (!byte_is_letter(*at) && !byte_is_digit(*at))
            continue;
        if (byte_to_lower(*name) != byte_to_lower(*at))
            return false;
        name++;
    }
    return !*name;
}

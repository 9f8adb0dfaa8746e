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

/* Past one byte, escape, class or group of a well-formed regex. */
static const char *skip_atom(const char *at) {
    if (*at == '\\')
        return at + 2;
    if (*at == '[') {
        at += 1 + (at[1] == '^');
        do
            at = *at == '[' && strchr(":.=", at[1]) ? strchr(at + 2, ']') + 1 : at + 1;
        while (*at != ']');
    } else if (*at == '(') {
        for (at++; *at != ')';)
            at = skip_atom(at);
    }
    return at + 1;
}

static const char *skip_repetition(const char *at) {
    while (*at && (strchr("*+?", *at) || (*at == '{' && byte_is_digit(at[1]))))
        at = *at == '{' ? strchr(at, '}') + 1 : at + 1;
    return at;
}

/* A blank at either end would be lost outside the braces. */
static bool is_literal_atom(Arena *arena, const char *source, Span atom) {
    return span_length(atom) <= 2 && (*atom.start != ' ' || (atom.start > source && *atom.end)) &&
           span_equal(atom, span_of(regex_quote(arena, (Span){atom.end - 1, atom.end})));
}

/* Nothing, if the regex is a choice, refers back to a group or spells out no word. */
static Phrase open_regex(RegexCache *regexes, const char *source) {
    enum { SHORTEST_WORD = 3 };
    Arena *arena = regexes->arena;
    Phrase parts = {0};
    bool has_word = false, in_quotes = false;
    for (const char *at = source; *at;) {
        Text literal = text_new(arena);
        Span atom = {at, at};
        for (; *at; at = atom.end) {
            atom = (Span){at, skip_repetition(skip_atom(at))};
            if (!is_literal_atom(arena, source, atom))
                break;
            text_append_char(&literal, atom.end[-1]);
        }
        has_word |= literal.length >= SHORTEST_WORD;
        append_lexemes(arena, &parts, span_of_text(&literal), &in_quotes);
        if (!*at)
            break;
        vec_push(arena, &parts, term_of_regex(regexes, copy(arena, atom)));
        if (*at == '|' || vec_last(&parts).regex->error)
            return (Phrase){0};
        at = atom.end;
    }
    for (size_t i = 0; i < parts.count; i++)
        parts.items[i].enclosure = source;
    return has_word ? parts : (Phrase){0};
}

Phrase phrase_open_regexes(RegexCache *regexes, const Phrase *phrase) {
    Phrase opened = *phrase;
    for (size_t i = phrase->count; i-- > 0;) {
        const Term *term = &phrase->items[i];
        Phrase parts = term->kind == TERM_REGEX && term->regex && !term->regex->referenced_groups
                           ? open_regex(regexes, term->text)
                           : (Phrase){0};
        if (parts.count)
            opened = phrase_splice(regexes->arena, &opened, i, i + 1, &parts);
    }
    return opened;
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
    for (size_t i = 0; replacement && i < replacement->count; i++) {
        vec_push(arena, &result, replacement->items[i]);
        if (start < end && vec_last(&result).kind == TERM_TEXT && !vec_last(&result).enclosure)
            vec_last(&result).enclosure = phrase->items[start].enclosure;
    }
    for (size_t i = end; i < phrase->count; i++)
        vec_push(arena, &result, phrase->items[i]);
    return result;
}

/* A bracket that another follows would open a block. `next` is what comes after the term. */
static void spell_text(Text *out, const char *text, const Term *next) {
    char after = '\0';
    if (next && next->kind <= TERM_REGEX)
        after = (char)(next->kind == TERM_TEXT && !next->enclosure ? *next->text : '{');
    for (const char *at = text; *at; at++)
        if ((*at == '{' || *at == '[') && *at == (at[1] ? at[1] : after))
            text_printf(out, "{{\\%c}}", *at);
        else
            text_append_char(out, *at);
}

/* Spells the terms of one regex, from the one at `first` on. Returns the index of the last. */
static size_t spell_enclosed(Text *out, const Phrase *phrase, size_t first) {
    const Term *terms = phrase->items;
    size_t last = first;
    for (size_t i = first; i < phrase->count && terms[i].kind <= TERM_REGEX; i++)
        if (terms[i].enclosure == terms[first].enclosure)
            last = i;
    text_append(out, "{{");
    for (const Term *term = terms + first; term <= terms + last; term++)
        if (term->kind == TERM_TEXT)
            text_append(out, regex_quote(out->arena, span_of(term->text)));
        else
            text_printf(out, !term->enclosure && strchr(term->text, '|') ? "(%s)" : "%s",
                        term->text);
    text_append(out, "}}");
    return last;
}

const char *phrase_spell(Arena *arena, const Phrase *phrase, bool is_literal) {
    Text out = text_new(arena);
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->enclosure)
            i = spell_enclosed(&out, phrase, i);
        else if (term->kind == TERM_REGEX)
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

static void sketch_regex(Text *out, const Term *term) {
    if (term->enclosure && string_equal(term->text, "."))
        text_append_char(out, '.');
    else if (out->length ? byte_is_word(out->data[out->length - 1]) : term->enclosure != NULL)
        text_append_char(out, ' ');
    else
        text_append(out, "%v");
}

const char *phrase_sketch(Arena *arena, const Phrase *phrase) {
    Text out = text_new(arena);
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->kind == TERM_TEXT)
            text_append(&out, term_is_space(term) ? " " : term->text);
        else if (term->kind == TERM_REGEX)
            sketch_regex(&out, term);
        else if (term->kind != TERM_NUMBER && term->value->regex_source &&
                 *term->value->regex_source == '@')
            text_append(&out, "@");
        else if (!term_is_optional(term) && !(i && term[-1].lexeme == LEXEME_GLOBAL))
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

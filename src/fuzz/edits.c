/* A walk over the nested brackets proposes edits at each level, by family. Items are removed in
 * runs, each length about a third of the last, and then one by one. Nesting is undone by
 * hoisting: a phrase or a body from a few levels down replaces what encloses it, or 0 does.
 * Words are removed up to three at a time, with a bracketed group counting as one. An edit is
 * only a pair of token ranges and some text, so proposing thousands is cheap. */
#include "fuzz/edits.h"

#include "support/c_token.h"
#include "support/map.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Tokens *tokens;
    EditVec edits;
} Proposer;

/* How many levels of brackets a part may rise through at once, and the longest run of words. */
enum { HIGHEST_RISE = 3, LONGEST_RUN = 3 };

static void propose(Proposer *p, Span replaced, Span kept, const char *suffix) {
    vec_push(p->arena, &p->edits, (Edit){replaced, kept, "", suffix, NULL});
}

static void propose_removal(Proposer *p, size_t first, size_t end) {
    propose(p, (Span){first, end}, (Span){0}, "");
}

/* --- Items --- */

static void propose_items(Proposer *p, Span span) {
    enum { SHRINKAGE = 3 };
    SpanVec items = items_in(p->arena, p->tokens, span);
    for (size_t run = items.count; run > 1; run = (run + 1) / SHRINKAGE)
        for (size_t end = items.count; end >= run; end -= run)
            propose_removal(p, items.items[end - run].first, items.items[end - 1].end);
    for (size_t i = items.count; i--;)
        propose_removal(p, items.items[i].first, items.items[i].end);
}

/* --- Nesting --- */

static void propose_risen_phrases(Proposer *p, Span whole, Span span, const char *suffix,
                                  unsigned levels) {
    SpanVec groups = groups_in(p->arena, p->tokens, span);
    for (size_t i = 0; i < groups.count && levels; i++) {
        Span contents = inside(p->tokens, groups.items[i].first);
        SpanVec phrases = phrases_in(p->arena, p->tokens, contents);
        for (size_t j = 0; j < phrases.count; j++)
            propose(p, whole, phrases.items[j], suffix);
        propose_risen_phrases(p, whole, contents, suffix, levels - 1);
    }
}

static void propose_risen_bodies(Proposer *p, Span whole, Span span, unsigned levels) {
    SpanVec groups = groups_in(p->arena, p->tokens, span);
    for (size_t i = 0; i < groups.count && levels; i++) {
        Span contents = inside(p->tokens, groups.items[i].first);
        if (token_is(p->tokens, contents.end - 1, "; }"))
            propose(p, whole, contents, "");
        propose_risen_bodies(p, whole, contents, levels - 1);
    }
}

static void propose_expressions(Proposer *p, Span span) {
    SpanVec phrases = phrases_in(p->arena, p->tokens, span);
    for (size_t i = phrases.count; i--;) {
        Span phrase = phrases.items[i];
        if (phrase.end - phrase.first > 1 || !token_is(p->tokens, phrase.first, "0 1"))
            propose(p, phrase, (Span){0}, "0");
        propose_risen_phrases(p, phrase, phrase, "", HIGHEST_RISE - 1);
        if (i) {
            propose_removal(p, phrases.items[i - 1].end, phrase.end);
            propose_removal(p, phrases.items[i - 1].first, phrase.first);
        }
    }
}

static void propose_statements(Proposer *p, Span span) {
    SpanVec items = items_in(p->arena, p->tokens, span);
    for (size_t i = items.count; i--;) {
        Span item = items.items[i];
        propose_risen_bodies(p, item, item, HIGHEST_RISE);
        if (token_is(p->tokens, item.end - 1, "}"))
            propose_risen_phrases(p, item, item, ";", 1);
        else
            propose_expressions(p, item);
    }
}

static void append_span(const Proposer *p, Span span, Text *text) {
    if (span.end == span.first)
        return;
    size_t start = p->tokens->items[span.first].start;
    text_append_bytes(text, p->tokens->source + start, p->tokens->items[span.end - 1].end - start);
}

/* The parameters of a function's or a method's heading, as C writes them. */
static const char *parameters_of(const Proposer *p, Span heading) {
    Text text = text_new(p->arena);
    SpanVec groups = groups_in(p->arena, p->tokens, heading);
    if (!token_is(p->tokens, heading.first, "- +")) {
        if (groups.count)
            append_span(p, inside(p->tokens, vec_last(&groups).first), &text);
        return text.data;
    }
    for (size_t i = 0; i < groups.count; i++) {
        Span type = groups.items[i];
        if (!token_is(p->tokens, type.first - 1, ":"))
            continue;
        text_append(&text, text.length ? ", " : "");
        append_span(p, inside(p->tokens, type.first), &text);
        text_append_char(&text, ' ');
        append_span(p, (Span){type.end, type.end + 1}, &text);
    }
    return text.data;
}

/* The body of a definition becomes that of a function without a result, in the place of `whole`. */
static void propose_plain_function(Proposer *p, Span whole, Span definition) {
    SpanVec groups = groups_in(p->arena, p->tokens, definition);
    if (!groups.count || !token_is(p->tokens, definition.end - 1, "}"))
        return;
    Span body = inside(p->tokens, vec_last(&groups).first);
    SpanVec statements = items_in(p->arena, p->tokens, body);
    if (statements.count && token_is(p->tokens, vec_last(&statements).first, "return"))
        body.end = vec_last(&statements).first;
    const char *parameters[] = {"", parameters_of(p, (Span){definition.first, body.first - 1})};
    for (size_t i = 0; i < COUNT(parameters); i++) {
        const char *heading =
            arena_printf(p->arena, "void test(%s) {\n", *parameters[i] ? parameters[i] : "void");
        size_t length = tokens_scan(p->arena, heading).count + body.end - body.first + 1;
        if (length < whole.end - whole.first)
            vec_push(p->arena, &p->edits, (Edit){whole, body, heading, "\n}", NULL});
    }
}

static void propose_plain_functions(Proposer *p, Span file) {
    SpanVec items = items_in(p->arena, p->tokens, file);
    for (size_t i = items.count; i--;) {
        Span item = items.items[i];
        SpanVec methods = token_is(p->tokens, item.first, "@implementation")
                              ? items_in(p->arena, p->tokens, inside(p->tokens, item.first))
                              : (SpanVec){0};
        for (size_t j = 0; j < methods.count; j++)
            propose_plain_function(p, item, methods.items[j]);
        propose_plain_function(p, item, item);
    }
}

/* --- Words --- */

/* For an object that must not be nil, whatever it took to get one. */
static void propose_stand_ins(Proposer *p, Span span) {
    SpanVec phrases = phrases_in(p->arena, p->tokens, span);
    for (size_t i = phrases.count; i--;)
        if (phrases.items[i].end - phrases.items[i].first > 2)
            vec_push(p->arena, &p->edits,
                     (Edit){phrases.items[i], {0}, "some_object", "", "id some_object;\n"});
}

static void propose_words(Proposer *p, Span span) {
    SpanVec units = {0};
    for (size_t i = span.first; i < span.end; i = after_unit(p->tokens, i))
        vec_push(p->arena, &units, (Span){i, after_unit(p->tokens, i)});
    for (size_t last = units.count; last--;) {
        Span unit = units.items[last];
        if (token_is(p->tokens, unit.first, "; ,"))
            continue;
        for (size_t run = 1; run <= LONGEST_RUN && run <= last + 1; run++) {
            size_t first = units.items[last + 1 - run].first;
            if (token_is(p->tokens, first, ";"))
                break;
            propose_removal(p, first, unit.end);
        }
        if (token_is(p->tokens, unit.first, "(") && opens_group(p->tokens, unit.first))
            propose(p, unit, inside(p->tokens, unit.first), "");
    }
}

/* The name that the token declares as a type, as in `typedef T Name;`, `typedef T (^Name)(...);`
 * and `@class Name;`; or 0. */
static size_t declared_type_name(const Proposer *p, size_t index) {
    if (token_is(p->tokens, index, "@class @interface"))
        return index + 1;
    if (!token_is(p->tokens, index, "typedef"))
        return 0;
    for (; index < p->tokens->count && !token_is(p->tokens, index, ";");
         index = after_unit(p->tokens, index))
        if (token_is(p->tokens, index, "(") && token_is(p->tokens, index + 1, "^"))
            return index + 2;
    return index - 1;
}

/* `id` can often stand for a type, whose declaration may then go. */
static void propose_plain_types(Proposer *p) {
    Map declared = {0};
    for (size_t i = 0; i < p->tokens->count; i++) {
        SourceToken token = p->tokens->items[i];
        const char *spelling = p->tokens->source + token.start;
        if (map_get_bytes(&declared, spelling, token.end - token.start) &&
            !token_is(p->tokens, i, "id"))
            propose(p, (Span){i, i + 1 + token_is(p->tokens, i + 1, "*")}, (Span){0}, "id");
        size_t name = declared_type_name(p, i);
        if (name && name < p->tokens->count) {
            token = p->tokens->items[name];
            map_put_bytes(p->arena, &declared, p->tokens->source + token.start,
                          token.end - token.start, p);
        }
    }
}

/* --- The walk --- */

typedef enum { PLACE_FILE, PLACE_CONTAINER, PLACE_BRACES, PLACE_BRACKETS } Place;

static void propose_within(Proposer *p, EditFamily family, Span span, Place place) {
    if (family == EDITS_OF_WORDS && place >= PLACE_BRACES)
        propose_stand_ins(p, span);
    if (family == EDITS_OF_WORDS)
        propose_words(p, span);
    else if (family == EDITS_OF_NESTING && place == PLACE_FILE)
        propose_plain_functions(p, span);
    else if (family == EDITS_OF_ITEMS && place != PLACE_BRACKETS)
        propose_items(p, span);
    else if (family == EDITS_OF_NESTING && place == PLACE_BRACES)
        propose_statements(p, span);
    else if (family == EDITS_OF_NESTING && place == PLACE_BRACKETS)
        propose_expressions(p, span);

    SpanVec groups = groups_in(p->arena, p->tokens, span);
    for (size_t i = groups.count; i--;) {
        Span group = groups.items[i];
        if (token_is(p->tokens, group.first - 1, "__attribute__"))
            continue;
        propose_within(p, family, inside(p->tokens, group.first),
                       !holds_items(p->tokens, group)          ? PLACE_BRACKETS
                       : token_is(p->tokens, group.first, "{") ? PLACE_BRACES
                                                               : PLACE_CONTAINER);
    }
}

EditVec edits_propose(Arena *arena, const Tokens *tokens, EditFamily family) {
    Proposer proposer = {arena, tokens, {0}};
    if (family == EDITS_OF_WORDS)
        propose_plain_types(&proposer);
    propose_within(&proposer, family, (Span){0, tokens->count}, PLACE_FILE);
    return proposer.edits;
}

/* Two words must not run together. */
static void append_piece(Text *text, const char *bytes, size_t length) {
    if (length && text->length && c_is_word_character(text->data[text->length - 1]) &&
        c_is_word_character(*bytes))
        text_append_char(text, ' ');
    text_append_bytes(text, bytes, length);
}

const char *edit_apply(Arena *arena, const Tokens *tokens, Edit edit) {
    const SourceToken *items = tokens->items;
    Text text = text_new(arena);
    if (edit.declaration && !strstr(tokens->source, edit.declaration))
        text_append(&text, edit.declaration);
    append_piece(&text, tokens->source, items[edit.replaced.first].start);
    append_piece(&text, edit.prefix, strlen(edit.prefix));
    if (edit.kept.end > edit.kept.first) {
        size_t start = items[edit.kept.first].start;
        append_piece(&text, tokens->source + start, items[edit.kept.end - 1].end - start);
    }
    append_piece(&text, edit.suffix, strlen(edit.suffix));
    const char *rest = tokens->source + items[edit.replaced.end - 1].end;
    append_piece(&text, rest, strlen(rest));
    return text.data;
}

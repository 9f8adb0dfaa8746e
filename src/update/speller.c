/* Naming variables works like linear-scan register allocation. A first pass over a function's
 * lines finds each value's last use, and a hint for its name: its name in the IR, the function
 * that returns it, or the slot that it is loaded from. The second pass spells the lines. Where a
 * value first appears it takes the lowest of HINT, HINT_2 and so on that no live value holds,
 * and keeps that until its last use. Globals never give theirs up. */
#include "update/speller.h"

#include "match/directive.h"
#include "update/number_allocator.h"

#include <stdint.h>
#include <sys/param.h>

enum { LONGEST_HINT = 28, MOST_BLOCKS = 500 };

typedef struct {
    const char *hint; /* what it would like to be called */
    const char *name; /* NULL until a line has defined it */
    size_t last_use;
} Binding;

static const struct {
    const char *stem, *hint;
} counted_globals[] = {
    {"OBJC_METH_VAR_NAME_", "NAME"},
    {"OBJC_METH_VAR_TYPE_", "TYPE"},
    {"OBJC_SELECTOR_REFERENCES_", "SEL"},
    {"OBJC_CLASS_NAME_", "CLASS_NAME"},
    {"OBJC_CLASSLIST_REFERENCES_", "CLASS"},
    {"OBJC_CLASSLIST_SUP_REFS_", "SUPER"},
    {"OBJC_PROP_NAME_ATTR_", "PROPERTY"},
    {"_unnamed_cfstring_", "CFSTRING"},
    {".str", "STR"},
    {"__block_literal_global", "BLOCK"},
    {"__block_descriptor_tmp", "DESCRIPTOR"},
};

/* The first whose part is in the callee's name. */
static const struct {
    const char *part, *hint;
} arc_results[] = {
    {"retainBlock", "COPY"}, {"retain", "RETAINED"}, {"Retained", "RETAINED"},
    {"Claim", "CLAIMED"},    {"PoolPush", "POOL"},   {"autorelease", "AUTORELEASED"},
    {"Weak", "WEAK"},
};

/* lit heeds these wherever they stand in a line. */
static const char *const lit_keywords[] = {"RUN",         "DEFINE", "REQUIRES",
                                           "UNSUPPORTED", "XFAIL",  "ALLOW_RETRIES"};

/* Whether lit or FileCheck would take the end of this text, and a colon, for a directive. */
static bool ends_in_keyword(const Speller *speller, const char *text) {
    for (size_t i = 0; i < COUNT(lit_keywords); i++)
        if (string_ends_with(text, lit_keywords[i]))
            return true;
    const char *word = strchr(text, '\0');
    while (word > text && byte_is_in_prefix(word[-1]))
        word--;
    for (size_t i = 0; i < speller->prefixes->count; i++) {
        Span rest = span_of(word);
        if (span_take(&rest, speller->prefixes->items[i]) && !byte_is_letter(*rest.start))
            return true;
    }
    return string_ends_with(text, "LITERAL}");
}

static void append_literal(const Speller *speller, Text *out, const char *text, size_t length) {
    for (const char *at = text, *end = text + length; at < end; at++) {
        size_t plain = MIN(strcspn(at, "[{:."), (size_t)(end - at - 1));
        text_append_bytes(out, at, plain);
        at += plain;
        if ((*at == '[' || *at == '{') && at[1] == *at)
            text_printf(out, "{{\\%c}}", *at);
        else if (*at == ':' && ends_in_keyword(speller, out->data))
            text_append(out, "{{:}}");
        else if (*at == '.' && string_ends_with(out->data, "END"))
            text_append(out, "{{\\.}}");
        else
            text_append_char(out, *at);
    }
}

/* Upper-case words joined by underscores. IR's escapes only separate words. */
static const char *make_hint(Arena *arena, const char *text, size_t length) {
    Text hint = text_new(arena);
    bool starts_word = false;
    for (size_t i = 0; i < length && hint.length < LONGEST_HINT; i++) {
        if (!byte_is_letter(text[i]) && !byte_is_digit(text[i])) {
            i += text[i] == '\\' ? 2 : 0;
            starts_word = hint.length > 0;
            continue;
        }
        if (starts_word)
            text_append_char(&hint, '_');
        starts_word = false;
        text_append_char(&hint, (char)(text[i] >= 'a' ? text[i] - ('a' - 'A') : text[i]));
    }
    return hint.data;
}

static const char *join_hints(Arena *arena, const char *first, const char *second) {
    return *first && *second ? arena_printf(arena, "%s_%s", first, second)
                             : (*first ? first : second);
}

static const ListingToken *last_name_in(const ListingLine *line) {
    for (size_t i = line->tokens.count; i-- > 2;)
        if (line->tokens.items[i].kind == TOKEN_GLOBAL || line->tokens.items[i].kind == TOKEN_LOCAL)
            return &line->tokens.items[i];
    return NULL;
}

/* What a global holds: a string, or what the last global that it mentions holds. */
static const char *describe_contents(Arena *arena, const Map *contents, const ListingLine *line) {
    const char *string = strstr(line->text, "] c\"");
    if (string) {
        string += strlen("] c\"");
        return make_hint(arena, string, strcspn(string, "\""));
    }
    const ListingToken *target = last_name_in(line);
    if (!target)
        return "";
    const char *known = map_get(contents, target->text), *dollar = strchr(target->text, '$');
    return known ? known : (dollar ? make_hint(arena, dollar, strlen(dollar)) : "");
}

void speller_name_globals(Speller *speller, const ListingLines *data, const char *path) {
    Arena *arena = speller->arena;
    Map contents = {0};
    for (size_t i = 0; i < data->count; i++) {
        const ListingLine *line = &data->items[i];
        for (size_t j = 0; line->defined && j < COUNT(counted_globals); j++) {
            if (!string_starts_with(line->defined + (*line->defined == '"'),
                                    counted_globals[j].stem))
                continue;
            const char *held =
                strstr(line->text, path) ? "FILE" : describe_contents(arena, &contents, line);
            map_put(arena, &contents, line->defined, held);
            map_put(arena, &speller->globals, line->defined,
                    ARENA_BOX(arena, Binding, join_hints(arena, counted_globals[j].hint, held),
                              .last_use = SIZE_MAX));
        }
    }
}

static Binding *known_variable(const Speller *speller, const ListingToken *name) {
    return map_get(name->kind == TOKEN_GLOBAL ? &speller->globals : &speller->locals, name->text);
}

static const char *hint_of_name(const Speller *speller, const ListingToken *token) {
    const Binding *known = known_variable(speller, token);
    return known ? known->hint
                 : make_hint(speller->arena, token->text, listing_stem_length(token->text));
}

static const char *hint_of_call(const Speller *speller, const ListingToken *callee) {
    for (size_t i = 0; i < COUNT(arc_results); i++)
        if (strstr(callee->text, arc_results[i].part))
            return arc_results[i].hint;
    return hint_of_name(speller, callee);
}

static const char *hint_of_load(const Speller *speller, const ListingToken *pointer) {
    const char *slot = hint_of_name(speller, pointer);
    size_t length = strlen(slot) - (string_ends_with(slot, "_ADDR") ? strlen("_ADDR") : 0);
    return join_hints(speller->arena, arena_strndup(speller->arena, slot, length), "VAL");
}

/* A nameless value is called after the function that returns it, or the slot it is loaded from. */
static const char *hint_of_result(const Speller *speller, const ListingLine *line) {
    size_t callee = listing_callee(line);
    if (callee)
        return hint_of_call(speller, &line->tokens.items[callee]);
    if (listing_has_opcode(line, "load") && last_name_in(line))
        return hint_of_load(speller, last_name_in(line));
    if (line->is_label)
        return "BB";
    const char *opcode = line->tokens.items[2].text + strlen(" = ");
    return make_hint(speller->arena, opcode, strcspn(opcode, " "));
}

static Binding *local_variable(Speller *speller, const ListingToken *token) {
    Binding *variable = map_get(&speller->locals, token->text);
    if (!variable) {
        variable = ARENA_BOX(speller->arena, Binding, .hint = hint_of_name(speller, token));
        map_put(speller->arena, &speller->locals, token->text, variable);
    }
    return variable;
}

static void survey_line(Speller *speller, const ListingLine *line, size_t position) {
    for (size_t i = 0; i < line->tokens.count; i++) {
        const ListingToken *token = &line->tokens.items[i];
        if (token->kind != TOKEN_LOCAL)
            continue;
        Binding *variable = local_variable(speller, token);
        variable->last_use = position;
        if (token->text == line->defined && !*variable->hint)
            variable->hint = hint_of_result(speller, line);
    }
}

void speller_begin_function(Speller *speller, const ListingLines *lines) {
    speller->locals = (Map){0};
    for (size_t i = 0; i < lines->count; i++)
        survey_line(speller, &lines->items[i], speller->position + i);
}

/* Names the value HINT, HINT_2 or so on: the first that no live value has. */
static const char *claim_name(Speller *speller, const Binding *variable) {
    Arena *arena = speller->arena;
    bool is_global = variable->last_use == SIZE_MAX;
    const char *hint =
        byte_is_letter(*variable->hint) ? variable->hint : join_hints(arena, "TMP", variable->hint);
    NumberAllocator *suffixes = map_get(&speller->suffixes, hint);
    if (!suffixes) {
        suffixes = ARENA_NEW(arena, NumberAllocator);
        map_put(arena, &speller->suffixes, hint, suffixes);
    }
    for (;;) {
        size_t suffix = allocator_lowest_free(arena, suffixes, speller->position);
        const char *name = suffix ? arena_printf(arena, "%s_%zu", hint, suffix + 1) : hint;
        if (ends_in_keyword(speller, name))
            name = arena_printf(arena, "THE_%s_", name);
        /* Another hint may have led to the same name. */
        const Binding *holder = map_get(&speller->holders, name);
        bool is_taken = holder && holder->last_use >= speller->position;
        allocator_reserve(suffixes, suffix, (is_taken ? holder : variable)->last_use);
        if (is_taken)
            continue;
        map_put(arena, &speller->holders, name, variable);
        return is_global && speller->scopes_variables ? arena_printf(arena, "$%s", name) : name;
    }
}

/* `.+` takes as much as it can, so the rest of the pattern has to bound it. */
static void append_variable(Speller *speller, Text *out, Binding *variable, bool is_bounded) {
    const char *definition = variable->name ? "" : is_bounded ? ":.+" : ":[^ ,]+";
    if (!variable->name)
        variable->name = claim_name(speller, variable);
    text_printf(out, "[[%s%s]]", variable->name, definition);
}

/* LLVM makes a symbol unique with a number that counts the whole module's clashes. */
static void append_symbol(const Speller *speller, Text *out, const char *spelling) {
    const char *dot = strrchr(spelling, '.');
    const char *end = dot ? dot + 1 + strspn(dot + 1, "0123456789") : NULL;
    bool is_counted = dot && end > dot + 1 && (!*end || *end == '"');
    append_literal(speller, out, spelling,
                   is_counted ? (size_t)(dot + 1 - spelling) : strlen(spelling));
    if (is_counted)
        text_printf(out, "{{[0-9]+}}%s", end);
}

const char *speller_spell(Speller *speller, const ListingLine *line) {
    Text out = text_new(speller->arena);
    for (size_t i = 0; i < line->tokens.count; i++) {
        const ListingToken *token = &line->tokens.items[i];
        bool is_global = token->kind == TOKEN_GLOBAL;
        Binding *variable =
            is_global || token->kind == TOKEN_LOCAL ? known_variable(speller, token) : NULL;
        if (token->kind == TOKEN_REGEX)
            text_printf(&out, "{{%s}}", token->text);
        else if (variable)
            append_variable(speller, &out, variable,
                            token->text == line->defined ||
                                (!line->is_cut && line->tokens.count < MOST_BLOCKS));
        else if (is_global)
            append_symbol(speller, &out, token->text);
        else
            append_literal(speller, &out, token->text, strlen(token->text));
    }
    speller->position++;
    return out.data;
}

static const char *end_of_block(const char *at) {
    if (string_starts_with(at, "[["))
        return strstr(at, "]]") + 2;
    return string_starts_with(at, "{{") ? strstr(at, "}}") + 2 : NULL;
}

StringVec speller_divide(Arena *arena, const char *pattern) {
    StringVec parts = {0};
    size_t count = 0;
    const char *blank = NULL; /* the latest, if no block has come since */
    for (const char *at = pattern; *(at += strcspn(at, "[{ "));) {
        const char *end = end_of_block(at);
        if (end && count++ >= MOST_BLOCKS) {
            const char *cut = blank ? blank : at;
            vec_push(arena, &parts, arena_strndup(arena, pattern, (size_t)(cut - pattern)));
            pattern = cut + (cut == blank);
            count = 1;
        }
        blank = end ? NULL : *at == ' ' ? at : blank;
        at = end ? end : at + 1;
    }
    vec_push(arena, &parts, pattern);
    return parts;
}

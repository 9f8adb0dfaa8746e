#include "match/engine.h"

#include <locale.h>
#include <regex.h>
#include <sys/param.h>

/* Counted repetitions are written out, and glibc needs memory quadratic in the result. */
enum { LARGEST_EXPANSION = 4000 };

struct Engine {
    regex_t compiled;
};

static const char *const anchor_spellings[] = {
    [ANCHOR_LINE_START] = "^",
    [ANCHOR_LINE_END] = "$",
    [ANCHOR_WORD_START] = "\\<",
    [ANCHOR_WORD_END] = "\\>",
};

static size_t expanded_size(const Syntax *node) {
    size_t size = 0;
    for (const Syntax *child = node->child; child; child = child->next)
        size += expanded_size(child);
    if (node->kind == SYNTAX_REPEAT)
        size *= node->most == UNBOUNDED ? node->least + 1 : MAX(node->most, 1);
    return MIN(size + (node->kind != SYNTAX_SEQUENCE), LARGEST_EXPANSION + 1);
}

/* NUL cannot be spelled, so a set that holds it is written as a complement. */
static void spell_set(Text *out, const ByteSet *set) {
    bool negated = byte_set_has(set, '\0');
    size_t start = out->length, members = 0;
    text_append(out, negated ? "[^" : "[");
    for (int code = 1; code <= UCHAR_MAX; code++) {
        if (byte_set_has(set, (char)code) == negated)
            continue;
        members++;
        if (strchr("[]^-.:=", code))
            text_printf(out, "[.%c.]", code);
        else
            text_append_char(out, (char)code);
    }
    text_append_char(out, ']');
    if (!members) {
        text_truncate(out, start);
        text_append(out, negated ? "([^a]|a)" : "(a\\`)");
    }
}

static void spell(Text *out, const Syntax *node);

/* x{2,4} is written as xx(x(x)?)?, because glibc's own copies of x lose their anchors. */
static void spell_repeat(Text *out, const Syntax *node) {
    for (unsigned i = 0; i < node->least; i++)
        spell(out, node->child);
    unsigned optional = node->most == UNBOUNDED ? 1 : node->most - node->least;
    for (unsigned i = 0; i < optional; i++) {
        text_append_char(out, '(');
        spell(out, node->child);
    }
    for (unsigned i = 0; i < optional; i++)
        text_append(out, node->most == UNBOUNDED ? ")*" : ")?");
}

static void spell(Text *out, const Syntax *node) {
    if (node->kind == SYNTAX_SET) {
        spell_set(out, &node->set);
    } else if (node->kind == SYNTAX_ANCHOR) {
        text_printf(out, "(%s)", anchor_spellings[node->anchor]);
    } else if (node->kind == SYNTAX_REPEAT) {
        spell_repeat(out, node);
    } else {
        text_append(out, node->kind == SYNTAX_GROUP ? "(" : "");
        for (const Syntax *child = node->child; child; child = child->next) {
            spell(out, child);
            text_append(out, node->kind == SYNTAX_CHOICE && child->next ? "|" : "");
        }
        text_append(out, node->kind == SYNTAX_GROUP ? ")" : "");
    }
}

static bool compile_for_bytes(regex_t *compiled, const char *spelling) {
    locale_t bytes = newlocale(LC_ALL_MASK, "C", NULL);
    if (!bytes)
        return false;
    locale_t previous = uselocale(bytes);
    int failure = regcomp(compiled, spelling, REG_EXTENDED | REG_NOSUB);
    uselocale(previous);
    freelocale(bytes);
    return !failure;
}

Engine *engine_compile(Arena *arena, const Syntax *syntax, const char **error) {
    if (expanded_size(syntax) > LARGEST_EXPANSION) {
        *error = "a group expands to more than the limit of 4000 elements";
        return NULL;
    }
    Text spelling = text_new(arena);
    spell(&spelling, syntax);
    Engine *engine = ARENA_NEW(arena, Engine);
    if (!compile_for_bytes(&engine->compiled, spelling.data)) {
        *error = "out of memory";
        return NULL;
    }
    /* The half of REG_NEWLINE that we want: the sets already say where a newline may be. */
    engine->compiled.newline_anchor = true;
    return engine;
}

void engine_dispose(Engine *engine) {
    regfree(&engine->compiled);
}

const char *engine_longest(Engine *engine, Span text, const char *at, const char *limit) {
    regoff_t length = re_match_2(&engine->compiled, NULL, 0, text.start, span_length(text),
                                 at - text.start, NULL, limit - text.start);
    return length < 0 ? NULL : at + length;
}

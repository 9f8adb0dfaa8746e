#include "match/engine.h"

#include <locale.h>
#include <regex.h>
#include <sys/param.h>

enum {
    /* In a group with its counted repetitions written out. glibc needs memory quadratic in them. */
    MOST_ELEMENTS = 4000,
    /* glibc builds an automaton as it reads: for N sets, up to 2^N states. Each takes kilobytes,
     * and time quadratic in the elements. */
    MOST_SETS_OF_SMALL_AUTOMATON = 12,
    LEAST_COST_OF_STATE = 100000,
    COST_OF_BYTE = 20,
};

static const char matches_nothing[] = "(a\\`)";

struct Engine {
    regex_t compiled;
    const Syntax *syntax;
    ByteSet alphabet;     /* no match has another byte */
    size_t longest_match; /* in bytes; past MOST_ELEMENTS, there is no bound */
    size_t state_cost;    /* 0 if the automaton is small */
};

/* Of a tree with its counts written out. Each figure stops just past MOST_ELEMENTS. */
typedef struct {
    size_t elements, sets, longest_match;
} Extent;

static size_t capped(size_t size) {
    return MIN(size, MOST_ELEMENTS + 1);
}

/* Also adds the bytes of its sets to `alphabet`. */
static Extent measure(const Syntax *node, ByteSet *alphabet) {
    bool is_set = node->kind == SYNTAX_SET;
    Extent whole = {node->kind != SYNTAX_SEQUENCE, is_set, is_set};
    byte_set_merge(alphabet, &node->set);
    size_t copies = node->most == UNBOUNDED ? node->least + 1 : MAX(node->most, 1);
    for (const Syntax *child = node->child; child; child = child->next) {
        Extent part = measure(child, alphabet);
        whole.elements = capped(whole.elements + copies * part.elements);
        whole.sets = capped(whole.sets + copies * part.sets);
        whole.longest_match = node->kind == SYNTAX_CHOICE
                                  ? MAX(whole.longest_match, part.longest_match)
                                  : capped(whole.longest_match + copies * part.longest_match);
    }
    if (node->most == UNBOUNDED)
        whole.longest_match = MOST_ELEMENTS + 1;
    return whole;
}

/* Whether the node matches the empty text wherever it stands. */
static bool is_optional(const Syntax *node) {
    if (node->kind == SYNTAX_SET)
        return false;
    if (node->kind == SYNTAX_REPEAT && node->least == 0)
        return true;
    bool needs_all = node->kind != SYNTAX_CHOICE;
    for (const Syntax *child = node->child; child; child = child->next)
        if (is_optional(child) != needs_all)
            return !needs_all;
    return needs_all;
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
        text_append(out, negated ? "([^a]|a)" : matches_nothing);
    }
}

static void spell(Text *out, const Syntax *node);

/* (a*b?)* is written as (a|b)*: glibc takes exponential time over a loop that can go round
 * without reading anything. */
static void spell_loop_body(Text *out, const Syntax *node) {
    if (!is_optional(node)) {
        spell(out, node);
    } else if (!node->child || (node->kind == SYNTAX_REPEAT && node->most == 0)) {
        text_append(out, matches_nothing);
    } else {
        for (const Syntax *child = node->child; child; child = child->next) {
            spell_loop_body(out, child);
            text_append(out, child->next ? "|" : "");
        }
    }
}

static void spell_repeat(Text *out, const Syntax *node) {
    for (unsigned i = 0; i < node->least; i++)
        spell(out, node->child);
    if (node->most == UNBOUNDED) {
        text_append_char(out, '(');
        spell_loop_body(out, node->child);
        text_append(out, ")*");
    } else if (node->most > node->least) {
        spell(out, node->child);
        text_printf(out, "{0,%u}", node->most - node->least);
    }
}

static void spell(Text *out, const Syntax *node) {
    if (node->kind == SYNTAX_SET) {
        spell_set(out, &node->set);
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
    Engine *engine = ARENA_BOX(arena, Engine, .syntax = syntax);
    Extent extent = measure(syntax, &engine->alphabet);
    if (extent.elements > MOST_ELEMENTS) {
        *error = "a group expands to more than the limit of 4000 elements";
        return NULL;
    }
    engine->longest_match = extent.longest_match;
    if (extent.sets > MOST_SETS_OF_SMALL_AUTOMATON)
        engine->state_cost = LEAST_COST_OF_STATE + extent.elements * extent.elements;
    Text spelling = text_new(arena);
    spell(&spelling, syntax);
    if (!compile_for_bytes(&engine->compiled, spelling.data)) {
        *error = "out of memory";
        return NULL;
    }
    return engine;
}

void engine_dispose(Engine *engine) {
    regfree(&engine->compiled);
}

const Syntax *engine_syntax(const Engine *engine) {
    return engine->syntax;
}

/* Each byte that the engine reads may cost a new state. */
bool engine_can_afford(const Engine *engine, const char *at, const char *limit, size_t *cost) {
    size_t room = (size_t)(limit - at);
    if (engine->longest_match <= MOST_ELEMENTS)
        room = MIN(room, engine->longest_match);
    if (!engine->state_cost) {
        *cost += room * COST_OF_BYTE;
        return true;
    }
    size_t reach = 0, most = ENGINE_MOST_COST / engine->state_cost;
    for (; reach < room && byte_set_has(&engine->alphabet, at[reach]); reach++)
        if (reach == most)
            return false;
    *cost += reach * engine->state_cost;
    return true;
}

const char *engine_longest(Engine *engine, const char *at, const char *limit) {
    regoff_t length = re_match(&engine->compiled, at, limit - at, 0, NULL);
    return length < 0 ? NULL : at + length;
}

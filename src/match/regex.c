#include "match/regex.h"

typedef struct {
    RegexCache *cache;
    Regex *regex;
} Compiler;

static const char nested_backreference[] =
    "a back-reference into or inside an alternation or a repetition is not supported";

/* Whether the node always matches one byte, as `(a|[b-d])` does; adds those bytes to `set`. */
static bool is_one_byte(const Syntax *node, ByteSet *set) {
    if (node->kind == SYNTAX_SET) {
        byte_set_merge(set, &node->set);
        return true;
    }
    if (!node->child || node->kind == SYNTAX_REPEAT ||
        (node->kind == SYNTAX_SEQUENCE && node->child->next))
        return false;
    for (const Syntax *child = node->child; child; child = child->next)
        if (!is_one_byte(child, set))
            return false;
    return true;
}

/* Adds the bytes that a match can start with. Returns whether it can also be empty. */
static bool collect_first_bytes(const Syntax *node, ByteSet *set) {
    if (node->kind == SYNTAX_SET) {
        byte_set_merge(set, &node->set);
        return false;
    }
    bool is_choice = node->kind == SYNTAX_CHOICE, can_be_empty = !is_choice;
    for (const Syntax *child = node->child; child && (is_choice || can_be_empty);
         child = child->next) {
        bool child_can_be_empty = collect_first_bytes(child, set);
        can_be_empty = is_choice ? can_be_empty || child_can_be_empty : child_can_be_empty;
    }
    return can_be_empty || (node->kind == SYNTAX_REPEAT && node->least == 0);
}

static bool is_backreference(const Syntax *node) {
    return node->kind == SYNTAX_BACKREFERENCE;
}

static bool matches_newline(const Syntax *node) {
    return node->kind == SYNTAX_SET && byte_set_has(&node->set, '\n');
}

static bool contains(const Syntax *node, bool (*test)(const Syntax *)) {
    for (const Syntax *child = node->child; child; child = child->next)
        if (contains(child, test))
            return true;
    return test(node);
}

static void add_step(Compiler *compiler, Step step) {
    vec_push(compiler->cache->arena, &compiler->regex->steps, step);
}

static void add_run(Compiler *compiler, ByteSet set, unsigned least, unsigned most) {
    const ByteSet any = {{~(UINT64_C(1) << '\n'), UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    add_step(compiler, (Step){.kind = STEP_RUN,
                              .set = arena_copy(compiler->cache->arena, &set, sizeof set),
                              .least = least,
                              .most = most,
                              .spans_lines = byte_set_has(&set, '\n'),
                              .is_any = memcmp(&set, &any, sizeof set) == 0});
}

static void add_engine(Compiler *compiler, const Syntax *node) {
    RegexCache *cache = compiler->cache;
    if (contains(node, is_backreference)) {
        compiler->regex->error = nested_backreference;
        return;
    }
    Engine *engine = engine_compile(cache->arena, node, &compiler->regex->error);
    if (!engine)
        return;
    vec_push(cache->arena, &cache->engines, engine);
    ByteSet *first = ARENA_NEW(cache->arena, ByteSet);
    bool can_be_empty = collect_first_bytes(node, first);
    add_step(compiler, (Step){.kind = STEP_ENGINE,
                              .engine = engine,
                              .set = first,
                              .least = !can_be_empty,
                              .spans_lines = contains(node, matches_newline)});
}

static void add_backreference(Compiler *compiler, unsigned group) {
    const StepVec *steps = &compiler->regex->steps;
    bool is_marked = false;
    for (size_t i = 0; i < steps->count; i++)
        is_marked |= steps->items[i].kind == STEP_CLOSE && steps->items[i].group == group;
    if (!is_marked)
        compiler->regex->error = nested_backreference;
    add_step(compiler, (Step){.kind = STEP_BACKREFERENCE, .group = group});
}

static void add_node(Compiler *compiler, const Syntax *node) {
    ByteSet set = {0};
    switch (node->kind) {
    case SYNTAX_SET:
    case SYNTAX_CHOICE:
        if (is_one_byte(node, &set))
            add_run(compiler, set, 1, 1);
        else
            add_engine(compiler, node);
        break;
    case SYNTAX_REPEAT:
        if (is_one_byte(node->child, &set))
            add_run(compiler, set, node->least, node->most);
        else
            add_engine(compiler, node);
        break;
    case SYNTAX_ANCHOR:
        add_step(compiler, (Step){.kind = STEP_ANCHOR, .anchor = node->anchor});
        break;
    case SYNTAX_BACKREFERENCE: add_backreference(compiler, node->group); break;
    case SYNTAX_GROUP:
        add_step(compiler, (Step){.kind = STEP_OPEN, .group = node->group});
        add_node(compiler, node->child);
        add_step(compiler, (Step){.kind = STEP_CLOSE, .group = node->group});
        break;
    case SYNTAX_SEQUENCE:
        for (const Syntax *child = node->child; child; child = child->next)
            add_node(compiler, child);
        break;
    }
}

const Regex *regex_compile(RegexCache *cache, Span source) {
    Regex *regex = map_get_bytes(&cache->by_source, source.start, span_length(source));
    if (regex)
        return regex;
    ParsedSyntax parsed = syntax_parse(cache->arena, source, cache->ignore_case);
    regex = ARENA_BOX(cache->arena, Regex, .source = source, .group_count = parsed.group_count,
                      .error = parsed.error);
    if (parsed.root)
        add_node(&(Compiler){cache, regex}, parsed.root);
    map_put_bytes(cache->arena, &cache->by_source, source.start, span_length(source), regex);
    return regex;
}

void regex_cache_dispose(RegexCache *cache) {
    for (size_t i = 0; i < cache->engines.count; i++)
        engine_dispose(cache->engines.items[i]);
    cache->engines.count = 0;
}

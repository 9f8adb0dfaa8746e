/* Flattens a regex's tree. Sequences and plain groups dissolve into their parts. A choice or
 * repetition whose operand is always one byte, as in `(a|[b-d])+`, becomes a run over a set of
 * bytes; any other becomes an automaton. Each such step knows the bytes that it can start with,
 * so the search can pass over most places without running it. */
#include "match/regex.h"

typedef struct {
    RegexCache *cache;
    Regex *regex;
    KeptGroups kept;
} Compiler;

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
    if (node->kind == SYNTAX_BACKREFERENCE)
        memset(set, UCHAR_MAX, sizeof *set);
    bool is_choice = node->kind == SYNTAX_CHOICE, can_be_empty = !is_choice;
    for (const Syntax *child = node->child; child && (is_choice || can_be_empty);
         child = child->next) {
        bool child_can_be_empty = collect_first_bytes(child, set);
        can_be_empty = is_choice ? can_be_empty || child_can_be_empty : child_can_be_empty;
    }
    return can_be_empty || (node->kind == SYNTAX_REPEAT && node->least == 0);
}

static bool is_anchor(const Syntax *node) {
    return node->kind == SYNTAX_ANCHOR;
}

static bool is_backreference(const Syntax *node) {
    return node->kind == SYNTAX_BACKREFERENCE;
}

static bool is_group(const Syntax *node) {
    return node->kind == SYNTAX_GROUP;
}

static bool matches_newline(const Syntax *node) {
    return node->kind == SYNTAX_BACKREFERENCE || byte_set_has(&node->set, '\n');
}

static bool is_optional_choice(const Syntax *node) {
    return node->kind == SYNTAX_CHOICE && collect_first_bytes(node, &(ByteSet){0});
}

static bool contains(const Syntax *node, bool (*test)(const Syntax *)) {
    for (const Syntax *child = node->child; child; child = child->next)
        if (contains(child, test))
            return true;
    return test(node);
}

static void add_step(Compiler *compiler, RegexStep step) {
    vec_push(compiler->cache->arena, &compiler->regex->steps, step);
}

static void add_run(Compiler *compiler, ByteSet set, unsigned least, unsigned most) {
    const ByteSet any = {{~(UINT64_C(1) << '\n'), UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    add_step(compiler, (RegexStep){.kind = STEP_RUN,
                                   .set = arena_copy(compiler->cache->arena, &set, sizeof set),
                                   .least = least,
                                   .most = most,
                                   .spans_lines = byte_set_has(&set, '\n'),
                                   .is_any = memcmp(&set, &any, sizeof set) == 0});
}

static unsigned referenced_groups(const Syntax *node) {
    unsigned groups = node->kind == SYNTAX_BACKREFERENCE ? 1U << node->group : 0;
    for (const Syntax *child = node->child; child; child = child->next)
        groups |= referenced_groups(child);
    return groups;
}

static void add_compound(Compiler *compiler, const Syntax *node, bool uses_captures) {
    Arena *arena = compiler->cache->arena;
    Compound *compound = ARENA_BOX(arena, Compound, .syntax = node, .uses_captures = uses_captures);
    compound->simulator.automaton.arena = arena;
    compound->simulator.is_cacheable = !uses_captures && !contains(node, is_anchor);
    if (!automaton_append(&compound->simulator.automaton, node))
        compiler->regex->error = "a group expands to more than the limit of 20000 states";
    ByteSet *first = ARENA_NEW(arena, ByteSet);
    add_step(compiler, (RegexStep){.kind = STEP_AUTOMATON,
                                   .least = !collect_first_bytes(node, first),
                                   .spans_lines = contains(node, matches_newline),
                                   .may_start_late = contains(node, is_optional_choice),
                                   .set = first,
                                   .compound = compound});
}

static void add_choice_or_repeat(Compiler *compiler, const Syntax *node) {
    ByteSet set = {0};
    if (contains(node, is_backreference) ||
        (compiler->kept == GROUPS_ALL && contains(node, is_group)))
        add_compound(compiler, node, true);
    else if (node->kind == SYNTAX_CHOICE && is_one_byte(node, &set))
        add_run(compiler, set, 1, 1);
    else if (node->kind == SYNTAX_REPEAT && is_one_byte(node->child, &set))
        add_run(compiler, set, node->least, node->most);
    else
        add_compound(compiler, node, false);
}

static void add_node(Compiler *compiler, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_SET: add_run(compiler, node->set, 1, 1); break;
    case SYNTAX_CHOICE:
    case SYNTAX_REPEAT: add_choice_or_repeat(compiler, node); break;
    case SYNTAX_ANCHOR:
        add_step(compiler, (RegexStep){.kind = STEP_ANCHOR, .anchor = node->anchor});
        break;
    case SYNTAX_BACKREFERENCE:
        add_step(
            compiler,
            (RegexStep){.kind = STEP_BACKREFERENCE, .group = node->group, .spans_lines = true});
        break;
    case SYNTAX_GROUP:
        add_step(compiler, (RegexStep){.kind = STEP_OPEN, .group = node->group});
        add_node(compiler, node->child);
        add_step(compiler, (RegexStep){.kind = STEP_CLOSE, .group = node->group});
        break;
    case SYNTAX_SEQUENCE:
        for (const Syntax *child = node->child; child; child = child->next)
            add_node(compiler, child);
        break;
    }
}

const Regex *regex_compile(RegexCache *cache, Span source, KeptGroups kept) {
    Regex *regex = map_get_bytes(&cache->by_source[kept], source.start, span_length(source));
    if (regex)
        return regex;
    ParsedSyntax parsed = syntax_parse(cache->arena, source, cache->ignore_case);
    regex = ARENA_BOX(cache->arena, Regex, .source = source, .root = parsed.root,
                      .group_count = parsed.group_count, .error = parsed.error);
    if (parsed.root) {
        regex->anchor_budget = anchor_budget_of(parsed.root);
        regex->referenced_groups = referenced_groups(parsed.root);
        add_node(&(Compiler){cache, regex, kept}, parsed.root);
    }
    map_put_bytes(cache->arena, &cache->by_source[kept], source.start, span_length(source), regex);
    return regex;
}

static unsigned group_bit(unsigned group) {
    return group <= LAST_BACKREFERENCE_GROUP ? 1U << group : 0;
}

static bool names_any_of(const Syntax *node, unsigned offset, unsigned open_groups) {
    if (node->kind == SYNTAX_BACKREFERENCE)
        return open_groups & group_bit(node->group);
    if (node->kind == SYNTAX_GROUP)
        open_groups |= group_bit(offset + node->group);
    for (const Syntax *child = node->child; child; child = child->next)
        if (names_any_of(child, offset, open_groups))
            return true;
    return false;
}

bool regex_names_open_group(const Regex *regex, unsigned offset, unsigned enclosing) {
    return regex->referenced_groups && names_any_of(regex->root, offset, group_bit(enclosing));
}

/* Expands the grammar from the top down. To fill a hole, a rule is drawn by weight from those
 * that give the sort wanted and whose conditions hold here, and its own holes are filled in
 * turn. Once the budget of rules is spent, or the nesting is too deep, only leaves apply, so
 * expansion ends. The generator keeps track of what is in scope, where control may go, and which
 * variables the current full expression has touched, so that the program is valid and does not
 * depend on the order of evaluation. */
#include "fuzz/generate.h"

#include "fuzz/grammar.h"
#include "fuzz/layout.h"
#include "support/words.h"

#include <ctype.h>
#include <string.h>

typedef enum {
    VARIABLE_PLAIN,
    VARIABLE_BYREF,
    VARIABLE_FIXED,
    VARIABLE_UNCAPTURED,
    VARIABLE_ARRAY,
    VARIABLE_GLOBAL,
} VariableKind;

typedef struct {
    const char *name;
    Sort sort;
    VariableKind kind;
    unsigned block_depth, expression_depth; /* where it is declared */
    bool is_ready;                          /* past its initialiser */
    /* The last full expressions that mentioned it, and that changed it in their midst. Nothing
     * else in such an expression may touch it, as the order would be unspecified. */
    unsigned mentioned_in, changed_in;
} Variable;

/* What a nested construct changes, and the end of the construct restores. */
typedef struct {
    unsigned conditions;
    unsigned block_depth, expression_depth, depth;
    unsigned lambda_depth, const_depth; /* of the innermost lambda; of what makes captures const */
    Sort result;
    const char *target;
} Surroundings;

typedef struct {
    Arena *arena;
    uint64_t random;
    VEC(Rule) rules; /* with the weights that they have in this program */
    bool is_cxx;
    unsigned sort_weights[SORT_COUNT];
    Text out;
    VEC(Variable) variables;
    Surroundings here;
    unsigned names, full_expression;
    int budget; /* of rules; once it is spent only leaves apply */
    /* The program is short, and mostly made of the rules for optimisers. A fault of the front end's
     * keeps a program from the passes, and such a program seldom has one. */
    bool is_plain;
} Generator;

/* One use of a rule. */
typedef struct {
    Sort sort;
    size_t first_variable;
    const char *label, *own_name;
} Expansion;

enum { DEEPEST = 7, PLAIN_SORTS = 1 << SORT_OBJECT | 1 << SORT_BOX | 1 << SORT_VOID };

/* SplitMix64. */
static uint64_t random_below(uint64_t *state, uint64_t bound) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ bits >> 31) % bound;
}

/* For choosing in one pass: whether a candidate displaces the choice among those before it. */
static bool displaces(Generator *g, unsigned weight, unsigned *total) {
    *total += weight;
    return weight && random_below(&g->random, *total) < weight;
}

static void expand(Generator *g, const char *source, Expansion *expansion);

/* --- Rules --- */

static bool rule_applies(const Generator *g, const Rule *rule, unsigned sorts) {
    if (!(rule->sorts & sorts))
        return false;
    unsigned holding = g->here.conditions | ONLY_C | (g->here.expression_depth ? 0 : AT_TOP);
    bool has_room = g->budget > 0 && g->here.depth < DEEPEST;
    return rule->conditions & LEAF || (has_room && !(rule->conditions & ~holding));
}

/* A sort is favoured while a local has it, so that variables are used after they are declared. */
static unsigned weight_of_sort(const Generator *g, Sort sort) {
    enum { WEIGHT_OF_LOCAL = 40 };
    unsigned weight = g->sort_weights[sort];
    for (size_t i = 0; i < g->variables.count; i++)
        if (g->variables.items[i].sort == sort && g->variables.items[i].kind != VARIABLE_GLOBAL)
            weight += WEIGHT_OF_LOCAL;
    return weight;
}

static Sort choose_sort(Generator *g, unsigned sorts) {
    Sort chosen = SORT_VOID;
    unsigned total = 0;
    for (Sort sort = 0; sort < SORT_COUNT; sort++)
        if (sorts >> sort & 1 && displaces(g, weight_of_sort(g, sort), &total))
            chosen = sort;
    return chosen;
}

static void apply_rule(Generator *g, unsigned kinds, unsigned sorts) {
    const Rule *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < g->rules.count; i++) {
        const Rule *rule = &g->rules.items[i];
        if (kinds >> rule->kind & 1 && rule_applies(g, rule, sorts) &&
            displaces(g, rule->weight, &total))
            chosen = rule;
    }
    Surroundings outer = g->here;
    Expansion expansion = {choose_sort(g, chosen->sorts & sorts),
                           .first_variable = g->variables.count};
    if (strstr(chosen->source, "$label"))
        g->here.target = expansion.label = arena_printf(g->arena, "label%u", ++g->names);
    g->here.conditions |= expansion.label ? HAS_TARGET : 0;
    g->here.depth++;
    g->budget--;
    expand(g, chosen->source, &expansion);
    g->here = outer;
    if (chosen->kind == RULE_DECLARATION)
        vec_last(&g->variables).is_ready = true;
    else
        g->variables.count = expansion.first_variable;
}

static void put_value(Generator *g, Sort sort) {
    g->here.expression_depth++;
    apply_rule(g, 1U << RULE_VALUE, 1U << sort);
    g->here.expression_depth--;
}

static void put_statements(Generator *g, unsigned most) {
    for (uint64_t count = 1 + random_below(&g->random, most); count; count--) {
        g->full_expression += !g->here.expression_depth;
        apply_rule(g, 1U << RULE_STATEMENT | 1U << RULE_DECLARATION, ~0U);
        text_append_char(&g->out, '\n');
        if (g->budget <= 0)
            break;
    }
}

/* --- Variables --- */

typedef enum { TO_READ, TO_INDEX, TO_ASSIGN, TO_PASS_OUT } Use;

/* A change in the midst of an expression that was begun after the variable was declared. */
static bool is_changed_midway(const Generator *g, const Variable *variable, Use use) {
    return use >= TO_ASSIGN && variable->expression_depth < g->here.expression_depth;
}

static bool can_use(const Generator *g, const Variable *variable, Use use) {
    VariableKind kind = variable->kind;
    bool is_captured = kind != VARIABLE_GLOBAL && variable->block_depth < g->here.block_depth;
    if (kind == VARIABLE_BYREF && variable->block_depth < g->here.lambda_depth)
        return false;
    bool is_const =
        is_captured && kind != VARIABLE_BYREF && variable->block_depth < g->here.const_depth;
    bool is_visible = variable->is_ready ||
                      (is_captured && kind == VARIABLE_BYREF && variable->sort < SORT_OWNER &&
                       variable->sort != SORT_INT && variable->sort != SORT_RECT);
    if (!is_visible || (kind == VARIABLE_ARRAY) != (use == TO_INDEX) ||
        variable->changed_in == g->full_expression ||
        (is_captured && (kind == VARIABLE_ARRAY || kind == VARIABLE_UNCAPTURED)))
        return false;
    if (use < TO_ASSIGN)
        return true;
    if (kind == VARIABLE_FIXED || kind == VARIABLE_UNCAPTURED || is_const ||
        (use == TO_PASS_OUT && kind == VARIABLE_GLOBAL))
        return false;
    return !is_changed_midway(g, variable, use) || variable->mentioned_in != g->full_expression;
}

static void put_variable(Generator *g, Sort sort, Use use) {
    enum { LOCAL_PREFERENCE = 8 };
    Variable *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < g->variables.count; i++) {
        Variable *variable = &g->variables.items[i];
        if (variable->sort == sort && can_use(g, variable, use) &&
            displaces(g, variable->kind == VARIABLE_GLOBAL ? 1 : LOCAL_PREFERENCE, &total))
            chosen = variable;
    }
    if (!chosen) {
        expand(g, use == TO_PASS_OUT ? "(__autoreleasing id *)0" : "(*cell_$Type())",
               &(Expansion){.sort = sort});
        return;
    }
    chosen->mentioned_in = g->full_expression;
    if (is_changed_midway(g, chosen, use))
        chosen->changed_in = g->full_expression;
    text_printf(&g->out, "%s%s%s", use == TO_PASS_OUT ? "&" : "", chosen->name,
                use == TO_INDEX ? "[1]" : "");
}

static void declare(Generator *g, const char *name, Sort sort, VariableKind kind) {
    vec_push(g->arena, &g->variables,
             (Variable){name, sort, kind, g->here.block_depth, g->here.expression_depth,
                        .is_ready = kind == VARIABLE_GLOBAL});
}

/* --- Holes --- */

typedef struct {
    Expansion *expansion;
    Sort sort;
    int variant;
} Hole;

static void fill_value(Generator *g, Hole hole) {
    put_value(g, hole.sort);
}

static void fill_test(Generator *g, Hole hole) {
    (void)hole;
    unsigned outer = g->here.conditions;
    g->here.conditions &= ~(IN_LOOP | BREAKABLE);
    put_value(g, SORT_INT);
    g->here.conditions = outer;
}

static void fill_type(Generator *g, Hole hole) {
    text_append(&g->out, sort_names[hole.sort].type);
}

static void fill_variable(Generator *g, Hole hole) {
    put_variable(g, hole.sort, hole.variant);
}

static void fill_declarator(Generator *g, Hole hole) {
    const char *name = arena_printf(g->arena, "%s%u", sort_names[hole.sort].hole, ++g->names);
    declare(g, name, hole.sort, hole.variant);
    text_append(&g->out, name);
}

static void fill_name(Generator *g, Hole hole) {
    (void)hole;
    text_printf(&g->out, "test%u", ++g->names);
}

static void fill_own_name(Generator *g, Hole hole) {
    if (!hole.expansion->own_name)
        hole.expansion->own_name = arena_printf(g->arena, "own%u", ++g->names);
    text_append(&g->out, hole.expansion->own_name);
}

/* By a rule of the kind that is the hole's variant. */
static void fill_phrase(Generator *g, Hole hole) {
    apply_rule(g, 1U << hole.variant, ~0U);
}

static void fill_place(Generator *g, Hole hole) {
    apply_rule(g, 1U << RULE_PLACE, 1U << hole.sort);
}

static void fill_statements(Generator *g, Hole hole) {
    (void)hole;
    put_statements(g, 2);
}

static void fill_result(Generator *g, Hole hole) {
    (void)hole;
    if (g->here.result == SORT_VOID)
        return;
    text_append_char(&g->out, ' ');
    put_value(g, g->here.result);
}

enum { OWN_LABEL, ANY_LABEL };

static void fill_label(Generator *g, Hole hole) {
    text_append(&g->out, hole.variant == OWN_LABEL ? hole.expansion->label : g->here.target);
}

static void fill_ready(Generator *g, Hole hole) {
    for (size_t i = hole.expansion->first_variable; i < g->variables.count; i++)
        g->variables.items[i].is_ready = true;
}

/* The variables that the rule has declared are ready, and in scope for the body alone. */
static void open_body(Generator *g, Expansion *expansion) {
    fill_ready(g, (Hole){.expansion = expansion});
    text_append(&g->out, "{\n");
}

static void close_body(Generator *g, const Expansion *expansion, Surroundings outer) {
    text_append(&g->out, "}");
    g->variables.count = expansion->first_variable;
    g->here = outer;
}

static void fill_body(Generator *g, Hole hole) {
    enum { JUMP_RARITY = 6 };
    Surroundings outer = g->here;
    g->here.conditions |= hole.variant;
    open_body(g, hole.expansion);
    put_statements(g, 3);
    if (!random_below(&g->random, JUMP_RARITY))
        expand(g, "$jump\n", hole.expansion);
    close_body(g, hole.expansion, outer);
}

enum { IS_LAMBDA = 1, IS_MUTABLE = 2 };

/* The rule's variables are the parameters. */
static void fill_closure(Generator *g, Hole hole) {
    Surroundings outer = g->here;
    g->here.conditions &= IN_METHOD | MAY_THROW | OPTIMIZED;
    g->here.result = hole.sort;
    g->here.block_depth++;
    if (hole.variant & IS_LAMBDA)
        g->here.lambda_depth = g->here.block_depth;
    if (!(hole.variant & IS_MUTABLE))
        g->here.const_depth = g->here.block_depth;
    for (size_t i = hole.expansion->first_variable; i < g->variables.count; i++)
        g->variables.items[i].block_depth = g->here.block_depth;
    open_body(g, hole.expansion);
    put_statements(g, outer.expression_depth ? 2 : 6);
    g->full_expression += !outer.expression_depth;
    if (hole.sort != SORT_VOID)
        expand(g, "return$result;\n", hole.expansion);
    close_body(g, hole.expansion, outer);
}

static const struct {
    const char *name;
    void (*fill)(Generator *g, Hole hole);
    int variant;
} holes[] = {
    {"same", fill_value, 0},
    {"test", fill_test, 0},
    {"Type", fill_type, 0},
    {"variable", fill_variable, TO_READ},
    {"element", fill_variable, TO_INDEX},
    {"assignable", fill_variable, TO_ASSIGN},
    {"outlet", fill_variable, TO_PASS_OUT},
    {"place", fill_place, 0},
    {"new", fill_declarator, VARIABLE_PLAIN},
    {"byref", fill_declarator, VARIABLE_BYREF},
    {"fixed", fill_declarator, VARIABLE_FIXED},
    {"uncaptured", fill_declarator, VARIABLE_UNCAPTURED},
    {"array", fill_declarator, VARIABLE_ARRAY},
    {"name", fill_name, 0},
    {"statements", fill_statements, 0},
    {"own", fill_own_name, 0},
    {"jump", fill_phrase, RULE_JUMP},
    {"constant", fill_phrase, RULE_CONSTANT},
    {"address", fill_phrase, RULE_ADDRESS},
    {"encoded", fill_phrase, RULE_TYPE_NAME},
    {"parameter", fill_phrase, RULE_PARAMETER_TYPE},
    {"attribute", fill_phrase, RULE_ATTRIBUTE},
    {"hint", fill_phrase, RULE_LOOP_HINT},
    {"result", fill_result, 0},
    {"label", fill_label, OWN_LABEL},
    {"target", fill_label, ANY_LABEL},
    {"body", fill_body, 0},
    {"loop", fill_body, IN_LOOP | BREAKABLE},
    {"case", fill_body, BREAKABLE},
    {"handler", fill_body, IN_HANDLER},
    {"closure", fill_closure, 0},
    {"lambda", fill_closure, IS_LAMBDA},
    {"mutable", fill_closure, IS_LAMBDA | IS_MUTABLE},
    {"ready", fill_ready, 0},
};

static bool take_word(const char **source, const char *word) {
    size_t length = strlen(word);
    bool is_next =
        strncmp(*source, word, length) == 0 && !isalpha((unsigned char)(*source)[length]);
    *source += is_next ? length : 0;
    return is_next;
}

static bool take_sort(const char **source, Sort *sort) {
    for (Sort candidate = 0; candidate < SORT_COUNT; candidate++) {
        if (take_word(source, sort_names[candidate].hole)) {
            *sort = candidate;
            return true;
        }
    }
    return false;
}

/* From just after the dollar sign. Returns where the hole ends. */
static const char *fill_hole(Generator *g, const char *source, Expansion *expansion) {
    Sort sort = expansion->sort;
    if (take_sort(&source, &sort)) {
        put_value(g, sort);
        return source;
    }
    for (size_t i = 0; i < COUNT(holes); i++) {
        if (!take_word(&source, holes[i].name))
            continue;
        const char *after_colon = source + 1;
        if (*source == ':' && take_sort(&after_colon, &sort))
            source = after_colon;
        holes[i].fill(g, (Hole){expansion, sort, holes[i].variant});
        break;
    }
    return source;
}

static void expand(Generator *g, const char *source, Expansion *expansion) {
    while (*source) {
        size_t plain = strcspn(source, "$");
        text_append_bytes(&g->out, source, plain);
        source += plain;
        if (*source)
            source = fill_hole(g, source + 1, expansion);
    }
}

/* --- Programs --- */

static const char *instantiate(Generator *g, const char *source, Sort sort) {
    g->out = text_new(g->arena);
    expand(g, source, &(Expansion){.sort = sort});
    return g->out.data;
}

/* From the last declaration to the first, so that each sees all that might need it. */
static const char *with_prelude(Generator *g, const Grammar *grammar, const char *program) {
    for (size_t i = grammar->prelude_count; i--;) {
        const Declaration *declaration = &grammar->prelude[i];
        for (Sort sort = SORT_COUNT; sort--;)
            if (declaration->sorts >> sort & 1 &&
                strstr(program, instantiate(g, declaration->key, sort)))
                program = arena_printf(g->arena, "%s\n%s",
                                       instantiate(g, declaration->source, sort), program);
    }
    return program;
}

static unsigned choose_factor(Generator *g) {
    static const unsigned factors[] = {0, 0, 0, 1, 1, 1, 1, 6};
    return factors[random_below(&g->random, COUNT(factors))];
}

/* Leaves stay, so that there is always a way out. Other rules are off, on, or favoured. */
static void choose_rules(Generator *g, const Grammar *grammar) {
    enum { PLAIN_RARITY = 4 };
    for (size_t i = 0; i < grammar->rule_count; i++) {
        Rule rule = grammar->rules[i];
        unsigned factor = choose_factor(g);
        if (g->is_plain && !(rule.conditions & OPTIMIZED) &&
            (!(rule.sorts & PLAIN_SORTS) || random_below(&g->random, PLAIN_RARITY)))
            factor = 0;
        rule.weight *= rule.conditions & LEAF ? 1 : factor;
        if (!(g->is_cxx && rule.conditions & ONLY_C))
            vec_push(g->arena, &g->rules, rule);
    }
}

static void choose_weights(Generator *g) {
    choose_rules(g, &objc_grammar);
    if (g->is_cxx)
        choose_rules(g, &cxx_grammar);
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        if (sort >= SORT_OWNER && sort < SORT_VOID && !g->is_cxx)
            continue;
        unsigned factor = choose_factor(g);
        bool is_rare = g->is_plain && !(PLAIN_SORTS >> sort & 1);
        g->sort_weights[sort] = (sort == SORT_OBJECT ? 30 : 1) + (is_rare ? 0 : 10 * factor);
    }
}

static void put_definitions(Generator *g, RuleKind kind) {
    enum { MOST_DEFINITIONS = 3, LEAST_BUDGET = 15, MOST_EXTRA_BUDGET = 50 };
    for (uint64_t count = 1 + random_below(&g->random, MOST_DEFINITIONS); count; count--) {
        g->budget =
            LEAST_BUDGET + (g->is_plain ? 0 : (int)random_below(&g->random, MOST_EXTRA_BUDGET));
        apply_rule(g, 1U << kind, ~0U);
        text_append_char(&g->out, '\n');
    }
}

const char *generate_program(Arena *arena, uint64_t seed, ProgramSetting setting) {
    enum { CLASS_RARITY = 4 };
    Generator g = {arena, seed, .out = text_new(arena), .is_cxx = setting.is_cxx,
                   .here.conditions = (setting.may_throw ? MAY_THROW : 0) |
                                      (setting.is_optimized ? OPTIMIZED : 0)};
    g.is_plain = setting.is_optimized && !g.is_cxx && random_below(&g.random, 2);
    choose_weights(&g);
    for (Sort sort = 0; sort < (g.is_cxx ? SORT_VOID : SORT_OWNER); sort++)
        declare(&g, arena_printf(arena, "shared_%s", sort_names[sort].type), sort, VARIABLE_GLOBAL);
    if (random_below(&g.random, CLASS_RARITY)) {
        put_definitions(&g, RULE_DEFINITION);
    } else {
        g.here.conditions |= IN_METHOD;
        text_append(&g.out, "@implementation Crate\n");
        put_definitions(&g, RULE_MEMBER);
        text_append(&g.out, "@end\n");
    }
    Text program = text_new(arena);
    const char *code = g.is_cxx ? with_prelude(&g, &cxx_grammar, g.out.data) : g.out.data;
    layout_indent(with_prelude(&g, &objc_grammar, code), &program);
    return program.data;
}

StringVec generate_flags(Arena *arena, uint64_t seed, bool is_cxx) {
    static const char *const targets[] = {
        "-triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14",
        "-triple arm64-apple-macosx14 -fobjc-runtime=macosx-14",
    };
    static const char *const levels[] = {"-O0", "-O0", "-O0", "-O0", "-O0", "-O0", "-O1", "-O1",
                                         "-O2", "-O2", "-O2", "-O2", "-O3", "-Os", "-Os", "-Oz"};
    static const char *const standards[] = {"",           "",         "",           "-std=gnu89",
                                            "-std=gnu99", "-std=c11", "-std=gnu23", "-std=c23"};
    static const char *const cxx_standards[] = {
        "", "", "-std=c++14", "-std=gnu++17", "-std=c++20", "-std=gnu++23"};
    static const char *const exceptions[] = {
        "",
        "-fexceptions -fobjc-exceptions",
        "-fexceptions -fobjc-exceptions -fobjc-arc-exceptions",
    };
    uint64_t random = ~seed;
    StringVec flags = {0};
    words_split(arena, targets[random_below(&random, COUNT(targets))], &flags);
    words_split(arena, "-fobjc-arc -fblocks", &flags);
    words_split(arena, exceptions[random_below(&random, COUNT(exceptions))], &flags);
    if (is_cxx && strings_contain(&flags, "-fexceptions"))
        vec_push(arena, &flags, "-fcxx-exceptions");
    vec_push(arena, &flags, levels[random_below(&random, COUNT(levels))]);
    vec_push(arena, &flags, "-disable-llvm-passes");
    words_split(arena,
                is_cxx ? cxx_standards[random_below(&random, COUNT(cxx_standards))]
                       : standards[random_below(&random, COUNT(standards))],
                &flags);
    return flags;
}

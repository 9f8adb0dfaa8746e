#include "harness.h"

#include "ir/cfg.h"
#include "ir/instruction.h"
#include "ir/module.h"

#include <string.h>

/* A graph is its blocks, the entry first: "a:bc" is a block `a` that jumps to `b` or `c`. The
 * answer lists the blocks in order, each with its immediate dominator; `-` is the added root. */
static const struct {
    const char *rule, *graph;
    bool keeps_unreachable;
    const char *answer;
} cases[] = {
    {"one block", "a:", false, "aa"},
    {"the first arm comes first", "a:bc b:d c:d d:", false, "aa ba ca da"},
    {"the order of the text does not matter", "a:c b: c:b", false, "aa ca bc"},
    {"a loop's header dominates its body", "a:b b:cd c:b d:", false, "aa ba cb db"},
    {"a block may lead to itself", "a:b b:bc c:", false, "aa ba cb"},
    {"two edges may have one target", "a:bb b:", false, "aa ba"},
    {"neither entry of a loop dominates the other", "a:bc b:c c:bd d:", false, "aa ca ba dc"},
    {"a late edge moves a dominator up", "a:fb b:c c:d d:e e:g f:e g:d", false,
     "aa fa ba cb da ea ge"},
    {"what nothing reaches is left out", "a:c b:c c:", false, "aa ca"},
    {"or hangs from the root", "a:c b:c c:", true, "-- b- a- c-"},
    {"as does a loop that nothing reaches", "a: b:c c:b", true, "-- b- cb a-"},
};

static Cfg graph_of(Arena *arena, const char *body, CfgView view, IrModule *module) {
    Diagnostics diags = diag_new(arena);
    const char *text = arena_printf(arena, "define void @f(i1 %%if) {\n%s}", body);
    ck_assert(module_parse("test", text, strlen(text), &diags, module));
    Cfg cfg = cfg_of_function(arena, LLVMGetFirstFunction(module->ref), view);
    cfg_find_dominators(&cfg);
    return cfg;
}

static const char *spell_blocks(Arena *arena, const char *graph) {
    Text body = text_new(arena);
    for (; *graph; graph += strspn(graph, " ")) {
        size_t length = strcspn(graph, " ");
        text_printf(&body, "%c: ", graph[0]);
        if (length == 2)
            text_append(&body, "ret void\n");
        else if (length == 3)
            text_printf(&body, "br label %%%c\n", graph[2]);
        else
            text_printf(&body, "br i1 %%if, label %%%c, label %%%c\n", graph[2], graph[3]);
        graph += length;
    }
    return body.data;
}

static const char *name_of(const Cfg *cfg, unsigned node) {
    LLVMBasicBlockRef block = cfg->nodes.items[node].block;
    return block ? LLVMGetBasicBlockName(block) : "-";
}

START_TEST(blocks_are_ordered_and_dominated) {
    Arena *arena = arena_create();
    IrModule module;
    Cfg cfg = graph_of(arena, spell_blocks(arena, cases[_i].graph),
                       (CfgView){.keeps_unreachable = cases[_i].keeps_unreachable}, &module);
    Text answer = text_new(arena);
    for (unsigned i = 0; i < cfg.nodes.count; i++)
        text_printf(&answer, "%s%s%s", i ? " " : "", name_of(&cfg, i),
                    name_of(&cfg, cfg.nodes.items[i].dominator));
    ck_assert_msg(string_equal(answer.data, cases[_i].answer), "%s: got %s", cases[_i].rule,
                  answer.data);
    module_dispose(&module);
    arena_destroy(arena);
}
END_TEST

/* Each block of a long chain also has a leaf, so that every shortcut is tried. */
START_TEST(common_dominators_are_found_in_a_deep_tree) {
    enum { DEPTH = 100 };
    Arena *arena = arena_create();
    Text body = text_new(arena);
    for (unsigned i = 0; i < DEPTH; i++)
        text_printf(&body, "b%u: br i1 %%if, label %%leaf%u, label %%b%u\nleaf%u: ret void\n", i, i,
                    i + 1, i);
    text_printf(&body, "b%d: ret void\n", DEPTH);
    IrModule module;
    Cfg cfg = graph_of(arena, body.data, (CfgView){0}, &module);
    for (unsigned i = 0; i < DEPTH; i++)
        for (unsigned j = i + 1; j < DEPTH; j++)
            ck_assert_uint_eq(cfg_common_dominator(&cfg, 2 * j + 1, 2 * i + 1), 2 * i);
    module_dispose(&module);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(cfg) {
    tcase_add_loop_test(tests, blocks_are_ordered_and_dominated, 0, COUNT(cases));
    tcase_add_test(tests, common_dominators_are_found_in_a_deep_tree);
}

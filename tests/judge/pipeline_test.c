#include "harness.h"
#include "judge/pipeline.h"

/* Each step is its prefix, with a star if it is a group. */
static const struct {
    const char *pipeline, *steps;
} cases[] = {
    {"sroa<modify-cfg>,gvn", "sroa<modify-cfg> sroa<modify-cfg>,gvn"},
    {"module(a,function<eager-inv>(b,c)),d",
     "module(a) module(a,function<eager-inv>(b)) module(a,function<eager-inv>(b,c)) "
     "module(a,function<eager-inv>(b,c)),d"},
    {"cgscc(a,function(b,c)),d", "cgscc(a,function(b,c))* cgscc(a,function(b,c)),d"},
    {"default<O2>,a", "default<O2>* default<O2>,a"},
    {"function(a,b", "function(a) function(a,b"},
    {"a)),", "a)),"},
};

START_TEST(steps_are_prefixes) {
    Arena *arena = arena_create();
    PipelineStepVec steps = pipeline_steps(arena, cases[_i].pipeline);
    Text got = text_new(arena);
    for (size_t i = 0; i < steps.count; i++)
        text_printf(&got, "%s%s%s", i ? " " : "", steps.items[i].prefix,
                    steps.items[i].is_single ? "" : "*");
    ck_assert_str_eq(got.data, cases[_i].steps);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(pipeline_steps) {
    tcase_add_loop_test(tests, steps_are_prefixes, 0, COUNT(cases));
}

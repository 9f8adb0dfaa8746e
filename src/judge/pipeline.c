/* A step's output is got by running the pipeline up to it, not by feeding it the text of the step
 * before: that would lose cached analyses and the order of uses, and so change what passes do.
 *
 *     ipsccp,function(sroa,gvn)   has the prefixes   ipsccp
 *                                                    ipsccp,function(sroa)
 *                                                    ipsccp,function(sroa,gvn)
 *
 * Only `module(...)` and `function(...)` are cut into. The passes of `cgscc(...)` or `loop(...)`
 * take turns on parts of the module that depend on each other, so such a group is one step. */
#include "judge/pipeline.h"

#include "support/words.h"

#include <string.h>

/* Each prefix is run from the start, so a long pipeline has several passes in each step. */
enum { MOST_STEPS = 16 };

static const char presets[] = "default|lto|lto-pre-link|thinlto|thinlto-pre-link|fatlto-pre-link";

static const char *end_of_element(const char *at) {
    for (unsigned depth = 0; *at && (depth || (*at != ',' && *at != ')')); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

static PipelineStepVec cut_everywhere(Arena *arena, const char *pipeline) {
    PipelineStepVec steps = {0};
    Text closers = text_new(arena);
    for (const char *at = pipeline; *at;) {
        const char *name = arena_strndup(arena, at, strcspn(at, "<(),"));
        const char *stop = at + strcspn(at, "(),"), *end = end_of_element(at);
        if (*stop == '(' && words_find_choice("module|function", name, NULL)) {
            text_append_char(&closers, ')');
            at = stop + 1;
            continue;
        }
        if (end != at)
            vec_push(arena, &steps,
                     (PipelineStep){arena_printf(arena, "%.*s%s", (int)(end - pipeline), pipeline,
                                                 closers.data),
                                    arena_strndup(arena, at, (size_t)(end - at)),
                                    *stop != '(' && !words_find_choice(presets, name, NULL)});
        if (*end == ')' && closers.length)
            text_truncate(&closers, closers.length - 1);
        at = end + (*end != '\0');
    }
    return steps;
}

PipelineStepVec pipeline_steps(Arena *arena, const char *pipeline) {
    PipelineStepVec all = cut_everywhere(arena, pipeline), steps = {0};
    if (!all.count)
        vec_push(arena, &all, (PipelineStep){.text = pipeline, .is_single = true});
    vec_last(&all).prefix = pipeline;
    size_t stride = (all.count + MOST_STEPS - 1) / MOST_STEPS;
    for (size_t first = 0; first < all.count; first += stride) {
        StringVec texts = {0};
        for (size_t i = first; i < first + stride && i < all.count; i++)
            vec_push(arena, &texts, all.items[i].text);
        const PipelineStep *last = &all.items[first + texts.count - 1];
        vec_push(arena, &steps,
                 (PipelineStep){last->prefix, strings_join(arena, &texts, ","),
                                last->is_single && texts.count == 1});
    }
    return steps;
}

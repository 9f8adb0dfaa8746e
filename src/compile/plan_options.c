/* From a planned job to cc1's words and the options that they mean. */
#include "compile/driver.h"
#include "compile/flags.h"
#include "compile/plan.h"
#include "compile/reading.h"
#include "support/path.h"
#include "support/words.h"

const char *plan_flags_key(Arena *arena, const CompileJob *job) {
    return arena_printf(arena, "%u\n%s\n%s\n%s", (unsigned)job->dialect,
                        job->directory ? job->directory : "", path_extension(job->path),
                        words_join(arena, &job->flags));
}

/* Asking the driver takes longer than lowering a small file, and a project's files share flags. */
static const StringVec *expansion_of(Arena *arena, Plan *plan, const CompileJob *job,
                                     Diagnostics *diags) {
    const char *key = plan_flags_key(arena, job);
    StringVec *words = map_get(&plan->expansions, key);
    if (words)
        return words;
    words = ARENA_NEW(plan->arena, StringVec);
    if (!driver_expand(plan->arena, plan->compiler, job, diags, words))
        return NULL;
    map_put(plan->arena, &plan->expansions, key, words);
    return words;
}

bool plan_cc1_words(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                    StringVec *words) {
    const StringVec *flags =
        job->dialect == FLAGS_OF_CC1 ? &job->flags : expansion_of(arena, plan, job, diags);
    if (!flags)
        return false;
    if (job->dialect == FLAGS_OF_DRIVER)
        strings_append(arena, words, (const char *[]){"-main-file-name", path_name(job->path)}, 2);
    strings_append(arena, words, flags->items, flags->count);
    vec_push(arena, words, job->path);
    return true;
}

typedef bool FlagParser(Arena *, const StringVec *, Diagnostics *, CompileOptions *);

static bool read_options(Arena *arena, Plan *plan, const CompileJob *job, StringVec words,
                         FlagParser *parse, Diagnostics *diags, CompileOptions *options) {
    if (!plan_cc1_words(arena, plan, job, diags, &words) || !parse(arena, &words, diags, options))
        return false;
    options->directory = job->directory;
    options->input_text = job->text;
    options->input_length = job->length;
    options->shared_headers = job->shared_headers;
    return true;
}

bool plan_options(Arena *arena, Plan *plan, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, CompileOptions *options) {
    StringVec words = {0};
    vec_push(arena, &words, flags_action(kind));
    return read_options(arena, plan, job, words, flags_parse, diags, options);
}

bool plan_options_for_reading(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                              CompileOptions *options) {
    return read_options(arena, plan, job, (StringVec){0}, reading_options, diags, options);
}

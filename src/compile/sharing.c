#include "compile/sharing.h"

#include "compile/adopt_edition.h"
#include "compile/common_headers.h"
#include "frontend/frontend.h"
#include "support/pool.h"
#include "support/scratch.h"
#include "support/words.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_HEADER_SETS = 64, /* each keeps a file of some megabytes open */
    PARSES_TO_PRECOMPILE = 2,
};

typedef struct {
    Sharing *sharing;
    CommonHeadersVec sets;
    const char *folder;
} Precompilation;

static const char *output_path(Arena *arena, const Precompilation *run, size_t index) {
    return arena_printf(arena, "%s/%zu.pch", run->folder, index);
}

/* Answers with an obstacle or "", the manifest, and the cc1 words, which no worker need ask for
 * again. */
static void precompile(void *context, size_t index, Text *answer) {
    const Precompilation *run = context;
    Arena *arena = answer->arena;
    Plan *plan = run->sharing->plan;
    const CompileJob *job = run->sets.items[index]->jobs.items[0];
    SharedRequest request = run->sets.items[index]->request;
    request.output = output_path(arena, run, index);
    request.folder = request.folder ? request.folder : run->folder;

    Diagnostics unwanted = diag_new(arena); /* each file will report them for itself */
    CompileOptions options;
    Text manifest = text_new(arena);
    const Edition *edition = run->sharing->edition;
    const char *why = plan_options_for_reading(arena, plan, job, &unwanted, &options) &&
                              (!edition || adopt_edition(edition, job, &unwanted, &options))
                          ? shared_headers_build(arena, &options, &request, &manifest)
                          : "the flags are not understood";
    const StringVec *expansion = map_get(&plan->expansions, plan_flags_key(arena, job));
    const char *words = expansion ? words_join(arena, expansion) : "";
    answer_put(answer, why ? why : "", why ? strlen(why) : 0);
    answer_put(answer, manifest.data, manifest.length);
    answer_put(answer, words, strlen(words));
}

/* Returns the obstacle, or "". */
static const char *offer(const Precompilation *run, const JobResult *result) {
    Sharing *sharing = run->sharing;
    Arena *arena = sharing->plan->arena;
    const CommonHeaders *set = run->sets.items[result->index];
    const char *cursor = result->answer.data;
    size_t length;
    const char *obstacle = answer_take(&cursor, NULL), *manifest = answer_take(&cursor, &length);
    StringVec *expansion = ARENA_NEW(arena, StringVec);
    if (words_split(arena, answer_take(&cursor, NULL), expansion) && expansion->count)
        map_put(arena, &sharing->plan->expansions, plan_flags_key(arena, set->jobs.items[0]),
                expansion);
    if (*obstacle)
        return obstacle;

    int descriptor = open(output_path(arena, run, result->index), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return "the precompiled header cannot be read";
    vec_push(arena, &sharing->descriptors, descriptor);
    const SharedHeaders *headers = shared_headers_open(
        arena, manifest, length, arena_printf(arena, "/proc/self/fd/%d", descriptor),
        sharing->notes != NULL);
    for (size_t i = 0; i < set->jobs.count; i++)
        set->jobs.items[i]->shared_headers = headers;
    return "";
}

static bool finish(void *context, const JobResult *result) {
    const Precompilation *run = context;
    const CommonHeaders *set = run->sets.items[result->index];
    const char *obstacle = result->answered ? offer(run, result) : "libclang fails on them";
    Diagnostics *notes = run->sharing->notes;
    const StringVec *directives = &set->request.directives;
    if (notes)
        diag_report(notes, DIAG_NOTE, NO_LOC, "%zu files open with %s%s%s", set->jobs.count,
                    directives->count ? strings_join(notes->arena, directives, ", ") : "-include",
                    *obstacle ? ", but those headers cannot be shared: " : "", obstacle);
    return true;
}

/* The other workers wait while one precompiles, so enough of them are faster alone. */
static bool is_worthwhile(const Precompilation *run) {
    unsigned workers = run->sharing->worker_count;
    size_t job_count = 0;
    for (size_t i = 0; i < run->sets.count; i++)
        job_count += run->sets.items[i]->jobs.count;
    return job_count > (size_t)PARSES_TO_PRECOMPILE * (workers ? workers : pool_processor_count());
}

void sharing_begin(Sharing *sharing) {
    Arena *scratch = arena_create();
    Precompilation run = {sharing, .sets = common_headers_find(scratch, sharing->plan)};
    if (run.sets.count > MOST_HEADER_SETS)
        run.sets.count = MOST_HEADER_SETS;
    Diagnostics unheeded = diag_new(scratch); /* without a folder, each file is parsed alone */
    sigset_t held = interrupts_hold();
    if (is_worthwhile(&run))
        run.folder = scratch_folder_create(&unheeded);
    if (run.folder) {
        pool_run(&(PoolRequest){.job_count = run.sets.count,
                                .worker_count = sharing->worker_count,
                                .in_order = true,
                                .capture_output = true,
                                .context = &run,
                                .run = precompile,
                                .finish = finish});
        scratch_folder_remove(run.folder);
    }
    interrupts_release(&held);
    arena_destroy(scratch);
}

void sharing_end(Sharing *sharing) {
    for (size_t i = 0; i < sharing->plan->jobs.count; i++)
        sharing->plan->jobs.items[i].shared_headers = NULL;
    for (size_t i = 0; i < sharing->descriptors.count; i++)
        close(sharing->descriptors.items[i]);
}

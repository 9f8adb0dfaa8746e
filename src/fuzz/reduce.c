/* Greedy reduction in the manner of delta debugging, over the edits of edits.h:
 *
 *     for each family of edits, the coarsest first:
 *         try its edits in order, and take each that keeps the finding
 *         if any was taken, go back to the coarsest family
 *
 * A candidate that failed is remembered by its hash, and is not judged again. Warnings that the
 * source does not draw are made errors, so that a cut cannot trade the finding for undefined
 * behaviour. Before all that, headers are preprocessed into the source and pruned.
 *
 * Each candidate that keeps a hang would take the whole time limit. So a hang is reduced under a
 * much shorter one, and only the result has to last as long as the real one. */
#include "fuzz/reduce.h"

#include "compile/external.h"
#include "fuzz/edits.h"
#include "fuzz/layout.h"
#include "fuzz/prune.h"
#include "judge/known.h"
#include "options/edition.h"
#include "support/pool.h"
#include "support/progress.h"
#include "support/time_limit.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Signs that a cut has made the program undefined, or no longer what it seems to be. */
static const char *const telltale_warnings[] = {
    "-Werror=return-type",
    "-Werror=uninitialized",
    "-Werror=unsequenced",
    "-Werror=null-dereference",
    "-Werror=array-bounds",
    "-Werror=incompatible-pointer-types",
    "-Werror=arc-unsafe-retained-assign",
    "-Werror=objc-root-class",
    "-Werror=missing-declarations",
    "-Werror=strict-prototypes",
    "-Werror=missing-method-return-type",
    "-Werror=c23-extensions",
    "-Werror=implicit-function-declaration",
    "-Werror=implicit-int",
};

typedef struct {
    Arena *arena;
    Reduction *reduction;
    Judge judge;
    Text source;
    Map refuted;     /* the hashes of candidates that lack the finding */
    double patience; /* the seconds after which a candidate is taken to hang; 0 is the real limit */
    bool has_failed;
} Reducer;

/* The candidates from one edit on, up to the first that keeps the finding. */
typedef struct {
    Reducer *reducer;
    Arena *arena;
    Tokens tokens;
    EditVec edits;
    const char *whole; /* the only candidate, if there are no edits */
    size_t first, reached;
    const char *accepted;
    Progress progress;
} Round;

/* FNV-1a, without blanks. */
static uint64_t hash_of(const char *source) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *source; source++)
        if (*source != ' ' && *source != '\n')
            hash = (hash ^ (unsigned char)*source) * UINT64_C(0x100000001b3);
    return hash;
}

static const char *candidate(Arena *arena, const Round *round, size_t index) {
    return round->whole
               ? round->whole
               : edit_apply(arena, &round->tokens, round->edits.items[round->first + index]);
}

/* For a worker, which ends with its round. Only the step that is meant to hang gets less time. */
static void shorten_limit(Arena *arena, FuzzFinding hang, double seconds) {
    if (hang.kind == FINDING_OUR_CRASH)
        step_begin((StepLimit){CLOCK_OF_WORKER, seconds});
    else
        setenv("ARCREPRO_COMPILER_TIMEOUT", arena_printf(arena, "%g", seconds), true);
}

static void try_candidate(void *context, size_t index, Text *answer) {
    const Round *round = context;
    const Reducer *reducer = round->reducer;
    const char *source = candidate(answer->arena, round, index);
    uint64_t hash = hash_of(source);
    Verdict verdict = {0};
    if (reducer->patience > 0)
        shorten_limit(answer->arena, reducer->reduction->finding, reducer->patience);
    if (round->whole || !map_get_bytes(&reducer->refuted, &hash, sizeof hash))
        verdict =
            judge_source_for(answer->arena, &reducer->judge, source, reducer->reduction->finding);
    answer_put(answer, &hash, sizeof hash);
    verdict_put(answer, &verdict);
}

static bool take_result(void *context, const JobResult *result) {
    Round *round = context;
    Reducer *reducer = round->reducer;
    Reduction *reduction = reducer->reduction;
    reduction->trials++;
    round->reached = round->first + result->index;
    uint64_t hash = 0;
    const char *cursor = result->answer.data;
    if (result->answered)
        memcpy(&hash, answer_take(&cursor, NULL), sizeof hash);
    Verdict verdict = verdict_take(round->arena, result, &cursor);
    reduction->hangs += verdict.test_hangs;
    const FuzzFinding *same = verdict_find(&verdict, reduction->finding);
    if (same) {
        round->accepted = candidate(round->arena, round, result->index);
        reduction->finding.story = arena_strdup(reducer->arena, same->story);
        return false;
    }
    map_put_bytes(reducer->arena, &reducer->refuted, &hash, sizeof hash, reducer);
    if (reduction->shows_progress)
        progress_advance(&round->progress,
                         arena_printf(round->arena, "%zu bytes", reducer->source.length));
    return true;
}

/* Returns whether a candidate became the source. */
static bool run_round(Round *round, size_t count) {
    Reducer *reducer = round->reducer;
    round->progress = progress_start(round->first + count);
    round->progress.done = round->first;
    PoolRequest request = {count,
                           reducer->reduction->worker_count,
                           .in_order = true,
                           .capture_output = true,
                           round,
                           try_candidate,
                           take_result};
    reducer->has_failed |= count && !pool_run(&request) && !round->accepted;
    progress_clear(&round->progress);
    if (round->accepted) {
        text_truncate(&reducer->source, 0);
        text_append(&reducer->source, round->accepted);
    }
    return round->accepted;
}

static bool try_whole(Reducer *reducer, const char *source) {
    return source && run_round(&(Round){reducer, reducer->arena, .whole = source}, 1);
}

/* After an edit is taken, the list is made anew, and the search goes on from the same place. */
static bool sweep(Reducer *reducer, EditFamily family) {
    bool has_shrunk = false;
    for (size_t first = 0; !reducer->has_failed;) {
        Round round = {reducer, arena_create(), .first = first};
        round.tokens = tokens_scan(round.arena, reducer->source.data);
        round.edits = edits_propose(round.arena, &round.tokens, family);
        bool is_taken = first < round.edits.count && run_round(&round, round.edits.count - first);
        arena_destroy(round.arena);
        if (!is_taken)
            break;
        has_shrunk = true;
        first = round.reached;
    }
    return has_shrunk;
}

/* One trial does for all the declarations that the last edits left unused. */
static void prune(Reducer *reducer) {
    const char *pruned = prune_declarations(reducer->arena, reducer->source.data);
    if (strlen(pruned) < reducer->source.length)
        try_whole(reducer, pruned);
}

/* A finer family is tried only when the coarser ones have nothing left to take. */
static void shrink(Reducer *reducer, EditFamily finest) {
    for (unsigned family = 0; family <= finest;) {
        if (family == EDITS_OF_ITEMS)
            prune(reducer);
        family = sweep(reducer, family) ? 0 : family + 1;
    }
}

static const char *tidied(Arena *arena, const char *source) {
    Tokens tokens = tokens_scan(arena, source);
    Text text = text_new(arena);
    layout_indent(tokens_uncommented(arena, &tokens), &text);
    return text.data;
}

static bool has_directives(Arena *arena, const char *source) {
    Tokens tokens = tokens_scan(arena, source);
    for (size_t i = 0; i < tokens.count; i++)
        if (token_is_directive(&tokens, i))
            return true;
    return false;
}

static void start_again_from(Reducer *reducer, const char *source) {
    reducer->refuted = (Map){0};
    text_truncate(&reducer->source, 0);
    text_append(&reducer->source, source);
}

/* Shrinks under a quicker judge. What that leaves is kept only if the real judge has the finding
 * too; returns whether it is. */
static bool shrink_by_proxy(Reducer *reducer, Judge proxy) {
    const char *before = arena_strdup(reducer->arena, reducer->source.data);
    Judge real = reducer->judge;
    reducer->judge = proxy;
    bool stands_in = try_whole(reducer, before);
    if (stands_in)
        shrink(reducer, EDITS_OF_WORDS);
    reducer->judge = real;
    if (stands_in && try_whole(reducer, arena_strdup(reducer->arena, reducer->source.data)))
        return true;
    start_again_from(reducer, before);
    return false;
}

/* Our own lowering answers ten times sooner than a compiler, and often has its fault. Where it has
 * not, it can still play the control, and the front end that must be sound before the passes. */
static void shrink_quickly(Reducer *reducer) {
    Side ours = side_of_edition(edition_default());
    Judge proxy = reducer->judge;
    proxy.side = ours;
    if (shrink_by_proxy(reducer, proxy))
        return;
    proxy = reducer->judge;
    proxy.stand_in = &ours;
    proxy.control = proxy.control ? &ours : NULL;
    if (proxy.control || finding_needs_passes(reducer->reduction->finding))
        shrink_by_proxy(reducer, proxy);
}

/* Each warning that the source does not draw now becomes an error. */
static void forbid_new_warnings(Reducer *reducer, const char *const *flags, size_t count) {
    Judge *judge = &reducer->judge;
    strings_append(reducer->arena, &judge->strict_flags, flags, count);
    if (!judge_in_worker(reducer->arena, judge, reducer->source.data, 0).is_rejected)
        return;
    judge->strict_flags.count -= count;
    if (count > 1) {
        forbid_new_warnings(reducer, flags, count / 2);
        forbid_new_warnings(reducer, flags + (count / 2), count - (count / 2));
    }
}

static void renew_strict_flags(Reducer *reducer) {
    reducer->judge.strict_flags = (StringVec){0};
    forbid_new_warnings(reducer, telltale_warnings, COUNT(telltale_warnings));
}

/* What a system header says without a warning may draw one once it is in the file. */
static void take_in_headers(Reducer *reducer) {
    shrink(reducer, EDITS_OF_ITEMS);
    reducer->judge.strict_flags = (StringVec){0};
    try_whole(reducer, judge_preprocess(reducer->arena, &reducer->judge, reducer->source.data));
    prune(reducer);
    renew_strict_flags(reducer);
}

static void shrink_fully(Reducer *reducer) {
    renew_strict_flags(reducer);
    try_whole(reducer, tidied(reducer->arena, reducer->source.data));
    if (has_directives(reducer->arena, reducer->source.data))
        take_in_headers(reducer);
    if (reducer->reduction->finding.kind == FINDING_UNSOUND && reducer->judge.side.compiler)
        shrink_quickly(reducer);
    shrink(reducer, EDITS_OF_WORDS);
    try_whole(reducer, tidied(reducer->arena, reducer->source.data));
}

/* A result that is only slow is dropped, and the work is done again with more patience. Returns
 * false, with nothing changed, if the finding is no hang or if no shorter limit will do. */
static bool shrink_hang(Reducer *reducer) {
    enum { GROWTH = 4 };
    static const double least_patience = 0.5;
    Reduction *reduction = reducer->reduction;
    FuzzFinding hang = reduction->finding;
    double limit = hang.kind == FINDING_OUR_CRASH ? time_limit() : external_timeout();
    for (unsigned factor = 1; finding_is_hang(hang) && least_patience * factor * GROWTH <= limit;
         factor *= GROWTH) {
        reducer->patience = least_patience * factor;
        shrink_fully(reducer);
        reducer->patience = 0;
        if (try_whole(reducer, arena_strdup(reducer->arena, reducer->source.data)))
            return true;
        reduction->finding = hang;
        start_again_from(reducer, reduction->source);
    }
    return false;
}

unsigned reduce_limit_workers(unsigned asked) {
    enum { MOST_FOR_A_PROCESSOR = 4 };
    unsigned most = MOST_FOR_A_PROCESSOR * pool_processor_count();
    return asked < most ? asked : most;
}

bool reduce(Arena *arena, Reduction *reduction, Diagnostics *diags) {
    Reducer reducer = {arena, reduction, *reduction->judge, .source = text_new(arena)};
    text_append(&reducer.source, reduction->source);
    if (!shrink_hang(&reducer))
        shrink_fully(&reducer);
    reduction->source = reducer.source.data;
    reduction->correction =
        known_correction(arena, reduction->judge, reduction->finding, reduction->source);
    if (reducer.has_failed)
        diag_report(diags, DIAG_ERROR, NO_LOC, "the reduction was cut short");
    return !reducer.has_failed;
}

Status reduce_report_hanging_test(const char *path, Diagnostics *diags) {
    diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = path},
                "the test %s on the file as it is; --timeout sets the limit",
                process_describe(diags->arena, process_timed_out(time_limit())));
    return STATUS_UNDECIDED;
}

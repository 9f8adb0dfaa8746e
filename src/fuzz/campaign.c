/* Reducing costs far more than judging, so most findings must be explained without it. A cause
 * keeps the forms in which it has been seen: the symptoms and the constructs of a reduced program.
 * A finding is put down to a cause if it has one of those symptoms and its program has all of those
 * constructs.
 *
 * Workers judge a stretch of seeds, in order, up to the first finding that no cause explains. That
 * one is reduced. If the correction of a known cause cures it, it is a new form of that cause; if
 * no cause fits even now, it is a new one, and replaces any that were only longer forms of it.
 *
 * A compiler that is held to a control has been changed on purpose, and its harmless changes would
 * take all the time. So there, differences are only counted until the campaign is over. */
#include "fuzz/campaign.h"

#include "fuzz/generate.h"
#include "fuzz/reduce.h"
#include "fuzz/reproducer.h"
#include "judge/known.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* The most programs that one pool of workers is given. */
enum { LONGEST_STRETCH = 2000 };

typedef struct {
    uint64_t seed;
    CompileJob job;
    Judge judge;
    const char *source;
} Program;

typedef struct {
    Arena *arena;
    Campaign *campaign;
    Diagnostics *diags;
    double started;
    Progress progress;
    uint64_t stretch_seed;
    size_t recorded;
    bool is_stopped;     /* the stretch was ended on purpose */
    Verdict unexplained; /* of the last program judged */
    FuzzFinding put_off; /* the first difference that was only counted */
} Search;

static Program program_of(Arena *arena, const Campaign *campaign, uint64_t seed) {
    Program program = {seed, .judge = *campaign->judge};
    if (campaign->job) {
        program.job = *campaign->job;
    } else {
        program.job = (CompileJob){.dialect = FLAGS_OF_CC1,
                                   .flags = generate_flags(arena, seed, campaign->is_cxx)};
        program.judge.may_throw = strings_contain(&program.job.flags, "-fobjc-exceptions");
        program.judge.optimizes = !strings_contain(&program.job.flags, "-O0");
        program.judge.job = job_copy(arena, &program.judge.job);
        strings_append(arena, &program.judge.job.flags, program.job.flags.items,
                       program.job.flags.count);
    }
    program.source = generate_program(
        arena, seed,
        (ProgramSetting){program.judge.may_throw, program.judge.optimizes, campaign->is_cxx});
    return program;
}

static bool save_program(Search *search, Arena *arena, const Program *program) {
    Text text = text_new(arena);
    reproducer_run_line(&program->job, &text);
    text_append(&text, program->source);
    const char *stem =
        arena_printf(arena, "%s/program-%" PRIu64, search->campaign->folder, program->seed);
    return archive_add(stem, campaign_extension(search->campaign), &text, search->diags,
                       &(ArchivedFile){0});
}

static void count_program(Cause *cause, uint64_t seed) {
    cause->program_count += cause->last_seed != seed;
    cause->last_seed = seed;
}

/* Counts the finding towards a cause whose constructs the source has, if there is one. */
static bool attribute(Campaign *campaign, FuzzFinding finding, Constructs constructs,
                      uint64_t seed) {
    for (size_t i = 0; i < campaign->causes.count; i++) {
        Cause *cause = &campaign->causes.items[i];
        if (cause->correction && finding.is_new)
            continue;
        for (size_t j = 0; j < cause->forms.count; j++) {
            const Form *form = &cause->forms.items[j];
            if (verdict_find(&form->verdict, finding) &&
                constructs_include(constructs, form->constructs)) {
                count_program(cause, seed);
                return true;
            }
        }
    }
    return false;
}

/* What one correction cures is one fault, however it looks. */
static bool attribute_by_correction(Search *search, const char *correction, Form form,
                                    uint64_t seed) {
    for (size_t i = 0; i < search->campaign->causes.count; i++) {
        Cause *cause = &search->campaign->causes.items[i];
        if (cause->correction == correction) {
            vec_push(search->arena, &cause->forms, form);
            count_program(cause, seed);
            return true;
        }
    }
    return false;
}

/* A cause that needed more constructs than the new one was only a less reduced form of it. */
static void absorb_longer_causes(Campaign *campaign, Cause *cause) {
    size_t kept = 0;
    for (size_t i = 0; i < campaign->causes.count; i++) {
        Cause other = campaign->causes.items[i];
        if (!other.correction && verdict_find(&other.forms.items->verdict, cause->finding) &&
            constructs_include(other.forms.items->constructs, cause->forms.items->constructs)) {
            cause->program_count += other.program_count;
            archive_withdraw(&other.reproducer);
        } else {
            campaign->causes.items[kept++] = other;
        }
    }
    campaign->causes.count = kept;
}

static bool record_cause(Search *search, const Program *program, const Reduction *reduction,
                         Form form) {
    Arena *arena = search->arena;
    Campaign *campaign = search->campaign;
    Cause cause = {.finding = reduction->finding,
                   .correction = reduction->correction,
                   .seed = program->seed,
                   .last_seed = program->seed,
                   .program_count = 1};
    const char *stem =
        arena_printf(arena, "%s/%s-%" PRIu64 "-%zu", campaign->folder,
                     finding_kind_name(reduction->finding.kind), program->seed, ++search->recorded);
    vec_push(arena, &cause.forms, form);
    Text text = text_new(arena);
    reproducer_write(reduction, &program->job, arena_printf(arena, "seed %" PRIu64, program->seed),
                     &text);
    if (!archive_add(stem, campaign_extension(campaign), &text, search->diags, &cause.reproducer))
        return false;
    absorb_longer_causes(campaign, &cause);
    vec_push(arena, &campaign->causes, cause);
    if (campaign->announce)
        campaign->announce(campaign, &cause);
    return true;
}

/* A difference that was harmless in its program may be a fault in what is left of it. */
static const FuzzFinding *fault_behind(Arena *arena, const Campaign *campaign,
                                       const Reduction *reduction, const Verdict *verdict) {
    const FuzzFinding *first = verdict->findings.items;
    bool is_faulty = reduction->finding.kind == FINDING_DIFFERENCE && verdict->findings.count &&
                     first->kind == FINDING_UNSOUND && campaign->kinds & 1U << FINDING_UNSOUND;
    return is_faulty && !known_is_shared(arena, reduction->judge, *first, reduction->source) ? first
                                                                                             : NULL;
}

static bool investigate(Search *search, const Program *program, FuzzFinding finding) {
    Arena *arena = search->arena;
    Campaign *campaign = search->campaign;
    if (attribute(campaign, finding, constructs_in(arena, program->source), program->seed))
        return true;
    Reduction reduction = {&program->judge, finding, program->source,
                           .worker_count = campaign->worker_count};
    if (!reduce(arena, &reduction, search->diags))
        return false;
    Form form = {judge_in_worker(arena, &program->judge, reduction.source, ALL_FINDINGS),
                 constructs_in(arena, reduction.source)};
    const FuzzFinding *fault = fault_behind(arena, campaign, &reduction, &form.verdict);
    if (fault) {
        Program reduced = *program;
        reduced.source = reduction.source;
        return investigate(search, &reduced, *fault);
    }
    vec_push(arena, &form.verdict.findings, reduction.finding);
    bool is_old = reduction.correction
                      ? attribute_by_correction(search, reduction.correction, form, program->seed)
                      : attribute(campaign, finding, form.constructs, program->seed);
    return is_old || record_cause(search, program, &reduction, form);
}

static bool is_over(const Search *search) {
    const Campaign *campaign = search->campaign;
    return (campaign->count && campaign->judged >= campaign->count) ||
           (campaign->seconds > 0 && clock_seconds() - search->started >= campaign->seconds);
}

static void show_progress(Search *search, Arena *arena) {
    const Campaign *campaign = search->campaign;
    if (!campaign->count)
        search->progress.done = (size_t)(clock_seconds() - search->started);
    progress_advance(&search->progress, arena_printf(arena, "%zu programs, %zu causes",
                                                     campaign->judged, campaign->causes.count));
}

static void judge_program(void *context, size_t index, Text *answer) {
    const Search *search = context;
    Program program = program_of(answer->arena, search->campaign, search->stretch_seed + index);
    Verdict verdict =
        judge_source(answer->arena, &program.judge, program.source, search->campaign->kinds);
    known_mark_new_faults(answer->arena, &program.judge, program.source, &verdict);
    verdict_put(answer, &verdict);
}

static bool is_undecided(const Campaign *campaign, const Verdict *verdict) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (campaign->kinds >> verdict->findings.items[i].kind & 1)
            return false;
    return !verdict->is_invalid &&
           campaign->kinds & judge_kinds(campaign->judge) & ~verdict->decided;
}

static bool is_put_off(const Campaign *campaign, FuzzFinding finding) {
    return finding.kind == FINDING_DIFFERENCE && campaign->judge->control &&
           campaign->kinds & 1U << FINDING_UNSOUND && campaign->kinds & 1U << FINDING_DIFFERENCE;
}

static FuzzFinding finding_copy(Arena *arena, FuzzFinding finding) {
    finding.symptom = arena_strdup(arena, finding.symptom);
    finding.story = arena_strdup(arena, finding.story);
    return finding;
}

static bool take_verdict(void *context, const JobResult *result) {
    Search *search = context;
    Campaign *campaign = search->campaign;
    Arena *scratch = arena_create();
    const char *cursor = result->answer.data;
    Verdict verdict = verdict_take(scratch, result, &cursor);
    Program program = program_of(scratch, campaign, search->stretch_seed + result->index);
    campaign->judged++;
    campaign->rejected += verdict.is_rejected;
    if (is_undecided(campaign, &verdict) && !campaign->undecided++)
        campaign->first_undecided_seed = program.seed;
    campaign->shared += verdict.is_shared;
    if (verdict.findings.count && is_put_off(campaign, verdict.findings.items[0]) &&
        !campaign->differing++) {
        campaign->first_differing_seed = program.seed;
        search->put_off = finding_copy(search->arena, verdict.findings.items[0]);
    }
    for (size_t i = 0; i < verdict.findings.count; i++) {
        FuzzFinding finding = verdict.findings.items[i];
        if (campaign->kinds >> finding.kind & 1 && !is_put_off(campaign, finding) &&
            !attribute(campaign, finding, constructs_in(scratch, program.source), program.seed))
            vec_push(search->arena, &search->unexplained.findings,
                     finding_copy(search->arena, finding));
    }
    show_progress(search, scratch);
    bool is_saved = !campaign->keeps_all || save_program(search, scratch, &program);
    arena_destroy(scratch);
    search->is_stopped = !is_saved || search->unexplained.findings.count || is_over(search);
    return !search->is_stopped;
}

/* Up to the next program with something to reduce. */
static void run_stretch(Search *search) {
    Campaign *campaign = search->campaign;
    size_t left = campaign->count ? campaign->count - campaign->judged : LONGEST_STRETCH;
    search->stretch_seed = campaign->first_seed + campaign->judged;
    search->unexplained = (Verdict){0};
    PoolRequest request = {left < LONGEST_STRETCH ? left : LONGEST_STRETCH,
                           campaign->worker_count,
                           .in_order = true,
                           .capture_output = true,
                           search,
                           judge_program,
                           take_verdict};
    if (!pool_run(&request) && !search->is_stopped)
        diag_report(search->diags, DIAG_ERROR, NO_LOC, "cannot run workers");
    progress_clear(&search->progress);
}

/* Flags that no program can be compiled with would otherwise look like a clean campaign. */
static bool flags_suit_programs(Arena *arena, const Judge *judge, Diagnostics *diags) {
    bool suit = !judge_in_worker(arena, judge, "void test(void) { __weak id object; ^{}(); }\n", 0)
                     .is_rejected;
    if (!suit)
        diag_report(diags, DIAG_ERROR, NO_LOC,
                    "%s cannot compile ARC, blocks and __weak with these flags; "
                    "name a target that has them, as in -- -target arm64-apple-macos14",
                    judge->side.name);
    return suit;
}

/* Reports each kind that was asked for by name and that the judge cannot look for. Returns whether
 * any kind is left. */
static bool choose_kinds(Campaign *campaign, const StringVec *named, Diagnostics *diags) {
    const Judge *judge = campaign->judge;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (!named->count || strings_contain(named, finding_kind_name(kind)))
            campaign->kinds |= 1U << kind;
    bool is_any_left = campaign->kinds & judge_kinds(judge);
    for (FindingKind kind = 0; named->count && kind < FINDING_KIND_COUNT; kind++)
        if ((campaign->kinds & ~judge_kinds(judge)) >> kind & 1)
            diag_report(diags, is_any_left ? DIAG_REFUSAL : DIAG_ERROR, NO_LOC,
                        "cannot look for a %s with %s%s: %s", finding_kind_name(kind),
                        judge->side.compiler ? "" : "edition ", judge->side.name,
                        kind == FINDING_CRASH ? "no compiler is run; our own are called our-crash"
                        : kind == FINDING_DISAGREEMENT
                            ? "it is ours, so a control cannot tell"
                            : "only the IR of clang 19 to 23 is compared with ours");
    if (!named->count && judge->side.compiler && !judge->compares)
        diag_report(
            diags, DIAG_NOTE, NO_LOC,
            "%s is none of clang 19 to 23, so its IR is verified but not compared with ours",
            judge->side.name);
    return is_any_left;
}

bool campaign_prepare(Arena *arena, Campaign *campaign, const StringVec *kinds,
                      Diagnostics *diags) {
    if ((campaign->job && !flags_suit_programs(arena, campaign->judge, diags)) ||
        !choose_kinds(campaign, kinds, diags))
        return false;
    if (file_make_folders(arena, campaign->folder))
        return true;
    diag_report(diags, DIAG_ERROR, NO_LOC, "cannot make %s: %s", campaign->folder, strerror(errno));
    return false;
}

/* Causes of one kind stay in the order in which they were found. */
static void sort_by_kind(Campaign *campaign) {
    Cause *causes = campaign->causes.items;
    for (size_t i = 1; i < campaign->causes.count; i++)
        for (size_t j = i; j && causes[j].finding.kind < causes[j - 1].finding.kind; j--) {
            Cause later = causes[j - 1];
            causes[j - 1] = causes[j];
            causes[j] = later;
        }
}

bool campaign_run(Arena *arena, Campaign *campaign, Diagnostics *diags) {
    Search search = {
        arena, campaign, diags, clock_seconds(),
        .progress = progress_start(campaign->count ? campaign->count : (size_t)campaign->seconds)};
    while (diags->status != STATUS_ERROR && !is_over(&search)) {
        run_stretch(&search);
        Program last = program_of(arena, campaign, campaign->first_seed + campaign->judged - 1);
        for (size_t i = 0; i < search.unexplained.findings.count; i++)
            if (!investigate(&search, &last, search.unexplained.findings.items[i]))
                return false;
    }
    if (campaign->differing && !campaign->causes.count && diags->status != STATUS_ERROR) {
        Program first = program_of(arena, campaign, campaign->first_differing_seed);
        if (!investigate(&search, &first, search.put_off))
            return false;
    }
    sort_by_kind(campaign);
    if (campaign->judged && campaign->rejected == campaign->judged)
        diag_report(diags, DIAG_ERROR, NO_LOC, "%s compiled none of the programs",
                    campaign->judge->side.name);
    return diags->status != STATUS_ERROR;
}

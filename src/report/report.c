#include "report/report.h"

#include "compile/build_command.h"
#include "fuzz/reproducer.h"
#include "judge/known.h"
#include "judge/third_witness.h"
#include "options/edition.h"
#include "report/folder.h"
#include "report/subject.h"
#include "support/path.h"
#include "support/scratch.h"
#include "support/time_limit.h"
#include "support/utf8.h"

#include <string.h>

enum { OLDEST_RELEASE = 7, NEWEST_RELEASE = 40 };

static const unsigned compilers_faults = 1U << FINDING_UNSOUND | 1U << FINDING_CRASH;

/* A difference from our lowering is no fault of the compiler's. */
static bool prepare(Judge *judge, Plan *plan, const CompileJob *job, Side side,
                    Diagnostics *diags) {
    bool is_prepared = judge_prepare(judge, plan, job, side, diags);
    judge->compares = false;
    return is_prepared;
}

static const FuzzFinding *first_fault(const Verdict *verdict) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (compilers_faults >> verdict->findings.items[i].kind & 1)
            return &verdict->findings.items[i];
    return NULL;
}

/* --- Finding and reducing the fault --- */

/* The compiler says best why a file does not compile. */
static void explain_rejection(Arena *arena, const ReportRequest *request, const CompileJob *job,
                              Diagnostics *diags) {
    Text ir = text_new(arena);
    if (side_output(arena, &request->side, &(SideRequest){request->plan, .job = job}, OUTPUT_IR,
                    diags, &ir))
        diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = job->path},
                    "no report is written: libclang 22 does not accept the file");
}

/* Gives the job that has a fault, or NULL after reporting why there is none. */
static const CompileJob *find_fault(Arena *arena, const ReportRequest *request, Judge *judge,
                                    Reduction *reduction, Diagnostics *diags) {
    const CompileJob *jobs = request->plan->jobs.items, *rejected = NULL;
    Text source = text_new(arena);
    if (jobs->text)
        text_append(&source, jobs->text);
    else if (!compile_read_source(jobs->directory, jobs->path, diags, &source))
        return NULL;
    bool is_decided = true;
    for (const CompileJob *job = jobs; job < jobs + request->plan->jobs.count; job++) {
        if (!prepare(judge, request->plan, job, request->side, diags))
            return NULL;
        Verdict verdict = judge_in_worker(arena, judge, source.data, compilers_faults);
        if (first_fault(&verdict)) {
            *reduction = (Reduction){judge, *first_fault(&verdict), source.data,
                                     request->worker_count, .shows_progress = true};
            return job;
        }
        if (verdict.is_overdue) {
            diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = job->path},
                        "no report is written: judging the file %s; --timeout sets the limit",
                        process_describe(arena, process_timed_out(time_limit())));
            return NULL;
        }
        rejected = verdict.is_rejected && !rejected ? job : rejected;
        is_decided &= verdict.decided >> FINDING_UNSOUND & 1;
    }
    if (rejected)
        explain_rejection(arena, request, rejected, diags);
    else
        diag_report(diags, is_decided ? DIAG_ERROR : DIAG_REFUSAL, (SourceLoc){.file = jobs->path},
                    "nothing to report: no fault is found with %s%s", request->side.name,
                    is_decided ? "" : ", though `verify` cannot decide every function");
    return NULL;
}

/* Edition 22 with just the correction of this fault, or as it is if there is none. */
static const Edition *nearest_edition(Arena *arena, const Reduction *reduction) {
    const char *correction =
        known_correction(arena, reduction->judge, reduction->finding, reduction->source);
    const Edition *edition;
    for (size_t i = 0; correction && (edition = edition_with_correction(i)); i++)
        if (string_equal(edition->name, correction))
            return edition;
    return edition_default();
}

/* A smaller program may have another fault with the same symptom. It is the same one for as long as
 * an edition that gets the original right gets it right too. */
static void choose_control(Arena *arena, Judge *judge, const Reduction *reduction) {
    const Edition *editions[] = {nearest_edition(arena, reduction), edition_find("spec")};
    for (size_t i = 0; i < COUNT(editions); i++) {
        Diagnostics unwanted = diag_new(arena);
        if (!judge_set_control(judge, side_of_edition(editions[i]), &unwanted))
            continue;
        Verdict verdict = judge_in_worker(arena, judge, reduction->source, compilers_faults);
        if (verdict_find(&verdict, reduction->finding))
            return;
    }
    judge->control = NULL;
}

/* --- The subject --- */

/* The job as it is to be filed. Every file of a report is named .m, so another language is a flag.
 */
static CompileJob job_to_file(Arena *arena, const Reduction *reduction, const CompileJob *job) {
    CompileJob recorded = reproducer_job(arena, reduction, job);
    const char *extension = path_extension(job->path);
    const char *language = string_equal(extension, ".c")    ? "c"
                           : string_equal(extension, ".mm") ? "objective-c++"
                                                            : NULL;
    CompileJob filed = {"reduced.m", job->directory, .dialect = recorded.dialect};
    strings_append(arena, &filed.flags, (const char *[]){"-x", language}, language ? 2 : 0);
    strings_append(arena, &filed.flags, recorded.flags.items, recorded.flags.count);
    return filed;
}

/* A worker's answer does not name the function, so the source is judged here. It is small, and has
 * been through a worker. */
static bool restate_finding(Subject *subject, const Judge *judge, FindingKind kind) {
    Verdict verdict = judge_source(subject->arena, judge, subject->job.text, compilers_faults);
    const FuzzFinding *finding = verdict_find(&verdict, subject->finding);
    for (size_t i = 0; !finding && i < verdict.findings.count; i++)
        if (verdict.findings.items[i].kind == kind)
            finding = &verdict.findings.items[i];
    if (finding)
        subject->finding = *finding;
    return finding;
}

static StringVec installed_releases(Arena *arena) {
    StringVec names = {0};
    for (unsigned release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        const char *name = arena_printf(arena, "clang-%u", release);
        if (process_find(arena, name, NULL))
            vec_push(arena, &names, name);
    }
    return names;
}

/* Returns what the side makes of the reduced source, and notes it if it is right. */
static const char *try_side(Subject *subject, const CompileJob *job, Side side) {
    Diagnostics unwanted = diag_new(subject->arena);
    Judge judge;
    if (!prepare(&judge, subject->plan, job, side, &unwanted))
        return "cannot be run";
    Verdict verdict = judge_in_worker(subject->arena, &judge, subject->job.text, compilers_faults);
    if (verdict_find(&verdict, subject->finding))
        return "has it";
    if (first_fault(&verdict))
        return arena_printf(subject->arena, "has another: %s", first_fault(&verdict)->symptom);
    if (verdict.is_rejected)
        return "rejects the program";
    if (verdict.findings.count || !(verdict.decided >> FINDING_UNSOUND & 1))
        return "cannot be judged";
    vec_push(subject->arena, &subject->right_sides, side);
    return "does not have it";
}

static void try_releases(Subject *subject, const CompileJob *job, StringVec names) {
    Arena *arena = subject->arena;
    if (!names.count)
        names = installed_releases(arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *outcome = try_side(subject, job, side_of_compiler(arena, names.items[i]));
        vec_push(arena, &subject->releases, (Release){names.items[i], outcome});
    }
    try_side(subject, job, side_of_edition(edition_find("spec")));
}

static StringVec flags_to_print(Arena *arena, const Side *side, const CompileJob *job) {
    StringVec words = {0}, flags = {0};
    if (external_split_command(arena, side->name, &words)) {
        size_t first = build_command_find_compiler(&words) + 1;
        strings_append(arena, &flags, words.items + first, words.count - first);
    }
    strings_append(arena, &flags, job->flags.items, job->flags.count);
    return flags;
}

/* An optimiser may change the symptom, so any fault counts. */
static bool shows_before_passes(const Subject *subject, const CompileJob *filed) {
    Diagnostics unwanted = diag_new(subject->arena);
    CompileJob job = job_copy(subject->arena, filed);
    job_add_cc1_word(subject->arena, &job, "-disable-llvm-passes");
    Judge judge;
    if (!prepare(&judge, subject->plan, &job, subject->side, &unwanted))
        return false;
    Verdict verdict = judge_in_worker(subject->arena, &judge, subject->job.text, compilers_faults);
    return first_fault(&verdict);
}

static bool describe(Subject *subject, const ReportRequest *request, const CompileJob *filed,
                     Diagnostics *diags) {
    Arena *arena = subject->arena;
    Judge judge;
    if (!prepare(&judge, request->plan, filed, request->side, diags))
        return false;
    const char *source = subject->job.text;
    subject->job = judge.job;
    subject->job.text = source;
    subject->job.length = strlen(source);
    if (!restate_finding(subject, &judge, subject->finding.kind)) {
        diag_report(diags, DIAG_REFUSAL, NO_LOC,
                    "no report is written: the reduced file does not show the fault on its own");
        return false;
    }
    const char *version = external_version(request->side.compiler, filed, diags);
    if (!version)
        return false;
    subject->version = arena_strndup(arena, version, strcspn(version, "\n"));
    subject->flags = flags_to_print(arena, &request->side, filed);
    /* A driver hides invalid IR unless it is told to look, as the judge has done. */
    static const char verifying[] = "-fverify-intermediate-code";
    if (subject->finding.kind == FINDING_CRASH && strings_contain(&judge.job.flags, verifying))
        vec_push(arena, &subject->flags, verifying);
    subject->is_before_passes =
        third_witness_gives(subject->finding) && shows_before_passes(subject, filed);
    try_releases(subject, filed, request->releases);
    return true;
}

/* --- Writing --- */

static bool is_control_character(uint32_t character) {
    return character < ' ';
}

static const char *reduced_file(const Subject *subject, const CompileJob *filed,
                                const char *origin) {
    Judge judge = {subject->plan, .side = subject->side};
    Reduction reduction = {&judge, subject->finding, subject->job.text,
                           .correction = subject->correction};
    Text text = text_new(subject->arena);
    reproducer_write_as(&reduction, filed, utf8_sanitize(text.arena, origin, is_control_character),
                        &text);
    return text.data;
}

/* Reducing keeps the fault in the IR, but may leave a program that cannot show it, such as one that
 * never ends. The original may serve instead, if it stands alone and has no other fault. */
static Artifact script_of_original(const Subject *reduced, const CompileJob *filed,
                                   const char *original, const Side *control) {
    Subject subject = *reduced;
    subject.job.text = original + byte_order_mark_length(original, strlen(original));
    subject.job.length = strlen(subject.job.text);
    subject.right_sides = (SideVec){0};
    if (!control || strstr(original, "include") || strstr(original, "import"))
        return (Artifact){0};
    try_side(&subject, filed, *control);
    if (!subject.right_sides.count)
        return (Artifact){0};
    subject.right_sides.count = 0;
    for (size_t i = 0; i < reduced->right_sides.count; i++)
        try_side(&subject, filed, reduced->right_sides.items[i]);
    Artifact script = script_write(&subject);
    script.note = arena_printf(subject.arena, "holds the whole original file, %s", script.note);
    return script;
}

/* An interrupt takes effect once the scratch folder is gone, and before any file is written. */
static bool make_checked_files(Subject *subject, const CompileJob *filed, const Reduction *original,
                               Diagnostics *diags, Artifact files[PART_COUNT]) {
    sigset_t held = interrupts_hold();
    subject->scratch = scratch_folder_create(diags);
    if (subject->scratch) {
        files[PART_TEST] = lit_test_write(subject);
        files[PART_SCRIPT] = script_write(subject);
        Artifact whole =
            files[PART_SCRIPT].wants_other_source
                ? script_of_original(subject, filed, original->source, original->judge->control)
                : (Artifact){0};
        if (whole.text)
            files[PART_SCRIPT] = whole;
        scratch_folder_remove(subject->scratch);
    }
    interrupts_release(&held);
    return subject->scratch;
}

static bool write_files(const Subject *subject, const ReportRequest *request,
                        const Artifact files[PART_COUNT], Diagnostics *diags, Text *summary) {
    Arena *arena = subject->arena;
    const char *texts[PART_COUNT];
    for (ReportPart part = 0; part < PART_COUNT; part++)
        texts[part] = files[part].text;
    if (!folder_write_report(request->folder, texts, diags))
        return false;
    text_printf(summary, "%s\n",
                finding_headline(arena, &(Judge){.side = subject->side}, subject->finding));
    for (ReportPart part = 0; part < PART_COUNT; part++) {
        const char *name = report_part_name(part), *note = files[part].note;
        if (texts[part])
            text_printf(summary, "wrote %s%s%s\n", path_join(arena, request->folder, name),
                        note ? ", which " : "", note ? note : "");
        else
            text_printf(summary, "left out %s: %s\n", name, note);
    }
    return true;
}

bool report_write(Arena *arena, const ReportRequest *request, Diagnostics *diags, Text *summary) {
    const CompileJob *job = request->plan->jobs.items;
    if (!folder_can_take_report(request->folder, job_locate(arena, job, job->path), diags))
        return false;
    Judge judge;
    Reduction reduction;
    job = find_fault(arena, request, &judge, &reduction, diags);
    if (!job)
        return false;
    Reduction original = reduction;
    choose_control(arena, &judge, &reduction);
    if (!reduce(arena, &reduction, diags))
        return false;

    CompileJob filed = job_to_file(arena, &reduction, job);
    Subject subject = {arena,
                       request->plan,
                       request->side,
                       .job.text = reduction.source,
                       .finding = reduction.finding,
                       .correction = reduction.correction};
    Artifact files[PART_COUNT] = {0};
    if (!describe(&subject, request, &filed, diags) ||
        !make_checked_files(&subject, &filed, &original, diags, files))
        return false;
    files[PART_REDUCED].text = reduced_file(&subject, &filed, path_name(job->path));
    files[PART_ISSUE].text = issue_write(&subject, &files[PART_TEST], &files[PART_SCRIPT]);
    return write_files(&subject, request, files, diags, summary);
}

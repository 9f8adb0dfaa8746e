/* libclang parses a source, once. What it rejects is no program, and has no findings. A trial then
 * takes these steps, and each may leave findings:
 *
 *   1. The side compiles the source. A crash, a hang or invalid IR is a finding; a plain error is
 *      not.
 *   2. The verifier judges that IR, and then it is executed.
 *   3. If the side is clang 22, our lowering of the same tree must equal that IR.
 *   4. If anything was found and there is a control, the control goes through steps 1 to 3. What it
 *      gets wrong too is struck out.
 *
 * Where the flags turn LLVM's passes off, a second trial turns them on. It looks only for the kinds
 * of finding that the first did not have: a front end's fault would come back from the optimiser in
 * some disguise, and be taken for a pass's.
 *
 * A finding is known by its kind and its symptom, which holds nothing particular to the source, so
 * that a reduction can tell whether a smaller source still has the same trouble. */
#include "judge/findings.h"

#include "ir/newer.h"
#include "judge/evidence.h"
#include "judge/third_witness.h"
#include "judge/verify.h"
#include "options/edition.h"
#include "support/file.h"
#include "support/path.h"
#include "support/time_limit.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

static const char without_passes[] = "-disable-llvm-passes";
static const char after_passes[] = ", after LLVM's passes";
static const char verifying_input[] = "-fverify-intermediate-code";

/* One source before one side, with one set of flags. */
typedef struct {
    Arena *arena;
    const Judge *judge;
    const Side *side;
    unsigned kinds;            /* to look for */
    const FuzzFinding *wanted; /* the only finding that matters, or NULL */
    const char *suffix;        /* of its symptoms */
    CompileJob job;
    Diagnostics diags;
    ParsedSource source;

    IrModule module;
    Verification verification;
    bool has_work_for_passes;
    unsigned seen;   /* a bit for each kind that was found, even if it was struck out */
    Verdict verdict; /* which may have a symptom once for each function */
} Trial;

static const Edition *edition_of_version(const char *version) {
    return edition_of_release(clang_release_in(version, strlen(version)));
}

bool judge_prepare(Judge *judge, Plan *plan, const CompileJob *job, Side side, Diagnostics *diags) {
    Arena *arena = plan->arena;
    const char *version = side.compiler ? external_version(side.compiler, job, diags) : "";
    if (!version)
        return false;
    *judge = (Judge){plan,
                     {"-", job->directory, .dialect = job->dialect},
                     side,
                     .compares = edition_of_version(version) != NULL};
    if (judge->compares)
        judge->side.edition = edition_of_version(version);
    /* Sources arrive on stdin, which has neither a language nor a folder of its own. */
    const char *extension = path_extension(job->path);
    const char *language = string_equal(extension, ".c")    ? "c"
                           : string_equal(extension, ".mm") ? "objective-c++"
                                                            : "objective-c";
    const char *setting[] = {"-x", language, "-iquote", path_directory(arena, job->path)};
    strings_append(arena, &judge->job.flags, setting, COUNT(setting));
    /* Otherwise the optimiser hides an invalid module, and our refusal looks like a difference. */
    if (judge->compares && job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->job.flags, verifying_input);
    strings_append(arena, &judge->job.flags, job->flags.items, job->flags.count);
    if (job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->job.flags, "-fno-crash-diagnostics");

    CompileOptions options;
    if (!plan_options(arena, plan, &judge->job, OUTPUT_IR, diags, &options))
        return false;
    judge->may_throw = options.objc_exceptions;
    judge->optimizes = options.opt_level > 0;
    return true;
}

bool judge_set_control(Judge *judge, Side control, Diagnostics *diags) {
    const char *version =
        control.compiler ? external_version(control.compiler, &judge->job, diags) : "";
    if (!version)
        return false;
    judge->control = arena_copy(judge->plan->arena, &control, sizeof control);
    judge->is_control_recent = edition_of_version(version) != NULL;
    return true;
}

unsigned judge_kinds(const Judge *judge) {
    return 1U << FINDING_UNSOUND | 1U << FINDING_OUR_CRASH |
           (judge->control ? 0 : 1U << FINDING_DISAGREEMENT) |
           (judge->side.compiler ? 1U << FINDING_CRASH : 0) |
           (judge->compares ? 1U << FINDING_DIFFERENCE : 0);
}

static Trial trial_of(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    Trial trial = {
        arena, judge, &judge->side, kinds, .suffix = "", judge->job, .diags = diag_new(arena)};
    trial.job.text = source;
    trial.job.length = strlen(source);
    return trial;
}

static void note(Trial *trial, FuzzFinding finding) {
    finding.symptom = arena_printf(trial->arena, "%s%s", finding.symptom, trial->suffix);
    vec_push(trial->arena, &trial->verdict.findings, finding);
    trial->seen |= 1U << finding.kind;
}

static SideRequest request_of(const Trial *trial) {
    return (SideRequest){trial->judge->plan, &trial->job, .source = trial->source};
}

static bool parse(Trial *trial) {
    CompileOptions *options = ARENA_NEW(trial->arena, CompileOptions);
    SideRequest request = request_of(trial);
    if (!side_options(trial->arena, &trial->judge->side, &request, OUTPUT_IR, &trial->diags,
                      options))
        return false;
    const StringVec *strict = &trial->judge->strict_flags;
    strings_append(trial->arena, &options->frontend_words, strict->items, strict->count);
    options->outlines_code = true;
    trial->source = (ParsedSource){compile_tree(trial->arena, options, &trial->diags), options};
    return trial->source.unit;
}

/* The same source, with findings of its own. */
static Trial trial_beside(const Trial *trial) {
    return (Trial){trial->arena, trial->judge,           trial->side,
                   trial->kinds, trial->wanted,          trial->suffix,
                   trial->job,   diag_new(trial->arena), .source = trial->source};
}

/* --- The witnesses --- */

static bool lower_ourselves(Trial *trial, Text *ir) {
    Side ours = side_of_edition(trial->side->edition);
    SideRequest request = request_of(trial);
    request.before_passes = ours.edition->has_another_llvm;
    if (side_output(trial->arena, &ours, &request, OUTPUT_IR, &trial->diags, ir))
        return true;
    const char *complaint = vec_last(&trial->diags.list).message;
    size_t length = strcspn(complaint, "\n");
    note(trial, (FuzzFinding){FINDING_DIFFERENCE, arena_strndup(trial->arena, complaint, length),
                              .story = complaint + length});
    return false;
}

/* A wrapper that ends in a pipe succeeds whatever became of its compiler, but it prints no IR. */
static bool lower_by_compiler(Trial *trial, Text *ir) {
    ProcessResult ending = {.err = text_new(trial->arena)};
    SideRequest request = request_of(trial);
    request.ending = &ending;
    if (side_output(trial->arena, trial->side, &request, OUTPUT_IR, &trial->diags, ir) &&
        ir->length)
        return true;
    FuzzFinding crash;
    if (finding_of_failure(trial->arena, &ending, &crash))
        note(trial, crash);
    else
        trial->verdict.is_rejected = true;
    return false;
}

static void compare_with_ours(Trial *trial, LLVMModuleRef theirs) {
    Text ir = text_new(trial->arena);
    IrModule ours;
    if (!lower_ourselves(trial, &ir) ||
        !module_parse("ours", ir.data, ir.length, &trial->diags, &ours))
        return;
    trial->verdict.decided |= 1U << FINDING_DIFFERENCE;
    Comparison comparison = compare_modules(trial->arena, ours.ref, theirs, LEVEL_EXACT);
    for (size_t i = 0; i < comparison.differences.count; i++)
        if (!i || comparison.differences.items[i].is_function)
            note(trial, finding_of_difference(trial->arena, &comparison.differences.items[i],
                                              trial->side->edition->name, trial->side->name));
    module_dispose(&ours);
}

/* An edition of another release has no passes, so the compiler must do without them too. */
static void compare_at_same_stage(Trial *trial) {
    if (!trial->side->edition->has_another_llvm || trial->source.options->disable_llvm_passes) {
        compare_with_ours(trial, trial->module.ref);
        return;
    }
    SideRequest request = request_of(trial);
    request.before_passes = true;
    SideModule made;
    if (side_module(trial->arena, trial->side, &request, &trial->diags, &made)) {
        compare_with_ours(trial, made.module.ref);
        module_dispose(&made.module);
    }
}

/* With no IR to compare, our lowering must still survive. Where clang 22 gives no valid IR, it
 * agrees by refusing the source. */
static void exercise_ours(Trial *trial) {
    Trial aside = trial_beside(trial);
    Text ir = text_new(trial->arena);
    if (!lower_ourselves(&aside, &ir) && trial->judge->compares)
        trial->verdict.decided |= 1U << FINDING_DIFFERENCE;
}

/* Execution takes longer, so a reduction that is after one of the verifier's faults skips it. */
static bool needs_execution(const Trial *trial) {
    return !trial->wanted || third_witness_gives(*trial->wanted);
}

static void look_for_faults(Trial *trial) {
    SideModule made = {trial->module, .source = trial->source};
    trial->verification = judge_module(trial->arena, trial->side, &made);
    trial->verdict.decided |= 1U << FINDING_UNSOUND | 1U << FINDING_DISAGREEMENT;
    for (size_t i = 0; i < trial->verification.functions.count; i++) {
        const FunctionVerdict *function = &trial->verification.functions.items[i];
        if (function->soundness == FUNCTION_UNDECIDED)
            trial->verdict.decided &= ~(1U << FINDING_UNSOUND);
        for (size_t j = 0; j < function->faults.count; j++)
            note(trial, finding_of_fault(trial->arena, function, &function->faults.items[j]));
    }
    if (!needs_execution(trial))
        return;
    RunTestimony testimony =
        third_witness_hear(trial->arena, &made, &trial->verification,
                           trial->kinds & judge_kinds(trial->judge) & 1U << FINDING_DISAGREEMENT);
    for (size_t i = 0; i < testimony.findings.count; i++)
        note(trial, testimony.findings.items[i]);
}

static void examine(Trial *trial, const Text *ir) {
    if (!module_parse("IR", ir->data, ir->length, &trial->diags, &trial->module)) {
        note(trial, (FuzzFinding){FINDING_CRASH, "emits IR that cannot be read",
                                  .story = vec_last(&trial->diags.list).message});
        return;
    }
    const char *objection = module_verify(trial->arena, &trial->module);
    if (objection)
        note(trial, (FuzzFinding){FINDING_CRASH, "emits invalid IR", .story = objection});
    if (trial->kinds & (1U << FINDING_UNSOUND | 1U << FINDING_DISAGREEMENT))
        look_for_faults(trial);
    if (!objection && trial->kinds & 1U << FINDING_DIFFERENCE && trial->judge->compares &&
        trial->side->compiler)
        compare_at_same_stage(trial);
    const CompileOptions *options = trial->source.options;
    trial->has_work_for_passes = !objection && options->disable_llvm_passes &&
                                 (options->opt_level || strstr(ir->data, "alwaysinline"));
}

/* The caller disposes of the module. */
static void hear_witnesses(Trial *trial) {
    Text ir = text_new(trial->arena);
    if (trial->side->compiler ? lower_by_compiler(trial, &ir) : lower_ourselves(trial, &ir))
        examine(trial, &ir);
    trial->verdict.decided |=
        1U << FINDING_OUR_CRASH | (trial->verdict.is_rejected ? 0 : 1U << FINDING_CRASH);
}

/* --- The control --- */

typedef enum { CONTROL_RIGHT, CONTROL_WRONG, CONTROL_UNKNOWN } ControlOutcome;

/* One fault has different symptoms under different optimisers, so any fault in the function counts.
 * It also goes wherever its function is inlined, so the same symptom counts in any function. */
static ControlOutcome outcome_for_fault(const Trial *control, FuzzFinding fault) {
    if (verdict_find(&control->verdict, fault))
        return CONTROL_WRONG;
    if (third_witness_gives(fault) && control->seen & 1U << FINDING_UNSOUND)
        return CONTROL_WRONG;
    for (size_t i = 0; i < control->verification.functions.count; i++) {
        const FunctionVerdict *function = &control->verification.functions.items[i];
        if (string_equal(function->name, fault.function))
            return function->soundness == FUNCTION_SOUND    ? CONTROL_RIGHT
                   : function->soundness == FUNCTION_FAULTY ? CONTROL_WRONG
                                                            : CONTROL_UNKNOWN;
    }
    if (control->seen & 1U << FINDING_UNSOUND)
        return CONTROL_WRONG;
    return control->verdict.decided & 1U << FINDING_UNSOUND ? CONTROL_RIGHT : CONTROL_UNKNOWN;
}

static ControlOutcome outcome_for(const Trial *control, FuzzFinding finding) {
    if (control->seen & 1U << FINDING_CRASH)
        return CONTROL_WRONG;
    if (!control->module.ref)
        return CONTROL_UNKNOWN;
    if (finding.kind == FINDING_UNSOUND)
        return outcome_for_fault(control, finding);
    return control->seen & 1U << finding.kind ? CONTROL_WRONG : CONTROL_RIGHT;
}

static const char *story_with_control(const Trial *trial, const Trial *control, FuzzFinding fault) {
    Arena *arena = trial->arena;
    const char *name = control->side->name;
    Comparison changes = compare_modules(arena, control->module.ref, trial->module.ref, LEVEL_ARC);
    return arena_printf(
        arena, "%sIt is sound with %s%s.\n%s", fault.story,
        control->side->compiler ? "" : "edition ", name,
        evidence_of_change(arena, &changes, fault.function, name, trial->side->name));
}

/* Where the verifier cannot decide, the same IR from the control shows that nothing is worse. */
static bool is_unsettled(const Trial *trial) {
    return !trial->wanted && trial->module.ref &&
           trial->kinds & ~trial->verdict.decided & 1U << FINDING_UNSOUND;
}

static void consult_control(Trial *trial) {
    Trial control = trial_beside(trial);
    control.side = trial->judge->control;
    control.kinds = trial->seen;
    /* An older driver does not know this flag. */
    control.job.flags = (StringVec){0};
    for (size_t i = 0; i < trial->job.flags.count; i++)
        if (trial->judge->is_control_recent ||
            !string_equal(trial->job.flags.items[i], verifying_input))
            vec_push(trial->arena, &control.job.flags, trial->job.flags.items[i]);
    hear_witnesses(&control);

    Verdict *verdict = &trial->verdict;
    size_t kept = 0;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        FuzzFinding finding = verdict->findings.items[i];
        switch (outcome_for(&control, finding)) {
        case CONTROL_WRONG: verdict->is_shared = true; break;
        case CONTROL_UNKNOWN: verdict->decided &= ~(1U << finding.kind); break;
        case CONTROL_RIGHT:
            if (finding.kind == FINDING_UNSOUND)
                finding.story = story_with_control(trial, &control, finding);
            verdict->findings.items[kept++] = finding;
        }
    }
    verdict->findings.count = kept;
    if (is_unsettled(trial) && control.module.ref &&
        !compare_modules(trial->arena, control.module.ref, trial->module.ref, LEVEL_EXACT)
             .differences.count)
        verdict->decided |= 1U << FINDING_UNSOUND;
    module_dispose(&control.module);
}

/* --- Trials --- */

static bool has_what_matters(const Trial *trial) {
    return trial->wanted ? verdict_find(&trial->verdict, *trial->wanted) != NULL
                         : trial->verdict.findings.count > 0;
}

static void hold_trial(Trial *trial) {
    hear_witnesses(trial);
    if (trial->kinds & (1U << FINDING_DIFFERENCE | 1U << FINDING_OUR_CRASH) &&
        trial->side->compiler && !(trial->verdict.decided & 1U << FINDING_DIFFERENCE))
        exercise_ours(trial);
    if (trial->judge->control && (has_what_matters(trial) || is_unsettled(trial)))
        consult_control(trial);
    module_dispose(&trial->module);
}

StringVec judge_flags_with_passes(Arena *arena, const StringVec *flags) {
    StringVec kept = {0};
    for (size_t i = 0; i < flags->count; i++)
        if (!string_equal(flags->items[i], without_passes))
            vec_push(arena, &kept, flags->items[i]);
        else if (kept.count && string_equal(vec_last(&kept), "-Xclang"))
            kept.count--;
    return kept;
}

bool finding_needs_passes(FuzzFinding finding) {
    return string_ends_with(finding.symptom, after_passes);
}

/* Even modules that compare equal may be optimised differently: the order of uses, for one, is not
 * printed, and the pipeline is ours. */
static Trial trial_with_passes(const Trial *trial) {
    CompileOptions *options = arena_copy(trial->arena, trial->source.options, sizeof *options);
    options->disable_llvm_passes = false;
    Trial later = trial_beside(trial);
    later.suffix = after_passes;
    later.job.flags = judge_flags_with_passes(trial->arena, &trial->job.flags);
    later.source.options = options;
    /* Only edition 22 has its release's passes. */
    if (trial->side->edition->has_another_llvm)
        later.kinds &= trial->side->compiler ? ~(1U << FINDING_DIFFERENCE) : 0;
    return later;
}

/* Faults come before differences, and each symptom comes once. */
static Verdict verdict_of(const Trial *first, const Trial *later) {
    Verdict verdict = {
        .is_rejected = first->verdict.is_rejected || later->verdict.is_rejected,
        .is_shared = first->verdict.is_shared || later->verdict.is_shared,
        .decided = first->verdict.decided & (later->verdict.decided | ~later->kinds),
    };
    const Verdict *parts[] = {&first->verdict, &later->verdict};
    for (unsigned are_differences = 0; are_differences <= 1; are_differences++)
        for (size_t part = 0; part < COUNT(parts); part++)
            for (size_t i = 0; i < parts[part]->findings.count; i++) {
                FuzzFinding finding = parts[part]->findings.items[i];
                if ((finding.kind == FINDING_DIFFERENCE) == are_differences &&
                    !verdict_find(&verdict, finding))
                    vec_push(first->arena, &verdict.findings, finding);
            }
    return verdict;
}

static void run_test(Trial *trial) {
    const Judge *judge = trial->judge;
    const char *path =
        arena_printf(trial->arena, "%s/%ld-%s", judge->folder, (long)getpid(), judge->file_name);
    StringVec command = {0};
    strings_append(trial->arena, &command, judge->test.items, judge->test.count);
    vec_push(trial->arena, &command, path);
    ProcessEnd end = {.kind = PROCESS_NOT_STARTED};
    if (file_write(path, trial->job.text, trial->job.length))
        end = process_run(trial->arena,
                          &(ProcessRequest){command.items, command.count, .timeout = time_limit()})
                  .end;
    trial->verdict.test_hangs = end.kind == PROCESS_TIMED_OUT;
    if (process_succeeded(end))
        note(trial, (FuzzFinding){FINDING_TEST, "succeeds", .story = ""});
    unlink(path);
}

static Verdict judge_trial(Trial *first) {
    if (!parse(first))
        return (Verdict){.is_rejected = true, .is_invalid = true};
    if (first->kinds && first->judge->test.count)
        run_test(first);
    if (!first->kinds || first->judge->test.count)
        return first->verdict;

    /* Most sources lack the finding that is wanted, so its own trial comes first. */
    Trial later = trial_with_passes(first);
    bool wants_later = first->wanted && finding_needs_passes(*first->wanted);
    if (wants_later) {
        hold_trial(&later);
        if (!has_what_matters(&later))
            return (Verdict){0};
        if (first->judge->stand_in)
            first->side = first->judge->stand_in;
    }
    hold_trial(first);
    later.kinds &= ~first->seen;
    if (first->seen & 1U << FINDING_UNSOUND)
        later.kinds &= ~(1U << FINDING_DISAGREEMENT);
    if (!first->has_work_for_passes || !later.kinds || (first->wanted && !wants_later))
        later = (Trial){0};
    else if (!wants_later)
        hold_trial(&later);
    return verdict_of(first, &later);
}

Verdict judge_source(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    Trial trial = trial_of(arena, judge, source, kinds);
    return judge_trial(&trial);
}

Verdict judge_source_for(Arena *arena, const Judge *judge, const char *source, FuzzFinding wanted) {
    Trial trial = trial_of(arena, judge, source, 1U << wanted.kind);
    trial.wanted = &wanted;
    return judge_trial(&trial);
}

const char *judge_preprocess(Arena *arena, const Judge *judge, const char *source) {
    Trial trial = trial_of(arena, judge, source, 0);
    trial.job = job_copy(arena, &trial.job);
    words_split(arena, "-E -P", &trial.job.flags);
    /* These keywords are macros, which read better as they are. */
    static const char *const keywords[] = {"__block", "__strong", "__weak", "__autoreleasing",
                                           "__unsafe_unretained"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        words_split(arena,
                    arena_printf(arena, "-U%s -D%s=%s", keywords[i], keywords[i], keywords[i]),
                    &trial.job.flags);
    Side side = judge->side.compiler ? judge->side : side_of_compiler(arena, "clang-22");
    SideRequest request = request_of(&trial);
    Text expanded = text_new(arena);
    return side_output(arena, &side, &request, OUTPUT_IR, &trial.diags, &expanded) ? expanded.data
                                                                                   : NULL;
}

bool finding_is_hang(FuzzFinding finding) {
    return (finding.kind == FINDING_CRASH && string_starts_with(finding.symptom, "hangs")) ||
           (finding.kind == FINDING_OUR_CRASH && string_equal(finding.symptom, "timed out"));
}

const FuzzFinding *verdict_find(const Verdict *verdict, FuzzFinding like) {
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const FuzzFinding *finding = &verdict->findings.items[i];
        if (finding->kind == like.kind && string_equal(finding->symptom, like.symptom))
            return finding;
    }
    return NULL;
}

void verdict_put(Text *answer, const Verdict *verdict) {
    answer_put(answer, verdict, sizeof *verdict);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const FuzzFinding *finding = &verdict->findings.items[i];
        answer_put(answer, finding, sizeof *finding);
        answer_put(answer, finding->symptom, strlen(finding->symptom));
        answer_put(answer, finding->story, strlen(finding->story));
    }
}

Verdict verdict_take(Arena *arena, const JobResult *result, const char **cursor) {
    Verdict verdict = {0};
    if (!result->answered) {
        FuzzFinding lost = {FINDING_OUR_CRASH, process_describe(arena, result->end), .story = ""};
        verdict.is_overdue = result->end.kind == PROCESS_TIMED_OUT;
        if (verdict.is_overdue) { /* the symptom is the same under any limit */
            lost.story = arena_printf(arena, "It %s.\n", lost.symptom);
            lost.symptom = "timed out";
        }
        vec_push(arena, &verdict.findings, lost);
        return verdict;
    }
    memcpy(&verdict, answer_take(cursor, NULL), sizeof verdict);
    verdict.findings.capacity = verdict.findings.count;
    verdict.findings.items = ARENA_ARRAY(arena, FuzzFinding, verdict.findings.count);
    for (size_t i = 0; i < verdict.findings.count; i++) {
        FuzzFinding *finding = &verdict.findings.items[i];
        memcpy(finding, answer_take(cursor, NULL), sizeof *finding);
        finding->symptom = arena_strdup(arena, answer_take(cursor, NULL));
        finding->story = arena_strdup(arena, answer_take(cursor, NULL));
        finding->function = NULL;
    }
    return verdict;
}

typedef struct {
    Arena *arena;
    const Judge *judge;
    const char *source;
    unsigned kinds;
    Verdict verdict;
} SingleCase;

static void judge_single_case(void *context, size_t index, Text *answer) {
    (void)index;
    const SingleCase *single = context;
    Verdict verdict = judge_source(answer->arena, single->judge, single->source, single->kinds);
    verdict_put(answer, &verdict);
}

static bool take_single_verdict(void *context, const JobResult *result) {
    SingleCase *single = context;
    const char *cursor = result->answer.data;
    single->verdict = verdict_take(single->arena, result, &cursor);
    return true;
}

Verdict judge_in_worker(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    SingleCase single = {arena, judge, source, kinds, .verdict.is_rejected = true};
    pool_run(&(PoolRequest){1, 1, .capture_output = true, &single, judge_single_case,
                            take_single_verdict});
    return single.verdict;
}

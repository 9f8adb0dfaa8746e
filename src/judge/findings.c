/* One source is tried in these steps, and each may leave findings:
 *
 *   1. libclang parses it, once. What it rejects is no program, and has no findings.
 *   2. The side compiles it. A crash, a hang or invalid IR is a finding; a plain error is not.
 *   3. The verifier judges that IR.
 *   4. If the side is clang 22, our lowering of the same tree must equal that IR. Where the flags
 *      turn LLVM's passes off and the two agree, they are compared again with the passes on.
 *
 * A finding is known by its kind and its symptom, which holds nothing particular to the source, so
 * that a reduction can tell whether a smaller source still has the same trouble. */
#include "judge/findings.h"

#include "compare/compare.h"
#include "judge/verify.h"
#include "options/edition.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

enum { STORY_WIDTH = 160 };

static const char without_passes[] = "-disable-llvm-passes";
static const char after_passes[] = ", after LLVM's passes";

/* One source before the judge. */
typedef struct {
    Arena *arena;
    const Judge *judge;
    CompileJob job;
    Diagnostics diags;
    ParsedSource source;
    Verdict verdict;
} Trial;

bool judge_prepare(Judge *judge, Plan *plan, const CompileJob *job, Side side, Diagnostics *diags) {
    Arena *arena = plan->arena;
    const char *version = side.compiler ? external_version(side.compiler, job, diags) : "";
    if (!version)
        return false;
    *judge = (Judge){plan,
                     {"-", job->directory, .dialect = job->dialect},
                     side,
                     .compares = strstr(version, "clang version 22.") != NULL};
    /* Sources arrive on stdin, which has neither a language nor a folder of its own. */
    const char *extension = path_extension(job->path);
    const char *language = string_equal(extension, ".c")    ? "c"
                           : string_equal(extension, ".mm") ? "objective-c++"
                                                            : "objective-c";
    const char *setting[] = {"-x", language, "-iquote", path_directory(arena, job->path)};
    strings_append(arena, &judge->job.flags, setting, COUNT(setting));
    /* Otherwise the optimiser hides an invalid module, and our refusal looks like a difference. */
    if (judge->compares && job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->job.flags, "-fverify-intermediate-code");
    strings_append(arena, &judge->job.flags, job->flags.items, job->flags.count);
    if (job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->job.flags, "-fno-crash-diagnostics");

    CompileOptions options;
    if (!plan_options(arena, plan, &judge->job, OUTPUT_IR, diags, &options))
        return false;
    judge->may_throw = options.objc_exceptions;
    return true;
}

unsigned judge_kinds(const Judge *judge) {
    return 1U << FINDING_UNSOUND | 1U << FINDING_OUR_CRASH |
           (judge->side.compiler ? 1U << FINDING_CRASH : 0) |
           (judge->compares ? 1U << FINDING_DIFFERENCE : 0);
}

static Trial trial_of(Arena *arena, const Judge *judge, const char *source) {
    Trial trial = {arena, judge, judge->job, .diags = diag_new(arena)};
    trial.job.text = source;
    trial.job.length = strlen(source);
    return trial;
}

static void note(Trial *trial, FindingKind kind, const char *symptom, const char *story) {
    FuzzFinding finding = {kind, symptom, .story = story};
    if (!verdict_find(&trial->verdict, finding))
        vec_push(trial->arena, &trial->verdict.findings, finding);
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
    trial->source = (ParsedSource){compile_tree(trial->arena, options, &trial->diags), options};
    return trial->source.unit;
}

/* The same source, with findings of its own. */
static Trial trial_beside(const Trial *trial) {
    return (Trial){trial->arena, trial->judge, trial->job, diag_new(trial->arena),
                   .source = trial->source};
}

static bool lower_ourselves(Trial *trial, Text *ir) {
    Side ours = side_of_edition(trial->judge->side.edition);
    SideRequest request = request_of(trial);
    if (side_output(trial->arena, &ours, &request, OUTPUT_IR, &trial->diags, ir))
        return true;
    const char *complaint = vec_last(&trial->diags.list).message;
    note(trial, FINDING_DIFFERENCE,
         arena_strndup(trial->arena, complaint, strcspn(complaint, "\n")), "");
    return false;
}

/* A driver outlives its front end's crash, and LLVM's verifier stops clang with an error. */
static bool lower_by_compiler(Trial *trial, Text *ir) {
    ProcessResult result = {.err = text_new(trial->arena)};
    SideRequest request = request_of(trial);
    request.ending = &result;
    if (side_output(trial->arena, &trial->judge->side, &request, OUTPUT_IR, &trial->diags, ir))
        return true;
    const char *said = result.err.data;
    if (strstr(said, "error in backend: Broken"))
        note(trial, FINDING_CRASH, "emits invalid IR", "");
    else if (result.end.kind == PROCESS_TIMED_OUT)
        note(trial, FINDING_CRASH, "hangs", "");
    else if (result.end.kind == PROCESS_SIGNALLED || strstr(said, "Stack dump:") ||
             strstr(said, "frontend command failed"))
        note(trial, FINDING_CRASH, "crashes", "");
    else
        trial->verdict.is_rejected = true;
    return false;
}

/* What sort of line a side has where the two part: "store", "call llvm.objc.retain". */
static const char *gist_of(Arena *arena, const Difference *difference, size_t side) {
    const StringVec *excerpt = &difference->excerpts[side];
    if (!difference->names[side] || difference->context >= excerpt->count)
        return "nothing";
    const char *line = excerpt->items[difference->context], *assignment = strstr(line, " = ");
    const char *callee = strstr(line, "@llvm.");
    line = assignment ? assignment + strlen(" = ") : line + strspn(line, " ");
    if (callee)
        return arena_strndup(arena, callee + 1, strcspn(callee + 1, "(),"));
    return *line == '%' ? "a label" : arena_strndup(arena, line, strcspn(line, " "));
}

static void note_difference(Trial *trial, Difference *difference) {
    Text story = text_new(trial->arena);
    CompareStyle style = {
        "IR", {edition_default()->name, trial->judge->side.name}, .width = STORY_WIDTH};
    comparison_print(&(Comparison){.differences = {difference, 1, 1}}, &style, &story);
    const char *symptom =
        difference->is_function
            ? arena_printf(trial->arena, "%s in place of %s", gist_of(trial->arena, difference, 0),
                           gist_of(trial->arena, difference, 1))
            : "other data or declarations";
    note(trial, FINDING_DIFFERENCE, symptom, story.data);
}

static void compare_with_ours(Trial *trial, const IrModule *theirs) {
    Text ir = text_new(trial->arena);
    IrModule ours;
    if (!lower_ourselves(trial, &ir) ||
        !module_parse("ours", ir.data, ir.length, &trial->diags, &ours))
        return;
    trial->verdict.decided |= 1U << FINDING_DIFFERENCE;
    Comparison comparison = compare_modules(trial->arena, ours.ref, theirs->ref, LEVEL_EXACT);
    for (size_t i = 0; i < comparison.differences.count; i++)
        if (!i || comparison.differences.items[i].is_function)
            note_difference(trial, &comparison.differences.items[i]);
    module_dispose(&ours);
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

/* Modules that compare equal may still be optimised differently: the order of uses, for one, is not
 * printed, and the pipeline is ours. */
static void compare_after_passes(Trial *trial) {
    CompileOptions options = *trial->source.options;
    options.disable_llvm_passes = false;
    Trial again = trial_beside(trial);
    again.job.flags = judge_flags_with_passes(trial->arena, &trial->job.flags);
    again.source.options = &options;
    Text ir = text_new(trial->arena);
    IrModule theirs;
    if (lower_by_compiler(&again, &ir) &&
        module_parse("theirs", ir.data, ir.length, &again.diags, &theirs)) {
        compare_with_ours(&again, &theirs);
        module_dispose(&theirs);
    }
    if (!(again.verdict.decided & 1U << FINDING_DIFFERENCE))
        trial->verdict.decided &= ~(1U << FINDING_DIFFERENCE);
    for (size_t i = 0; i < again.verdict.findings.count; i++) {
        FuzzFinding finding = again.verdict.findings.items[i];
        note(trial, finding.kind, arena_printf(trial->arena, "%s%s", finding.symptom, after_passes),
             finding.story);
    }
}

/* One fault shows at many kinds of instruction, so the verifier's own cause is too fine. */
static const char *symptom_of(Arena *arena, const Fault *fault) {
    static const char unwinding[] = " after a throw";
    bool is_unwinding = fault->kind == FAULT_LEAK && string_ends_with(fault->cause, unwinding);
    return arena_printf(arena, "%s%s", fault_kind_name(fault->kind), is_unwinding ? unwinding : "");
}

static void look_for_faults(Trial *trial, const IrModule *module) {
    SideModule made = {*module, .source = trial->source};
    Verification verification = judge_module(trial->arena, &trial->judge->side, &made);
    trial->verdict.decided |= 1U << FINDING_UNSOUND;
    for (size_t i = 0; i < verification.functions.count; i++) {
        const FunctionVerdict *function = &verification.functions.items[i];
        if (function->soundness == FUNCTION_UNDECIDED)
            trial->verdict.decided &= ~(1U << FINDING_UNSOUND);
        for (size_t j = 0; j < function->faults.count; j++) {
            const Fault *fault = &function->faults.items[j];
            Text story = text_new(trial->arena);
            text_printf(&story, "In %s: %s\n", function->name, fault->message);
            for (size_t line = 0; line < fault->story.count; line++)
                text_printf(&story, "  %s\n", fault->story.items[line].text);
            note(trial, FINDING_UNSOUND, symptom_of(trial->arena, fault), story.data);
        }
    }
}

static void examine(Trial *trial, const Text *ir, unsigned kinds) {
    IrModule module;
    if (!module_parse("theirs", ir->data, ir->length, &trial->diags, &module)) {
        note(trial, FINDING_CRASH, "emits IR that cannot be read", "");
        return;
    }
    const char *objection = module_verify(trial->arena, &module);
    if (objection)
        note(trial, FINDING_CRASH, "emits invalid IR",
             arena_printf(trial->arena, "%s\n", objection));
    if (kinds & 1U << FINDING_UNSOUND)
        look_for_faults(trial, &module);
    if (!objection && kinds & 1U << FINDING_DIFFERENCE && trial->judge->compares &&
        trial->judge->side.compiler) {
        size_t earlier = trial->verdict.findings.count;
        compare_with_ours(trial, &module);
        bool has_work_for_passes =
            trial->source.options->opt_level || strstr(ir->data, "alwaysinline");
        if (trial->source.options->disable_llvm_passes && has_work_for_passes &&
            trial->verdict.findings.count == earlier)
            compare_after_passes(trial);
    }
    module_dispose(&module);
}

/* With no IR to compare, our lowering must still survive. Where clang 22 gives no valid IR, it
 * agrees by refusing the source. */
static void exercise_ours(Trial *trial) {
    Trial aside = trial_beside(trial);
    Text ir = text_new(trial->arena);
    if (!lower_ourselves(&aside, &ir) && trial->judge->compares)
        trial->verdict.decided |= 1U << FINDING_DIFFERENCE;
}

static void run_test(Trial *trial) {
    const Judge *judge = trial->judge;
    const char *path =
        arena_printf(trial->arena, "%s/%ld-%s", judge->folder, (long)getpid(), judge->file_name);
    StringVec command = {0};
    strings_append(trial->arena, &command, judge->test.items, judge->test.count);
    vec_push(trial->arena, &command, path);
    if (file_write(path, trial->job.text, trial->job.length) &&
        process_succeeded(
            process_run(trial->arena,
                        &(ProcessRequest){command.items, .argument_count = command.count})
                .end))
        note(trial, FINDING_TEST, "succeeds", "");
    unlink(path);
}

Verdict judge_source(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    Trial trial = trial_of(arena, judge, source);

    Text ir = text_new(arena);
    trial.verdict.is_rejected = trial.verdict.is_invalid = !parse(&trial);
    if (trial.verdict.is_rejected || !kinds)
        return trial.verdict;
    if (judge->test.count) {
        run_test(&trial);
        return trial.verdict;
    }
    if (judge->side.compiler ? lower_by_compiler(&trial, &ir) : lower_ourselves(&trial, &ir))
        examine(&trial, &ir, kinds);
    if (kinds & (1U << FINDING_DIFFERENCE | 1U << FINDING_OUR_CRASH) && judge->side.compiler &&
        !(trial.verdict.decided & 1U << FINDING_DIFFERENCE))
        exercise_ours(&trial);
    trial.verdict.decided |=
        1U << FINDING_OUR_CRASH | (trial.verdict.is_rejected ? 0 : 1U << FINDING_CRASH);
    return trial.verdict;
}

const char *judge_preprocess(Arena *arena, const Judge *judge, const char *source) {
    Trial trial = trial_of(arena, judge, source);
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
        vec_push(
            arena, &verdict.findings,
            (FuzzFinding){FINDING_OUR_CRASH, process_describe(arena, result->end), .story = ""});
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
    pool_run(&(PoolRequest){1, 1, JUDGE_TIMEOUT, .capture_output = true, &single, judge_single_case,
                            take_single_verdict});
    return single.verdict;
}

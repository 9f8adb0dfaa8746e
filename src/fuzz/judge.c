#include "fuzz/judge.h"

#include "compare/compare.h"
#include "compile/compile.h"
#include "compile/external.h"
#include "options/edition.h"
#include "support/file.h"
#include "support/path.h"
#include "support/pool.h"
#include "support/words.h"
#include "verify/verify.h"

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
    CompileOptions options;
    const TranslationUnit *unit;
    Verdict verdict;
} Hearing;

bool judge_prepare(Judge *judge, Plan *plan, const CompileJob *job, const char *side,
                   Diagnostics *diags) {
    Arena *arena = plan->arena;
    *judge = (Judge){
        plan, {"-", job->directory, .dialect = job->dialect}, side, .edition = edition_find(side)};
    /* Sources arrive on stdin, which has neither a language nor a folder of its own. */
    const char *extension = path_extension(job->path);
    const char *language = string_equal(extension, ".c")    ? "c"
                           : string_equal(extension, ".mm") ? "objective-c++"
                                                            : "objective-c";
    const char *setting[] = {"-x", language, "-iquote", path_directory(arena, job->path)};
    strings_append(arena, &judge->job.flags, setting, COUNT(setting));
    strings_append(arena, &judge->job.flags, job->flags.items, job->flags.count);
    if (job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->job.flags, "-fno-crash-diagnostics");

    CompileOptions options;
    if (!plan_options(arena, plan, &judge->job, OUTPUT_IR, diags, &options))
        return false;
    judge->may_throw = options.objc_exceptions;
    if (judge->edition)
        return true;
    if (!external_command(arena, side, job, diags, &judge->command))
        return false;
    const char *version = external_version(arena, judge->command.items[0], job, diags);
    judge->compares = version && strstr(version, "clang version 22.");
    /* Otherwise the optimiser hides an invalid module, and our refusal looks like a difference. */
    if (judge->compares && job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &judge->command, "-fverify-intermediate-code");
    return version != NULL;
}

unsigned judge_kinds(const Judge *judge) {
    return 1U << FINDING_UNSOUND | 1U << FINDING_OUR_CRASH |
           (judge->edition ? 0 : 1U << FINDING_CRASH) |
           (judge->compares ? 1U << FINDING_DIFFERENCE : 0);
}

static Hearing open_hearing(Arena *arena, const Judge *judge, const char *source) {
    Hearing hearing = {arena, judge, judge->job, .diags = diag_new(arena)};
    hearing.job.text = source;
    hearing.job.length = strlen(source);
    return hearing;
}

static void note(Hearing *h, FindingKind kind, const char *symptom, const char *story) {
    FuzzFinding finding = {kind, symptom, .story = story};
    if (!verdict_find(&h->verdict, finding))
        vec_push(h->arena, &h->verdict.findings, finding);
}

static const char *first_line(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strcspn(text, "\n"));
}

static bool parse(Hearing *h) {
    if (!plan_options(h->arena, h->judge->plan, &h->job, OUTPUT_IR, &h->diags, &h->options))
        return false;
    h->options.edition = h->judge->edition ? h->judge->edition : edition_default();
    const StringVec *strict = &h->judge->strict_flags;
    strings_append(h->arena, &h->options.frontend_words, strict->items, strict->count);
    h->unit = compile_tree(h->arena, &h->options, &h->diags);
    return h->unit;
}

static bool lower_ourselves(Hearing *h, Text *ir) {
    Compilation ours;
    if (compile_module_of(h->arena, h->unit, &h->options, &h->diags, &ours)) {
        bool is_finished = compile_finish(h->arena, &h->options, &ours, ir);
        module_dispose(&ours.module);
        if (is_finished)
            return true;
    }
    const char *complaint = vec_last(&h->diags.list).message;
    note(h, FINDING_DIFFERENCE, first_line(h->arena, complaint), "");
    return false;
}

static bool run_compiler(Arena *arena, const Judge *judge, const CompileJob *job,
                         ProcessResult *result) {
    Diagnostics unwanted = diag_new(arena);
    StringVec command = {0};
    strings_append(arena, &command, judge->command.items, judge->command.count);
    return external_run(arena, &command, job, OUTPUT_IR, &unwanted, result);
}

/* A driver outlives its front end's crash, and LLVM's verifier stops clang with an error. */
static bool lower_by_compiler(Hearing *h, Text *ir) {
    ProcessResult result;
    if (run_compiler(h->arena, h->judge, &h->job, &result)) {
        *ir = result.out;
        return true;
    }
    const char *said = result.err.data;
    if (strstr(said, "error in backend: Broken"))
        note(h, FINDING_CRASH, "emits invalid IR", "");
    else if (result.end.kind == PROCESS_TIMED_OUT)
        note(h, FINDING_CRASH, "hangs", "");
    else if (result.end.kind == PROCESS_SIGNALLED || strstr(said, "Stack dump:") ||
             strstr(said, "frontend command failed"))
        note(h, FINDING_CRASH, "crashes", "");
    else
        h->verdict.is_rejected = true;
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

static void note_difference(Hearing *h, Difference *difference) {
    Text story = text_new(h->arena);
    CompareStyle style = {
        "IR", {edition_default()->name, h->judge->compiler}, .width = STORY_WIDTH};
    comparison_print(&(Comparison){.differences = {difference, 1, 1}}, &style, &story);
    const char *symptom = difference->is_function ? arena_printf(h->arena, "%s in place of %s",
                                                                 gist_of(h->arena, difference, 0),
                                                                 gist_of(h->arena, difference, 1))
                                                  : "other data or declarations";
    note(h, FINDING_DIFFERENCE, symptom, story.data);
}

static void compare_with_ours(Hearing *h, const IrModule *theirs) {
    Text ir = text_new(h->arena);
    IrModule ours;
    if (!lower_ourselves(h, &ir) || !module_parse("ours", ir.data, ir.length, &h->diags, &ours))
        return;
    h->verdict.decided |= 1U << FINDING_DIFFERENCE;
    Comparison comparison = compare_modules(h->arena, ours.ref, theirs->ref, LEVEL_EXACT);
    for (size_t i = 0; i < comparison.differences.count; i++)
        if (!i || comparison.differences.items[i].is_function)
            note_difference(h, &comparison.differences.items[i]);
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
static void compare_after_passes(Hearing *h) {
    Hearing again = {h->arena, h->judge, h->job, diag_new(h->arena), h->options, .unit = h->unit};
    again.job.flags = judge_flags_with_passes(h->arena, &h->job.flags);
    again.options.disable_llvm_passes = false;
    Text ir = text_new(h->arena);
    IrModule theirs;
    if (lower_by_compiler(&again, &ir) &&
        module_parse("theirs", ir.data, ir.length, &again.diags, &theirs)) {
        compare_with_ours(&again, &theirs);
        module_dispose(&theirs);
    }
    if (!(again.verdict.decided & 1U << FINDING_DIFFERENCE))
        h->verdict.decided &= ~(1U << FINDING_DIFFERENCE);
    for (size_t i = 0; i < again.verdict.findings.count; i++) {
        FuzzFinding finding = again.verdict.findings.items[i];
        note(h, finding.kind, arena_printf(h->arena, "%s%s", finding.symptom, after_passes),
             finding.story);
    }
}

static bool has_difference(const Verdict *verdict) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].kind == FINDING_DIFFERENCE)
            return true;
    return false;
}

/* One fault shows at many kinds of instruction, so the verifier's own cause is too fine. */
static const char *symptom_of(Arena *arena, const Fault *fault) {
    static const char unwinding[] = " after a throw";
    bool is_unwinding = fault->kind == FAULT_LEAK && string_ends_with(fault->cause, unwinding);
    return arena_printf(arena, "%s%s", fault_kind_name(fault->kind), is_unwinding ? unwinding : "");
}

static void look_for_faults(Hearing *h, const IrModule *module) {
    VerifyRequest request = {module->ref, h->unit, .options = &h->options};
    Verification verification = verify_module(h->arena, &request);
    h->verdict.decided |= 1U << FINDING_UNSOUND;
    for (size_t i = 0; i < verification.functions.count; i++) {
        const FunctionVerdict *function = &verification.functions.items[i];
        if (function->soundness == FUNCTION_UNDECIDED)
            h->verdict.decided &= ~(1U << FINDING_UNSOUND);
        for (size_t j = 0; j < function->faults.count; j++) {
            const Fault *fault = &function->faults.items[j];
            Text story = text_new(h->arena);
            text_printf(&story, "In %s: %s\n", function->name, fault->message);
            for (size_t line = 0; line < fault->story.count; line++)
                text_printf(&story, "  %s\n", fault->story.items[line].text);
            note(h, FINDING_UNSOUND, symptom_of(h->arena, fault), story.data);
        }
    }
}

static void examine(Hearing *h, const Text *ir, unsigned kinds) {
    IrModule module;
    if (!module_parse("theirs", ir->data, ir->length, &h->diags, &module)) {
        note(h, FINDING_CRASH, "emits IR that cannot be read", "");
        return;
    }
    const char *objection = module_verify(h->arena, &module);
    if (objection)
        note(h, FINDING_CRASH, "emits invalid IR", arena_printf(h->arena, "%s\n", objection));
    if (kinds & 1U << FINDING_UNSOUND)
        look_for_faults(h, &module);
    if (!objection && kinds & 1U << FINDING_DIFFERENCE && h->judge->compares &&
        !h->judge->edition) {
        compare_with_ours(h, &module);
        bool has_work_for_passes = h->options.opt_level || strstr(ir->data, "alwaysinline");
        if (h->options.disable_llvm_passes && has_work_for_passes && !has_difference(&h->verdict))
            compare_after_passes(h);
    }
    module_dispose(&module);
}

/* With no IR to compare, our lowering must still survive. Where clang 22 gives no valid IR, it
 * agrees by refusing the source. */
static void exercise_ours(Hearing *h) {
    Hearing aside = {h->arena, h->judge, h->job, diag_new(h->arena), h->options, .unit = h->unit};
    Text ir = text_new(h->arena);
    if (!lower_ourselves(&aside, &ir) && h->judge->compares)
        h->verdict.decided |= 1U << FINDING_DIFFERENCE;
}

static void run_test(Hearing *h) {
    const Judge *judge = h->judge;
    const char *path =
        arena_printf(h->arena, "%s/%ld-%s", judge->folder, (long)getpid(), judge->file_name);
    StringVec command = {0};
    strings_append(h->arena, &command, judge->test.items, judge->test.count);
    vec_push(h->arena, &command, path);
    if (file_write(path, h->job.text, h->job.length) &&
        process_succeeded(
            process_run(h->arena, &(ProcessRequest){command.items, .argument_count = command.count})
                .end))
        note(h, FINDING_TEST, "succeeds", "");
    unlink(path);
}

Verdict judge_source(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    Hearing h = open_hearing(arena, judge, source);

    Text ir = text_new(arena);
    h.verdict.is_rejected = h.verdict.is_invalid = !parse(&h);
    if (h.verdict.is_rejected || !kinds)
        return h.verdict;
    if (judge->test.count) {
        run_test(&h);
        return h.verdict;
    }
    if (judge->edition ? lower_ourselves(&h, &ir) : lower_by_compiler(&h, &ir))
        examine(&h, &ir, kinds);
    if (kinds & (1U << FINDING_DIFFERENCE | 1U << FINDING_OUR_CRASH) && !judge->edition &&
        !(h.verdict.decided & 1U << FINDING_DIFFERENCE))
        exercise_ours(&h);
    h.verdict.decided |=
        1U << FINDING_OUR_CRASH | (h.verdict.is_rejected ? 0 : 1U << FINDING_CRASH);
    return h.verdict;
}

const char *judge_preprocess(Arena *arena, const Judge *judge, const char *source) {
    Judge expanding = *judge;
    Hearing h = open_hearing(arena, judge, source);
    h.job.flags = (StringVec){0};
    strings_append(arena, &h.job.flags, judge->job.flags.items, judge->job.flags.count);
    words_split(arena, "-E -P", &h.job.flags);
    /* These keywords are macros, which read better as they are. */
    static const char *const keywords[] = {"__block", "__strong", "__weak", "__autoreleasing",
                                           "__unsafe_unretained"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        words_split(arena,
                    arena_printf(arena, "-U%s -D%s=%s", keywords[i], keywords[i], keywords[i]),
                    &h.job.flags);
    ProcessResult result;
    bool has_compiler = judge->command.count ||
                        external_command(arena, "clang-22", &h.job, &h.diags, &expanding.command);
    return has_compiler && run_compiler(arena, &expanding, &h.job, &result) ? result.out.data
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

Verdict verdict_take(Arena *arena, const char **cursor) {
    Verdict verdict;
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

Verdict verdict_of_lost_worker(Arena *arena, ProcessEnd end) {
    Verdict verdict = {0};
    vec_push(arena, &verdict.findings,
             (FuzzFinding){FINDING_OUR_CRASH, process_describe(arena, end), .story = ""});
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
    single->verdict = result->answered ? verdict_take(single->arena, &cursor)
                                       : verdict_of_lost_worker(single->arena, result->end);
    return true;
}

Verdict judge_in_worker(Arena *arena, const Judge *judge, const char *source, unsigned kinds) {
    SingleCase single = {arena, judge, source, kinds, .verdict.is_rejected = true};
    pool_run(&(PoolRequest){1, 1, JUDGE_TIMEOUT, .capture_output = true, &single, judge_single_case,
                            take_single_verdict});
    return single.verdict;
}

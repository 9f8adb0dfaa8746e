#include "fuzz/reduce_ir.h"

#include "fuzz/reduce.h"
#include "ir/output.h"
#include "judge/origin.h"
#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"
#include "support/time_limit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char cut_short[] = "the reduction was cut short";
static const char test_fails[] = "nothing to reduce: the test fails on the file as it is";

static void add_faults(Arena *arena, const Verification *verification, Verdict *verdict) {
    for (size_t i = 0; i < verification->functions.count; i++) {
        const FunctionVerdict *function = &verification->functions.items[i];
        for (size_t j = 0; j < function->faults.count; j++) {
            const Fault *fault = &function->faults.items[j];
            const char *symptom = fault_kind_name(fault->kind);
            if (fault->origin)
                symptom = arena_printf(arena, "%s by %s", symptom, fault->origin->name);
            vec_push(arena, &verdict->findings,
                     (FuzzFinding){FINDING_UNSOUND, symptom, .story = ""});
        }
    }
}

bool reduce_ir_findings(Arena *arena, const Passes *passes, const Side *input, Diagnostics *diags,
                        Verdict *verdict) {
    PassesOutcome outcome = {0};
    SideRequest request = {.job = &(CompileJob){.path = input->name}};
    if (passes->pipeline ? !judge_passes(arena, passes, input, diags, &outcome)
                         : !judge_side(arena, input, request, diags, &outcome.verification))
        return false;
    *verdict = (Verdict){0};
    if (outcome.breakdown)
        vec_push(arena, &verdict->findings,
                 (FuzzFinding){FINDING_CRASH, outcome.breakdown, .story = ""});
    add_faults(arena, &outcome.verification, verdict);
    return true;
}

/* An older opt cannot read what our llvm-reduce writes. NULL if none came with it. */
static const char *reducer_beside(Arena *arena, const char *opt) {
    StringVec words = {0};
    const char *program = NULL;
    if (opt && external_split_command(arena, opt, &words))
        program = strchr(words.items[0], '/') ? words.items[0]
                                              : process_find(arena, words.items[0], NULL);
    return program ? process_find(arena, "llvm-reduce",
                                  path_directory(arena, file_real_path(arena, program)))
                   : NULL;
}

static bool is_bitcode(const char *bytes) {
    return string_starts_with(bytes, "BC\xC0\xDE") || string_starts_with(bytes, "\xDE\xC0\x17\x0B");
}

typedef struct {
    StringVec command;
    const char *folder;
    Text complaint; /* empty after a success */
    double seconds;
} ReducerRun;

/* In a worker, so that an interrupt ends the tests too, and leaves their files in our folder. */
static void run_reducer(void *context, size_t index, Text *answer) {
    (void)index;
    const ReducerRun *run = context;
    Arena *arena = answer->arena;
    setenv("TMPDIR", run->folder, 1);
    step_end(); /* each run of the test is a step */
    ProcessResult result = process_run(
        arena, &(ProcessRequest){run->command.items, .argument_count = run->command.count});
    if (process_succeeded(result.end))
        return;
    const char *said = external_messages(arena, &result);
    for (const char *step; (step = strstr(said, "*** "));) /* its log heads each step so */
        said = step + strcspn(step, "\n");
    if (strstr(said, "isn't interesting"))
        text_append(answer, test_fails);
    else
        text_printf(answer, "%s %s%s%s", run->command.items[0], process_describe(arena, result.end),
                    *said ? ":\n" : "", said + strspn(said, "\n"));
}

static bool take_complaint(void *context, const JobResult *result) {
    ReducerRun *run = context;
    run->seconds = result->seconds;
    text_append(&run->complaint, result->answered ? result->answer.data : cut_short);
    return true;
}

static StringVec reducer_command(Arena *arena, const IrReduction *reduction, const char *input,
                                 const char *output) {
    StringVec command = {0};
    const char *theirs = reducer_beside(arena, reduction->opt);
    const char *start[] = {theirs ? theirs
                                  : path_join(arena, installation_llvm_programs, "llvm-reduce"),
                           input, "-o", output};
    strings_append(arena, &command, start, COUNT(start));
    for (size_t i = 0; i < reduction->test.count; i++)
        vec_push(arena, &command,
                 arena_printf(arena, "--test%s=%s", i ? "-arg" : "", reduction->test.items[i]));
    if (reduction->worker_count > 1 && !theirs) /* LLVM 13 has no -j */
        vec_push(arena, &command, arena_printf(arena, "-j=%u", reduction->worker_count));
    return command;
}

static bool reduce_in_folder(const IrReduction *reduction, const char *folder, Diagnostics *diags,
                             Text *reduced) {
    Arena *arena = reduced->arena;
    const Side *side = reduction->input;
    size_t start = byte_order_mark_length(side->ir, side->ir_length);
    const char *input = path_join(arena, folder, is_bitcode(side->ir) ? "input.bc" : "input.ll");
    const char *output = path_join(arena, folder, "output");
    if (!file_write(input, side->ir + start, side->ir_length - start)) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", input, strerror(errno));
        return false;
    }
    ReducerRun run = {reducer_command(arena, reduction, input, output), folder,
                      .complaint = text_new(arena)};
    if (!pool_run(&(PoolRequest){1, 1, .context = &run, run_reducer, take_complaint}))
        text_append(&run.complaint, cut_short);
    /* llvm-reduce does not tell a test that hung from one that failed. */
    if (string_equal(run.complaint.data, test_fails) && time_limit() > 0 &&
        run.seconds >= time_limit()) {
        reduce_report_hanging_test(side->name, diags);
        return false;
    }
    if (run.complaint.length) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = side->name}, "%s", run.complaint.data);
        return false;
    }
    /* Some releases write nothing if nothing can go. */
    return compile_read_source(NULL, file_is_regular(output) ? output : input, diags, reduced);
}

/* LLVM names a module, and its source if it has none, after the file that it read. */
static void append_without_folder(const char *ir, const char *folder, Text *out) {
    for (size_t length; *ir; ir += length) {
        length = strcspn(ir, "\n");
        length += ir[length] == '\n';
        bool is_name =
            string_starts_with(ir, "; ModuleID") || (string_starts_with(ir, "source_filename") &&
                                                     memmem(ir, length, folder, strlen(folder)));
        if (!is_name && (out->length || length > 1))
            text_append_bytes(out, ir, length);
    }
}

static bool convert(Text *ir, bool wants_bitcode, Diagnostics *diags) {
    IrModule module;
    if (is_bitcode(ir->data) == wants_bitcode)
        return true;
    if (!module_parse("the reduced file", ir->data, ir->length, diags, &module))
        return false;
    text_truncate(ir, 0);
    bool is_written = output_module(&module, wants_bitcode ? OUTPUT_BITCODE : OUTPUT_IR, NULL, ir);
    module_dispose(&module);
    return is_written;
}

bool reduce_ir(const IrReduction *reduction, Diagnostics *diags, Text *out) {
    sigset_t held = interrupts_hold();
    Text reduced = text_new(out->arena);
    const char *folder = scratch_folder_create(diags);
    bool is_reduced = folder && reduce_in_folder(reduction, folder, diags, &reduced) &&
                      convert(&reduced, reduction->wants_bitcode, diags);
    if (folder)
        scratch_folder_remove(folder);
    interrupts_release(&held);
    if (is_reduced && reduction->wants_bitcode)
        text_append_bytes(out, reduced.data, reduced.length);
    else if (is_reduced)
        append_without_folder(reduced.data, folder, out);
    return is_reduced;
}

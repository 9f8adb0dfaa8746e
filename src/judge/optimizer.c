#include "judge/optimizer.h"

#include "ir/optimize.h"
#include "ir/output.h"
#include "support/file.h"
#include "support/pool.h"
#include "support/words.h"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { SHELL_SIGNAL_BASE = 128 };

StringVec trace_options(Arena *arena, const StringVec *functions) {
    StringVec options = {0};
    words_split(arena, "-print-changed=quiet -print-module-scope", &options);
    size_t unfiltered = options.count;
    for (size_t i = 0; i < functions->count; i++) {
        const char *name = functions->items[i];
        /* LLVM would read the name as two. */
        if (!*name || strchr(name, ',')) {
            options.count = unfiltered;
            break;
        }
        vec_push(arena, &options, arena_printf(arena, "-filter-print-funcs=%s", name));
    }
    return options;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool is_top_level_ir(const char *line) {
    static const char *const keywords[] = {"declare ",        "attributes ", "target ",
                                           "source_filename", "module asm",  "uselistorder"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (string_starts_with(line, keywords[i]))
            return true;
    return strchr("\n;@%$!^", *line) && !string_starts_with(line, "; *** IR ");
}

/* Nothing marks the end of a dump, and remarks or a wrapper's own words may follow it. */
static const char *end_of_module(const char *line) {
    for (bool is_in_function = false; *line; line = next_line(line)) {
        if (is_in_function)
            is_in_function = *line != '}';
        else if (string_starts_with(line, "define "))
            is_in_function = true;
        else if (!is_top_level_ir(line))
            break;
    }
    return line;
}

DumpVec trace_read(Arena *arena, const Text *printed) {
    static const char heading[] = "*** IR Dump After ";
    DumpVec dumps = {0};
    for (const char *at = printed->data; (at = strstr(at, heading));) {
        const char *name = at + strlen(heading), *ir = next_line(name);
        at = end_of_module(ir);
        if (at != ir)
            vec_push(
                arena, &dumps,
                (Dump){arena_strndup(arena, name, strcspn(name, " \n")), ir, (size_t)(at - ir)});
    }
    return dumps;
}

/* Work for our own LLVM. Its options belong to the process, so they are set in a worker. */
typedef struct LinkedRun {
    Arena *arena;
    const StringVec *llvm_options;
    bool (*work)(const struct LinkedRun *run, Diagnostics *diags, Text *out);
    const Side *side;
    const char *pipeline;
    const SideRequest *request;
    ProcessResult result;
} LinkedRun;

static void work_in_worker(void *context, size_t index, Text *answer) {
    (void)index;
    const LinkedRun *run = context;
    Arena *arena = answer->arena;
    StringVec words = {0};
    vec_push(arena, &words, "");
    strings_append(arena, &words, run->llvm_options->items, run->llvm_options->count);
    LLVMParseCommandLineOptions((int)words.count, words.items, "");
    Diagnostics diags = diag_new(arena);
    Text out = text_new(arena), err = text_new(arena);
    int status = !run->work(run, &diags, &out);
    anonymous_file_read(STDERR_FILENO, &err);
    for (size_t i = 0; status && i < diags.list.count; i++)
        text_printf(&err, "%s\n", diags.list.items[i].message);
    answer_put(answer, &status, sizeof status);
    answer_put(answer, out.data, out.length);
    answer_put(answer, err.data, err.length);
}

static void take_text(const char **cursor, Text *text) {
    size_t length = 0;
    const char *bytes = answer_take(cursor, &length);
    text_append_bytes(text, bytes, length);
}

static bool take_answer(void *context, const JobResult *job) {
    ProcessResult *result = &((LinkedRun *)context)->result;
    if (!job->answered) {
        /* A worker that exits has met one of LLVM's fatal errors, or our handler of crashes. */
        result->end =
            job->end.kind == PROCESS_EXITED ? (ProcessEnd){PROCESS_SIGNALLED, SIGABRT} : job->end;
        text_append_bytes(&result->err, job->output.data, job->output.length);
        return true;
    }
    const char *cursor = job->answer.data;
    result->end.kind = PROCESS_EXITED;
    memcpy(&result->end.code, answer_take(&cursor, NULL), sizeof result->end.code);
    take_text(&cursor, &result->out);
    take_text(&cursor, &result->err);
    return true;
}

static ProcessResult run_linked(LinkedRun run) {
    run.result =
        (ProcessResult){{PROCESS_SIGNALLED, SIGINT}, text_new(run.arena), text_new(run.arena)};
    pool_run(&(PoolRequest){1, 1, external_timeout(), .capture_output = true, &run, work_in_worker,
                            take_answer});
    return run.result;
}

/* As opt does, it takes the machine, and a layout if there is none, from the module's triple. */
static bool optimize_input(const LinkedRun *run, Diagnostics *diags, Text *out) {
    IrModule module;
    if (!module_parse(run->side->name, run->side->ir, run->side->ir_length, diags, &module))
        return false;
    MachineSpec spec = {LLVMGetTarget(module.ref), .relocation = LLVMRelocDefault};
    LLVMTargetMachineRef machine =
        machine_is_known(spec.triple) ? machine_create(&spec, diags) : NULL;
    if (machine && !*LLVMGetDataLayoutStr(module.ref)) {
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module.ref, layout);
        LLVMDisposeTargetData(layout);
    }
    bool is_done = optimize_module(&module, run->pipeline, machine) &&
                   output_module(&module, OUTPUT_IR, NULL, out);
    if (machine)
        LLVMDisposeTargetMachine(machine);
    module_dispose(&module);
    return is_done;
}

ProcessResult optimizer_run(Arena *arena, const StringVec *opt, const char *pipeline,
                            const Side *input, const StringVec *llvm_options) {
    if (!opt)
        return run_linked(
            (LinkedRun){arena, llvm_options, optimize_input, input, .pipeline = pipeline});
    StringVec command = {0};
    strings_append(arena, &command, opt->items, opt->count);
    vec_push(arena, &command, arena_printf(arena, "-passes=%s", pipeline));
    words_split(arena, "-S -disable-verify", &command);
    strings_append(arena, &command, llvm_options->items, llvm_options->count);
    size_t start = byte_order_mark_length(input->ir, input->ir_length);
    return process_run(arena,
                       &(ProcessRequest){command.items, command.count, .input = input->ir + start,
                                         .input_length = input->ir_length - start,
                                         .timeout = external_timeout()});
}

static bool compile_job(const LinkedRun *run, Diagnostics *diags, Text *out) {
    return side_output(out->arena, run->side, run->request, OUTPUT_IR, diags, out);
}

ProcessResult optimizer_run_side(Arena *arena, const Side *side, SideRequest request,
                                 const StringVec *llvm_options) {
    LinkedRun run = {arena, llvm_options, compile_job, side, .request = &request};
    if (side->kind == SIDE_EDITION)
        return run_linked(run);
    CompileJob job = job_copy(arena, request.job);
    for (size_t i = 0; i < llvm_options->count; i++) {
        job_add_cc1_word(arena, &job, "-mllvm");
        job_add_cc1_word(arena, &job, llvm_options->items[i]);
    }
    run.result = (ProcessResult){.out = text_new(arena), .err = text_new(arena)};
    request.job = &job;
    request.ending = &run.result;
    Diagnostics unwanted = diag_new(arena);
    Text out = text_new(arena);
    compile_job(&run, &unwanted, &out);
    return run.result;
}

/* A wrapper outlives the program that it runs. */
const char *optimizer_breakdown(const ProcessResult *result) {
    if (result->end.kind == PROCESS_TIMED_OUT)
        return "hangs";
    bool has_crashed_within =
        result->end.kind == PROCESS_EXITED &&
        (result->end.code > SHELL_SIGNAL_BASE || strstr(result->err.data, "Stack dump:"));
    return result->end.kind == PROCESS_SIGNALLED || has_crashed_within ? "crashes" : NULL;
}

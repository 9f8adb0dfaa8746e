#include "cli/verify_input.h"

#include "compile/compile.h"
#include "compile/external.h"
#include "compile/source.h"
#include "options/edition.h"
#include "support/path.h"
#include "verify/input.h"

#include <pthread.h>
#include <string.h>

static bool verify_file(Arena *arena, const char *path, Diagnostics *diags,
                        Verification *verification) {
    Text ir = text_new(arena);
    return compile_read_source(NULL, path, diags, &ir) &&
           verify_bytes(arena, path, ir.data, ir.length, (VerifyRequest){0}, diags, verification);
}

/* Only declarations are needed, so flags that the lowering would refuse do no harm. */
static VerifyRequest read_declarations(Arena *arena, Plan *plan, const CompileJob *job,
                                       Diagnostics *diags) {
    CompileOptions *options = ARENA_NEW(arena, CompileOptions);
    if (!plan_options_for_reading(arena, plan, job, diags, options))
        return (VerifyRequest){0};
    size_t reported = diags->list.count;
    VerifyRequest request = {.unit = compile_tree(arena, options, diags), .options = options};
    if (request.unit)
        diags->list.count = reported; /* warnings about the source are not our subject */
    return request;
}

typedef struct {
    Arena *arena; /* of its own, as it runs beside the parser */
    StringVec command;
    const CompileJob *job;
    Diagnostics diags;
    ProcessResult result;
    bool has_succeeded;
} CompilerRun;

static CompilerRun prepare_compiler(const StringVec *command, const CompileJob *job) {
    Arena *arena = arena_create();
    CompilerRun run = {.arena = arena, .job = job, .diags = diag_new(arena)};
    strings_append(arena, &run.command, command->items, command->count);
    /* Otherwise a compiler keeps its invalid IR to itself. */
    if (job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &run.command, "-Xclang");
    vec_push(arena, &run.command, "-disable-llvm-verifier");
    return run;
}

static void *run_compiler(void *context) {
    CompilerRun *run = context;
    run->has_succeeded =
        external_run(run->arena, &run->command, run->job, OUTPUT_IR, &run->diags, &run->result);
    return NULL;
}

static bool have_same_faults(const Verification *a, const Verification *b) {
    bool same = a->functions.count == b->functions.count;
    for (size_t i = 0; same && i < a->functions.count; i++) {
        const FunctionVerdict *left = &a->functions.items[i], *right = &b->functions.items[i];
        same = left->soundness == right->soundness && left->faults.count == right->faults.count;
        for (size_t j = 0; same && j < left->faults.count; j++)
            same = string_equal(left->faults.items[j].cause, right->faults.items[j].cause);
    }
    return same;
}

/* The verdicts are on the flags as given. Line tables only add source lines to the stories. */
static void add_source_lines(Arena *arena, const StringVec *command, const CompileJob *job,
                             VerifyRequest request, Verification *verification) {
    CompileJob with_lines = *job;
    with_lines.flags = (StringVec){0};
    for (size_t i = 0; i < job->flags.count; i++)
        if (!string_starts_with(job->flags.items[i], "-fdebug-prefix-map=") &&
            !string_starts_with(job->flags.items[i], "-ffile-prefix-map="))
            vec_push(arena, &with_lines.flags, job->flags.items[i]);
    vec_push(arena, &with_lines.flags,
             job->dialect == FLAGS_OF_CC1 ? "-debug-info-kind=line-tables-only"
                                          : "-gline-tables-only");
    /* Otherwise a path loses the folders that it shares with the current one. */
    vec_push(arena, &with_lines.flags, "-fdebug-compilation-dir=.");
    CompilerRun run = prepare_compiler(command, &with_lines);
    run_compiler(&run);
    Verification located;
    if (run.has_succeeded &&
        verify_bytes(arena, job->path, run.result.out.data, run.result.out.length, request,
                     &run.diags, &located) &&
        have_same_faults(verification, &located))
        *verification = located;
    arena_destroy(run.arena);
}

static bool verify_compiler(Arena *arena, VerifyInput *input, const CompileJob *job,
                            Diagnostics *diags, Verification *verification) {
    StringVec *command = &input->commands[job->dialect];
    if (!command->count &&
        !external_command(input->plan->arena, input->compiler, job, diags, command)) {
        command->count = 0;
        return false;
    }
    CompilerRun run = prepare_compiler(command, job);
    pthread_t thread;
    bool is_parallel = !pthread_create(&thread, NULL, run_compiler, &run);
    Diagnostics parser = diag_new(arena);
    VerifyRequest request = read_declarations(arena, input->plan, job, &parser);
    if (is_parallel)
        pthread_join(thread, NULL);
    else
        run_compiler(&run);

    for (size_t i = 0; i < run.diags.list.count; i++)
        diag_report(diags, run.diags.list.items[i].kind, (SourceLoc){.file = job->path}, "%s",
                    run.diags.list.items[i].message);
    if (run.has_succeeded && !request.unit)
        diag_report(diags, DIAG_WARNING, (SourceLoc){.file = job->path},
                    "judging the IR alone, as the declarations cannot be read: %s",
                    parser.list.count ? parser.list.items[0].message : "no reason is given");
    const char *name = arena_printf(arena, "%s, as %s compiles it", job->path, input->compiler);
    bool is_judged =
        run.has_succeeded && verify_bytes(arena, name, run.result.out.data, run.result.out.length,
                                          request, diags, verification);
    arena_destroy(run.arena);
    if (is_judged && verification->status == STATUS_FINDING)
        add_source_lines(arena, command, job, request, verification);
    return is_judged;
}

static SourceLoc locate_operation(const void *context, LLVMValueRef instruction) {
    const Compilation *compilation = context;
    const ArcRecord *record = map_get_pointer(&compilation->lowered.arc_records, instruction);
    return record ? record->loc : NO_LOC;
}

static bool verify_edition(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                           Verification *verification) {
    CompileOptions options;
    Compilation compilation;
    if (!plan_options(arena, plan, job, OUTPUT_IR, diags, &options) ||
        !compile_module(arena, &options, diags, &compilation))
        return false;
    VerifyRequest request = {
        .module = compilation.module.ref, .unit = compilation.unit, .options = &options};
    Text ir = text_new(arena);
    bool is_reread = options.opt_level || options.edition->typed_pointers;
    if (!is_reread)
        options.output_kind = OUTPUT_NONE;
    bool is_judged = compile_finish(arena, &options, &compilation, &ir);
    if (is_judged && is_reread) {
        is_judged =
            verify_bytes(arena, job->path, ir.data, ir.length, request, diags, verification);
    } else if (is_judged) {
        request.locate = locate_operation;
        request.context = &compilation;
        *verification = verify_module(arena, &request);
    }
    module_dispose(&compilation.module);
    if (is_judged)
        diags->list.count = 0; /* warnings about the source are not our subject */
    return is_judged;
}

static bool verify_unnamed_ir(Arena *arena, const VerifyInput *input, const CompileJob *job,
                              Diagnostics *diags, Verification *verification) {
    if (!input->compiler && !input->ir_path)
        return verify_bytes(arena, job->path, job->text, job->length, (VerifyRequest){0}, diags,
                            verification);
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path},
                "this is IR, and --with and --ir need a source");
    return false;
}

bool verify_job(Arena *arena, VerifyInput *input, const CompileJob *job, Diagnostics *diags,
                Verification *verification) {
    if (path_names_ir(job->path))
        return verify_file(arena, job->path, diags, verification);
    if (job->text && looks_like_ir(job->text, job->length))
        return verify_unnamed_ir(arena, input, job, diags, verification);
    if (input->compiler)
        return verify_compiler(arena, input, job, diags, verification);
    if (!input->ir_path)
        return verify_edition(arena, input->plan, job, diags, verification);
    VerifyRequest request = read_declarations(arena, input->plan, job, diags);
    request.is_given = true;
    return request.unit && verify_bytes(arena, input->ir_path, input->ir.data, input->ir.length,
                                        request, diags, verification);
}

/* Lower is better. */
static size_t misfit_of(VerifyInput *input, const CompileJob *job) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    Verification verification;
    size_t misfit = SIZE_MAX;
    if (verify_job(arena, input, job, &diags, &verification)) {
        misfit = verification.is_for_other_target;
        for (size_t i = 0; i < verification.functions.count; i++) {
            const FunctionVerdict *function = &verification.functions.items[i];
            misfit += function->is_mismatched || function->soundness == FUNCTION_UNDECIDED ? 2 : 0;
        }
    }
    arena_destroy(arena);
    return misfit;
}

bool verify_read_given_ir(VerifyInput *input, Diagnostics *diags) {
    Plan *plan = input->plan;
    input->ir = text_new(plan->arena);
    if (input->ir_path && !compile_read_source(NULL, input->ir_path, diags, &input->ir))
        return false;
    if (!input->ir_path || plan->jobs.count < 2)
        return true;
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < plan->jobs.count && least; i++) {
        size_t misfit = misfit_of(input, &plan->jobs.items[i]);
        if (misfit < least) {
            best = i;
            least = misfit;
        }
    }
    plan->jobs.items[0] = plan->jobs.items[best];
    plan->jobs.count = 1;
    return true;
}

#include "arcrepro/arcrepro.h"

#include "compile/flags.h"
#include "judge/passes.h"
#include "judge/run.h"
#include "judge/run_report.h"
#include "judge/validate.h"
#include "match/filecheck.h"
#include "options/edition.h"
#include "options/installation.h"
#include "report/report.h"
#include "support/stack.h"

#include <string.h>

typedef struct {
    ArcreproResult visible; /* first, so that either pointer is the other */
    Arena *arena;           /* holds this, and nothing of the work that led to it */
} OwnedResult;

static ArcreproResult *new_result(int status, const Text *output, const Text *diagnostics) {
    Arena *arena = arena_create();
    ArcreproResult visible = {
        .status = (ArcreproStatus)status,
        .output = arena_strndup(arena, output->data, output->length),
        .output_length = output->length,
        .diagnostics = arena_strdup(arena, diagnostics->data),
    };
    return &ARENA_BOX(arena, OwnedResult, visible, arena)->visible;
}

void arcrepro_result_free(ArcreproResult *result) {
    if (result)
        arena_destroy(((OwnedResult *)result)->arena);
}

const char *arcrepro_version(void) {
    return installation_version;
}

static void append_flags(Arena *arena, StringVec *words, const char *const *flags) {
    for (; flags && *flags; flags++)
        vec_push(arena, words, *flags);
}

typedef struct {
    const ArcreproLowering *lowering;
    const char *ir;
    size_t ir_length;
    Side before; /* of the IR that `ir` was made from, if it is given */
    Passes passes;
    RunSettings settings;
    const char *compiler, *folder;
    const char *const *releases;
    Diagnostics diags;
    Text output;
} Call;

/* Returns false after reporting an edition that does not exist. */
static bool read_lowering(Call *call, CompileJob *job, Side *side) {
    const ArcreproLowering *lowering = call->lowering;
    *job = (CompileJob){lowering->path, .text = lowering->source,
                        .length = lowering->source ? strlen(lowering->source) : 0,
                        .dialect = FLAGS_OF_CC1};
    if (lowering->flags)
        append_flags(call->diags.arena, &job->flags, lowering->flags);
    else
        flags_append_default(call->diags.arena, &job->flags);
    const Edition *edition =
        lowering->edition ? edition_find(lowering->edition) : edition_default();
    if (edition)
        *side = side_of_edition(edition);
    else
        diag_report(&call->diags, DIAG_ERROR, NO_LOC, "there is no edition '%s'",
                    lowering->edition);
    return edition != NULL;
}

static int lower(void *context) {
    Call *call = context;
    Plan plan = {.arena = call->diags.arena};
    CompileJob job;
    Side side;
    CompileOptions options;
    /* The flags may ask for any kind of output, or for none. */
    if (read_lowering(call, &job, &side) &&
        side_options(plan.arena, &side, &(SideRequest){&plan, .job = &job}, OUTPUT_IR, &call->diags,
                     &options) &&
        !compile_output(plan.arena, &options, &call->diags, &call->output))
        text_truncate(&call->output, 0);
    return call->diags.status;
}

/* A call's IR, with its source if it has one. */
typedef struct {
    Plan plan;
    CompileJob job;
    Side side;
    SideRequest request;
} Subject;

static bool read_subject(Call *call, Subject *subject) {
    *subject = (Subject){{.arena = call->diags.arena},
                         {.path = "<ir>"},
                         side_of_ir("<ir>", call->ir, call->ir_length),
                         {&subject->plan, &subject->job, .with_source = call->lowering != NULL}};
    Side reader = side_of_edition(edition_default());
    if (call->lowering && !read_lowering(call, &subject->job, &reader))
        return false;
    subject->side.edition = reader.edition;
    subject->side.is_given = true;
    return true;
}

/* It frees `file`. */
static Status write_verdicts(Call *call, json_t *file, VerdictTally tally) {
    json_t *files = json_pack("[o]", file), *problems = json_array();
    tally_add(&tally, file);
    report_problems(&call->diags, NULL, problems);
    Status status = status_worst(call->diags.status, tally_status(&tally));
    json_append(&call->output, report_as_json(files, problems, &tally, status));
    json_decref(problems);
    json_decref(files);
    return status;
}

static bool judge(Call *call, Subject *subject, Verification *verification) {
    Arena *arena = call->diags.arena;
    if (call->before.is_given)
        return judge_against(arena, &call->before, &subject->side, subject->request, &call->diags,
                             verification);
    if (!call->passes.pipeline)
        return judge_side(arena, &subject->side, subject->request, &call->diags, verification);
    PassesOutcome outcome = {0};
    bool is_judged = judge_passes(arena, &call->passes, &subject->side, &call->diags, &outcome);
    *verification = outcome.verification;
    return is_judged;
}

static int verify(void *context) {
    Call *call = context;
    Subject subject;
    Verification verification;
    if (!read_subject(call, &subject) || !judge(call, &subject, &verification))
        return call->diags.status;
    return write_verdicts(call, report_file(call->diags.arena, &subject.job, &verification),
                          (VerdictTally){0});
}

static int run(void *context) {
    Call *call = context;
    Arena *arena = call->diags.arena;
    Subject subject;
    Execution execution;
    if (!read_subject(call, &subject) || !judge_run_side(arena, &subject.side, subject.request,
                                                         call->settings, &call->diags, &execution))
        return call->diags.status;
    if (call->settings.function && !execution.functions.count)
        diag_report(&call->diags, DIAG_ERROR, NO_LOC, "there is no function '%s' to run",
                    call->settings.function);
    RunCommand repeat = {0};
    const char *words[] = {
        "arcrepro",       "run",  "--seed",         arena_printf(arena, "%u", call->settings.seed),
        subject.job.path, "--ir", subject.side.name};
    strings_append(arena, &repeat.words, words, COUNT(words) - (call->lowering ? 0 : 2));
    if (call->settings.runs)
        vec_push(arena, &repeat.words, arena_printf(arena, "--runs=%u", call->settings.runs));
    return write_verdicts(call, run_report_file(arena, &subject.job, &execution, &repeat),
                          (VerdictTally){.sound_name = survival_name(RUN_SURVIVED)});
}

static int report(void *context) {
    Call *call = context;
    Arena *arena = call->diags.arena;
    CompileJob job;
    if (!read_lowering(call, &job, &(Side){0}))
        return call->diags.status;
    ReportRequest request = {&(Plan){arena, .jobs = {&job, 1, 1}},
                             side_of_compiler(arena, call->compiler), .folder = call->folder};
    append_flags(arena, &request.releases, call->releases);
    report_write(arena, &request, &call->diags, &call->output);
    return call->diags.status;
}

static ArcreproResult *make_call(int (*job)(void *call), Call call) {
    Arena *arena = arena_create();
    call.diags = diag_new(arena);
    call.output = text_new(arena);
    /* Our readers rely on a NUL after the bytes. */
    call.ir = call.ir ? arena_strndup(arena, call.ir, call.ir_length) : NULL;
    call.before.ir =
        call.before.ir ? arena_strndup(arena, call.before.ir, call.before.ir_length) : NULL;
    int status = stack_run_large(job, &call);
    Text diagnostics = text_new(arena);
    diag_render(&call.diags, false, &diagnostics);
    ArcreproResult *result = new_result(status, &call.output, &diagnostics);
    arena_destroy(arena);
    return result;
}

ArcreproResult *arcrepro_lower(const ArcreproLowering *lowering) {
    return make_call(lower, (Call){.lowering = lowering});
}

ArcreproResult *arcrepro_verify(const char *ir, size_t length, const ArcreproLowering *source) {
    return make_call(verify, (Call){.lowering = source, .ir = ir, .ir_length = length});
}

ArcreproResult *arcrepro_validate(const char *before, size_t before_length, const char *after,
                                  size_t after_length, const ArcreproLowering *source) {
    Side earlier = side_of_ir("<before>", before, before_length);
    earlier.is_given = true;
    return make_call(verify, (Call){source, after, after_length, .before = earlier});
}

ArcreproResult *arcrepro_validate_passes(const char *ir, size_t length, const char *pipeline,
                                         const char *opt) {
    return make_call(verify, (Call){.ir = ir, length, .passes = {pipeline, .opt = opt}});
}

ArcreproResult *arcrepro_run(const char *ir, size_t length, const ArcreproLowering *source,
                             const ArcreproRunning *settings) {
    ArcreproRunning given = settings ? *settings : (ArcreproRunning){0};
    return make_call(
        run,
        (Call){source, ir, length,
               .settings = {.function = given.function, .seed = given.seed, .runs = given.runs}});
}

ArcreproResult *arcrepro_report(const ArcreproLowering *source, const char *compiler,
                                const char *const *releases, const char *folder) {
    return make_call(report,
                     (Call){source, .compiler = compiler, .folder = folder, .releases = releases});
}

ArcreproResult *arcrepro_match(const char *check_path, const char *input,
                               const char *const *flags) {
    Arena *arena = arena_create();
    StringVec words = {0};
    strings_append(arena, &words, (const char *[]){"FileCheck", check_path}, 2);
    append_flags(arena, &words, flags);
    FilecheckResult match = filecheck_run(arena, &(FilecheckRequest){
                                                     .arguments = words.items,
                                                     .argument_count = words.count,
                                                     .input = input,
                                                     .input_length = strlen(input),
                                                     .style = REPORT_READABLE,
                                                 });
    text_append(&match.warnings, match.err.data);
    ArcreproResult *result = new_result(match.status, &match.out, &match.warnings);
    arena_destroy(arena);
    return result;
}

#include "arcrepro/arcrepro.h"

#include "compile/flags.h"
#include "judge/report.h"
#include "judge/verify.h"
#include "match/filecheck.h"
#include "options/edition.h"
#include "options/installation.h"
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

static int verify(void *context) {
    Call *call = context;
    Plan plan = {.arena = call->diags.arena};
    CompileJob job = {.path = "<ir>"};
    Side reader = side_of_edition(edition_default());
    SideRequest request = {&plan, &job, .with_source = call->lowering != NULL};
    Verification verification;
    if (call->lowering && !read_lowering(call, &job, &reader))
        return call->diags.status;
    Side side = side_of_ir("<ir>", call->ir, call->ir_length);
    side.edition = reader.edition;
    side.is_given = true;
    if (!judge_side(plan.arena, &side, request, &call->diags, &verification))
        return call->diags.status;
    json_t *files = json_pack("[o]", report_file(plan.arena, &job, &verification));
    VerdictTally tally = {0};
    tally_add(&tally, json_array_get(files, 0));
    json_t *problems = json_array();
    json_append(&call->output, report_as_json(files, problems, &tally, verification.status));
    json_decref(problems);
    json_decref(files);
    return verification.status;
}

static ArcreproResult *make_call(int (*job)(void *call), Call call) {
    Arena *arena = arena_create();
    call.diags = diag_new(arena);
    call.output = text_new(arena);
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

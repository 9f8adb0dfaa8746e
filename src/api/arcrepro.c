#include "arcrepro/arcrepro.h"

#include "compile/compile.h"
#include "compile/flags.h"
#include "match/filecheck.h"
#include "options/edition.h"
#include "options/installation.h"
#include "support/stack.h"
#include "verify/input.h"
#include "verify/report.h"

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

typedef bool FlagParser(Arena *, const StringVec *, Diagnostics *, CompileOptions *);

static bool read_options(Call *call, FlagParser *parse, CompileOptions *options) {
    const ArcreproLowering *lowering = call->lowering;
    Arena *arena = call->diags.arena;
    StringVec words = {0};
    vec_push(arena, &words, flags_action(OUTPUT_IR));
    if (lowering->flags)
        append_flags(arena, &words, lowering->flags);
    else
        flags_append_default(arena, &words);
    vec_push(arena, &words, lowering->path);
    if (!parse(arena, &words, &call->diags, options))
        return false;
    options->input_text = lowering->source;
    options->input_length = lowering->source ? strlen(lowering->source) : 0;
    if (lowering->edition)
        options->edition = edition_find(lowering->edition);
    if (!options->edition)
        diag_report(&call->diags, DIAG_ERROR, NO_LOC, "there is no edition '%s'",
                    lowering->edition);
    return options->edition != NULL;
}

static int lower(void *context) {
    Call *call = context;
    CompileOptions options;
    if (read_options(call, flags_parse, &options) &&
        !compile_output(call->diags.arena, &options, &call->diags, &call->output))
        text_truncate(&call->output, 0);
    return call->diags.status;
}

static Status report(Text *out, const char *name, const Verification *verification) {
    json_t *file = report_file(out->arena, &(CompileJob){.path = name}, verification),
           *files = json_pack("[o]", file);
    VerdictTally tally = {0};
    tally_add(&tally, file);
    json_append(out, report_as_json(files, &tally, verification->status));
    json_decref(files);
    return verification->status;
}

static int verify(void *context) {
    Call *call = context;
    Arena *arena = call->diags.arena;
    CompileOptions options;
    VerifyRequest request = {0};
    if (call->lowering && read_options(call, flags_parse_for_reading, &options))
        request = (VerifyRequest){.unit = compile_tree(arena, &options, &call->diags),
                                  .options = &options};
    Verification verification;
    if (call->diags.status || !verify_bytes(arena, "<ir>", call->ir, call->ir_length, request,
                                            &call->diags, &verification))
        return call->diags.status;
    return report(&call->output, call->lowering ? call->lowering->path : "<ir>", &verification);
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

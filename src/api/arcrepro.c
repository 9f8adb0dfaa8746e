#include "arcrepro/arcrepro.h"

#include "compile/compile.h"
#include "compile/flags.h"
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
    Diagnostics diags;
    Text output;
} LowerCall;

static int lower(void *context) {
    LowerCall *call = context;
    const ArcreproLowering *lowering = call->lowering;
    Arena *arena = call->diags.arena;
    StringVec words = {0};
    strings_append(arena, &words, (const char *[]){flags_action(OUTPUT_IR), lowering->path}, 2);
    if (lowering->flags)
        append_flags(arena, &words, lowering->flags);
    else
        flags_append_default(arena, &words);

    CompileOptions options;
    if (!flags_parse(arena, &words, &call->diags, &options))
        return call->diags.status;
    options.input_text = lowering->source;
    options.input_length = lowering->source ? strlen(lowering->source) : 0;
    if (lowering->edition)
        options.edition = edition_find(lowering->edition);
    if (!options.edition)
        diag_report(&call->diags, DIAG_ERROR, NO_LOC, "there is no edition '%s'",
                    lowering->edition);
    else if (!compile_output(arena, &options, &call->diags, &call->output))
        text_truncate(&call->output, 0);
    return call->diags.status;
}

ArcreproResult *arcrepro_lower(const ArcreproLowering *lowering) {
    Arena *arena = arena_create();
    LowerCall call = {lowering, diag_new(arena), text_new(arena)};
    int status = stack_run_large(lower, &call);
    Text diagnostics = text_new(arena);
    diag_render(&call.diags, false, &diagnostics);
    ArcreproResult *result = new_result(status, &call.output, &diagnostics);
    arena_destroy(arena);
    return result;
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

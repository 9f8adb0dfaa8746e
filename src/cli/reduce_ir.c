#include "fuzz/reduce_ir.h"
#include "cli/reduce.h"
#include "fuzz/reduce.h"
#include "fuzz/reproducer.h"
#include "support/file.h"
#include "support/path.h"
#include "support/time_limit.h"
#include "support/words.h"

/* NULL if the file lacks the finding that is asked for. */
static const FuzzFinding *finding_to_keep(const Verdict *verdict, const StringVec *symptoms) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (!symptoms->count ||
            string_equal(verdict->findings.items[i].symptom, symptoms->items[0]))
            return &verdict->findings.items[i];
    return NULL;
}

/* A cut that brings in a new kind of fault may have traded the finding for one that looks alike. */
static bool may_keep(const Verdict *verdict, const StringVec *symptoms) {
    for (size_t i = 0; symptoms->count && i < verdict->findings.count; i++)
        if (!strings_contain(symptoms, verdict->findings.items[i].symptom))
            return false;
    return finding_to_keep(verdict, symptoms);
}

/* llvm-reduce asks a program about each candidate, and that program is this one. */
static StringVec checking_command(Arena *arena, const char *question) {
    StringVec command = {0};
    const char *words[] = {file_real_path(arena, "/proc/self/exe"), reduce_command.name, "--check",
                           question};
    strings_append(arena, &command, words, COUNT(words));
    return command;
}

static StringVec own_test(Arena *arena, const Passes *passes, FuzzFinding kept,
                          const Verdict *verdict) {
    StringVec test = checking_command(arena, arena_printf(arena, "--symptom=%s", kept.symptom));
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const char *word = arena_printf(arena, "--symptom=%s", verdict->findings.items[i].symptom);
        if (!strings_contain(&test, word))
            vec_push(arena, &test, word);
    }
    if (passes->pipeline)
        vec_push(arena, &test, arena_printf(arena, "--passes=%s", passes->pipeline));
    if (passes->opt)
        vec_push(arena, &test, arena_printf(arena, "--opt=%s", passes->opt));
    return test;
}

/* A crash of the passes is an error to `verify`, but here it is a finding. */
static Status choose_finding(Arena *arena, const ReduceOptions *options, IrReduction *reduction,
                             Diagnostics *diags, FuzzFinding *chosen) {
    const StringVec *symptoms = &options->symptoms;
    Diagnostics said = diag_new(arena);
    Verdict verdict;
    if (!reduce_ir_findings(arena, &options->passes, reduction->input, &said, &verdict))
        return command_report(&said);
    if (options->only_checks)
        return may_keep(&verdict, symptoms) ? STATUS_OK : STATUS_FINDING;
    const FuzzFinding *kept = finding_to_keep(&verdict, symptoms);
    if (!kept) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = reduction->input->name},
                    "nothing to reduce: %s",
                    symptoms->count ? arena_printf(arena, "there is no '%s'", symptoms->items[0])
                    : options->passes.pipeline ? "the passes bring in no fault, and do not crash"
                                               : "there is no fault");
        return STATUS_ERROR;
    }
    *chosen = *kept;
    reduction->test = own_test(arena, &options->passes, *kept, &verdict);
    return STATUS_OK;
}

/* llvm-reduce would wait for ever, so it runs the user's test through us. */
static Status take_users_test(Arena *arena, const ReduceOptions *options, const char *path,
                              IrReduction *reduction, Diagnostics *diags) {
    StringVec test = {0};
    if (!words_split(arena, options->test, &test) || !test.count)
        return command_usage_error(&reduce_command, "'%s' is not a command", options->test);
    reduction->test = checking_command(arena, arena_printf(arena, "--test=%s", options->test));
    if (!options->only_checks)
        return STATUS_OK;
    vec_push(arena, &test, path);
    ProcessEnd end =
        process_run(arena, &(ProcessRequest){test.items, test.count, .timeout = time_limit()}).end;
    return end.kind == PROCESS_TIMED_OUT ? reduce_report_hanging_test(path, diags)
           : process_succeeded(end)      ? STATUS_OK
                                         : STATUS_FINDING;
}

Status reduce_ir_file(Arena *arena, const ReduceOptions *options, const CompileJob *job,
                      Diagnostics *diags) {
    Side input = {.kind = SIDE_EDITION};
    if (!judge_choose_side(arena, &input, &(SideRequest){.job = job}, diags))
        return STATUS_ERROR;
    IrReduction reduction = {&input, options->passes.opt, .worker_count = options->worker_count,
                             string_equal(path_extension(options->output), ".bc")};
    FuzzFinding finding = {FINDING_TEST, .symptom = "succeeds"};
    Status status = options->test ? take_users_test(arena, options, job->path, &reduction, diags)
                                  : choose_finding(arena, options, &reduction, diags, &finding);
    if (status != STATUS_OK || options->only_checks)
        return status;
    Text reduced = text_new(arena);
    if (!reduce_ir(&reduction, diags, &reduced))
        return diags->status;
    return reduce_write(options, &reduced,
                        json_pack("{s:s, s:o, s:o}", "kind", finding_kind_name(finding.kind),
                                  "symptom", json_text(arena, finding.symptom), "source",
                                  json_text(arena, reduction.wants_bitcode ? NULL : reduced.data)));
}

#include "cli/sources.h"
#include "fuzz/campaign.h"
#include "fuzz/reproducer.h"
#include "support/json.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 60 };

typedef struct {
    unsigned seed;
    const char *seconds, *count, *format, *control, *language;
    SideOptions side;
    StringVec kinds;
} FuzzOptions;

static void announce(const Campaign *campaign, const Cause *cause) {
    Arena *arena = arena_create();
    fprintf(stderr, "seed %" PRIu64 ": %s\n", cause->seed,
            finding_headline(arena, campaign->judge, cause->finding));
    arena_destroy(arena);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void summarize(const Campaign *campaign, Text *out) {
    for (size_t i = 0; i < campaign->causes.count; i++) {
        const Cause *cause = &campaign->causes.items[i];
        Constructs constructs = cause->forms.items->constructs;
        text_printf(out, "%s: %s\n  in %zu program%s%s%s\n", cause->reproducer.path,
                    finding_headline(out->arena, campaign->judge, cause->finding),
                    cause->program_count, plural(cause->program_count), constructs ? " with: " : "",
                    constructs_describe(out->arena, constructs));
        if (cause->correction)
            text_printf(out, "  a known fault: %s\n", cause->correction);
        finding_write_evidence(cause->finding, "    ", out);
    }
    text_printf(out,
                "%zu program%s from seed %" PRIu64
                ", of which %zu did not compile; %zu cause%s found\n",
                campaign->judged, plural(campaign->judged), campaign->first_seed,
                campaign->rejected, campaign->causes.count, plural(campaign->causes.count));
    if (campaign->shared)
        text_printf(out, "%zu had something that %s gets wrong too\n", campaign->shared,
                    campaign->judge->control->name);
    if (campaign->differing)
        text_printf(out,
                    "%zu differed from ours without a fault, the first at seed %" PRIu64
                    "; --only difference reduces them all\n",
                    campaign->differing, campaign->first_differing_seed);
    if (campaign->undecided)
        text_printf(out, "%zu could not be fully judged, the first at seed %" PRIu64 "\n",
                    campaign->undecided, campaign->first_undecided_seed);
}

static void summarize_as_json(const Campaign *campaign, Text *out) {
    Arena *arena = out->arena;
    json_t *causes = json_array();
    for (size_t i = 0; i < campaign->causes.count; i++) {
        const Cause *cause = &campaign->causes.items[i];
        json_array_append_new(
            causes,
            json_pack("{s:s, s:o, s:s, s:I, s:I, s:o, s:s?, s:o}", "kind",
                      finding_kind_name(cause->finding.kind), "symptom",
                      json_text(arena, cause->finding.symptom), "constructs",
                      constructs_describe(arena, cause->forms.items->constructs), "seed",
                      (json_int_t)cause->seed, "programs", (json_int_t)cause->program_count, "file",
                      json_text(arena, cause->reproducer.path), "correction", cause->correction,
                      "evidence", json_text(arena, cause->finding.story)));
    }
    json_append(
        out, json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "first_seed",
                       (json_int_t)campaign->first_seed, "programs", (json_int_t)campaign->judged,
                       "rejected", (json_int_t)campaign->rejected, "undecided",
                       (json_int_t)campaign->undecided, "shared", (json_int_t)campaign->shared,
                       "differing", (json_int_t)campaign->differing, "findings", causes));
}

static Plan plan_flags(Arena *arena, const Arguments *arguments, const char *file, const Side *side,
                       Diagnostics *diags) {
    PlanRequest request = {.added_flags = arguments->trailing, .text = ""};
    if (arguments->has_trailing) {
        vec_push(arena, &request.files, file);
        request.compiler = side_with_own_driver(arena, side);
    }
    Plan plan = plan_create(arena, &request, diags);
    if (!arguments->has_trailing)
        vec_push(arena, &plan.jobs, (CompileJob){file, .dialect = FLAGS_OF_CC1});
    return plan;
}

static Status search(Arena *arena, const FuzzOptions *options, const Arguments *arguments,
                     Side side, Campaign campaign) {
    Diagnostics diags = diag_new(arena);
    const char *file = arena_printf(arena, "program%s", campaign_extension(&campaign));
    Plan plan = plan_flags(arena, arguments, file, &side, &diags);
    Judge judge;
    if (!plan.jobs.count || !judge_prepare(&judge, &plan, plan.jobs.items, side, &diags) ||
        (options->control &&
         !judge_set_control(&judge, side_named(arena, options->control), &diags)))
        return command_report(&diags);
    campaign.judge = &judge;
    campaign.job = arguments->has_trailing ? plan.jobs.items : NULL;
    if (!campaign_prepare(arena, &campaign, &options->kinds, &diags))
        return command_report(&diags);
    campaign_run(arena, &campaign, &diags);
    Status status = command_report(&diags);
    Text summary = text_new(arena);
    (string_equal(options->format, "json") ? summarize_as_json : summarize)(&campaign, &summary);
    status = status_worst(status, campaign.undecided ? STATUS_UNDECIDED : STATUS_OK);
    status = status_worst(status, campaign.causes.count ? STATUS_FINDING : STATUS_OK);
    return status_worst(status, command_write("-", &summary));
}

/* Returns false after reporting bad usage. */
static bool set_limit(const FuzzOptions *given, Campaign *campaign) {
    const char *text = given->count ? given->count : given->seconds;
    unsigned limit = DEFAULT_SECONDS;
    if (text && (!string_to_unsigned(text, &limit) || !limit)) {
        command_usage_error(&fuzz_command, "%s takes a whole number from 1 to %u, not '%s'",
                            given->count ? "--count" : "--seconds", UINT_MAX, text);
        return false;
    }
    if (given->count)
        campaign->count = limit;
    else
        campaign->seconds = limit;
    return true;
}

static int run(Arena *arena, int argc, char **argv) {
    FuzzOptions given = {.seed = 1,
                         .format = "text",
                         .language = "objective-c",
                         .side.default_compiler = "clang-22"};
    Campaign campaign = {.announce = announce};
    const Option options[] = {
        {"--out", NULL, "DIR", "where to write the findings", .text = &campaign.folder},
        {"--seed", NULL, "N", "of the first program, 1 by default; the others count on from it",
         .number = &given.seed},
        {"--seconds", NULL, "N", "how long to go on; the default is 60", .text = &given.seconds},
        {"--count", NULL, "N", "how many programs to try", .text = &given.count},
        {"--language", NULL, "objective-c|objective-c++",
         "of the programs; the default is objective-c", .text = &given.language},
        WITH_OPTION(&given.side, "the compiler to test; the default is clang-22"),
        AS_OPTION(&given.side, "test our own lowering, in place of a compiler"),
        {"--against", NULL, "CLANG", "report only what this compiler does not also get wrong",
         .text = &given.control},
        {"--only", NULL, "unsound|crash|difference|our-crash|disagreement",
         "report only this kind; may be repeated", .list = &given.kinds},
        {"--keep-all", NULL, NULL, "also write every program", .flag = &campaign.keeps_all},
        {"--format", NULL, "text|json", "the default is text", .text = &given.format},
        JOBS_OPTION(&campaign.worker_count, "programs"),
    };
    Arguments arguments;
    if (!command_parse(arena, &fuzz_command, options, COUNT(options), argc, argv, &arguments))
        return arguments.status;
    if (arguments.operands.count)
        return command_usage_error(&fuzz_command, "unexpected '%s'", arguments.operands.items[0]);
    if (!campaign.folder || !*campaign.folder)
        return command_usage_error(&fuzz_command, "--out must name a folder for the findings");
    if (given.seconds && given.count)
        return command_usage_error(&fuzz_command, "give --seconds or --count, not both");
    Side side;
    if (!sources_choose_side(arena, &fuzz_command, &given.side, &side) ||
        !set_limit(&given, &campaign))
        return STATUS_ERROR;
    campaign.first_seed = given.seed;
    campaign.is_cxx = string_equal(given.language, "objective-c++");
    campaign.worker_count = reduce_limit_workers(campaign.worker_count);
    /* Naming the frames of its stack takes a crashed clang seconds. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
    return search(arena, &given, &arguments, side, campaign);
}

const Command fuzz_command = {
    .name = "fuzz",
    .summary = "Search random ARC programs for miscompiles, and reduce what is found.",
    .usage = "--out DIR [OPTIONS] [-- DRIVER-FLAGS...]",
    .examples = "  arcrepro fuzz --seconds 40 --out findings\n"
                "  arcrepro fuzz --seed 10001 --count 10000 --with clang-19 --out findings\n"
                "  arcrepro fuzz --language objective-c++ --out findings\n"
                "  arcrepro fuzz --with build/bin/clang --against clang-22 --out findings\n"
                "  arcrepro fuzz --out findings -- -target arm64-apple-ios17 -O2\n",
    .run = run,
    .time_limit = TRIAL_TIME_LIMIT,
};

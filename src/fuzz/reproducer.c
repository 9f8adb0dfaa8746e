#include "fuzz/reproducer.h"

#include "support/words.h"

#include <string.h>

enum { FORMAT_VERSION = 1, MOST_EVIDENCE_LINES = 30 };

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[FINDING_KIND_COUNT] = {
        [FINDING_UNSOUND] = "unsound",           [FINDING_CRASH] = "crash",
        [FINDING_DIFFERENCE] = "difference",     [FINDING_OUR_CRASH] = "our-crash",
        [FINDING_DISAGREEMENT] = "disagreement", [FINDING_TEST] = "test",
    };
    return names[kind];
}

const char *finding_headline(Arena *arena, const Judge *judge, FuzzFinding finding) {
    const char *side =
        arena_printf(arena, "%s%s", judge->side.compiler ? "" : "edition ", judge->side.name);
    switch (finding.kind) {
    case FINDING_UNSOUND:
        return arena_printf(arena, "%s's IR is unsound: %s", side, finding.symptom);
    case FINDING_CRASH: return arena_printf(arena, "%s %s", side, finding.symptom);
    case FINDING_DIFFERENCE:
        return arena_printf(arena, "arcrepro does not match %s: %s", side, finding.symptom);
    case FINDING_OUR_CRASH: return arena_printf(arena, "arcrepro %s", finding.symptom);
    case FINDING_DISAGREEMENT:
        return arena_printf(arena, "arcrepro's witnesses disagree about %s: %s", side,
                            finding.symptom);
    default:
        return arena_printf(arena, "%s succeeds on this file", words_join(arena, &judge->test));
    }
}

void reproducer_run_line(const CompileJob *job, Text *out) {
    bool is_cc1 = job->dialect == FLAGS_OF_CC1;
    text_printf(out, "// RUN: %s %s %s-emit-llvm -o - %%s\n", is_cc1 ? "%clang_cc1" : "%clang",
                words_join(out->arena, &job->flags), is_cc1 ? "" : "-S ");
}

/* The beginning and the end of a story matter most. */
void finding_write_evidence(FuzzFinding finding, const char *margin, Text *out) {
    StringVec lines = {0};
    const char *story = finding.story;
    for (size_t length; *story; story += length + (story[length] != '\0')) {
        length = strcspn(story, "\r\n");
        if (length)
            vec_push(out->arena, &lines, arena_strndup(out->arena, story, length));
    }
    for (size_t i = 0; i < lines.count; i++) {
        bool is_cut = lines.count > MOST_EVIDENCE_LINES && i == MOST_EVIDENCE_LINES / 2;
        text_printf(out, "%s%s\n", margin, is_cut ? "..." : lines.items[i]);
        if (is_cut)
            i = lines.count - (MOST_EVIDENCE_LINES / 2);
    }
}

/* Those of cc1's words that most findings need, and that name nothing on this machine. */
static StringVec essential_flags(Arena *arena, const StringVec *words) {
    static const char *const patterns[] = {"-triple *",
                                           "-O*",
                                           "-fobjc-*",
                                           "-fblocks",
                                           "-fexceptions",
                                           "-fcxx-exceptions",
                                           "-exception-model=*",
                                           "-disable-llvm-passes",
                                           "-std=*"};
    StringVec kept = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *const *rest = words->items + i, *value;
        strings_append(arena, &kept, rest,
                       words_match_any(patterns, COUNT(patterns), rest, words->count - i, &value));
    }
    return kept;
}

/* Our commands take their flags from a %clang_cc1 line, so driver flags become one if it will do.
 */
static CompileJob job_to_record(Arena *arena, const Judge *judge, const CompileJob *job,
                                FuzzFinding finding, const char *source) {
    Diagnostics unwanted = diag_new(arena);
    StringVec words = {0};
    if (job->dialect == FLAGS_OF_CC1 || finding.kind == FINDING_TEST ||
        !plan_cc1_words(arena, judge->plan, &judge->job, &unwanted, &words))
        return *job;
    CompileJob plain = {job->path, .dialect = FLAGS_OF_CC1,
                        .flags = essential_flags(arena, &words)};
    Judge plain_judge;
    if (!judge_prepare(&plain_judge, judge->plan, &plain, judge->side, &unwanted) ||
        (judge->control && !judge_set_control(&plain_judge, *judge->control, &unwanted)))
        return *job;
    Verdict verdict = judge_in_worker(arena, &plain_judge, source, 1U << finding.kind);
    return verdict_find(&verdict, finding) ? plain : *job;
}

static const char *heading(Arena *arena, FindingKind kind, const char *origin) {
    return arena_printf(arena, "// arcrepro finding %d, %s, from %s\n", FORMAT_VERSION,
                        finding_kind_name(kind), origin);
}

bool reproducer_is_from(const Text *contents, const char *origin) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (string_starts_with(contents->data, heading(contents->arena, kind, origin)))
            return true;
    return false;
}

CompileJob reproducer_job(Arena *arena, const Reduction *reduction, const CompileJob *job) {
    FuzzFinding finding = reduction->finding;
    CompileJob recorded = job_to_record(arena, reduction->judge, job, finding, reduction->source);
    if (finding_needs_passes(finding))
        recorded.flags = judge_flags_with_passes(arena, &recorded.flags);
    return recorded;
}

void reproducer_write(const Reduction *reduction, const CompileJob *job, const char *origin,
                      Text *out) {
    CompileJob recorded = reproducer_job(out->arena, reduction, job);
    reproducer_write_as(reduction, &recorded, origin, out);
}

void reproducer_write_as(const Reduction *reduction, const CompileJob *recorded, const char *origin,
                         Text *out) {
    FuzzFinding finding = reduction->finding;
    text_append(out, heading(out->arena, finding.kind, origin));
    reproducer_run_line(recorded, out);
    text_printf(out, "%s// %s.", reduction->source,
                finding_headline(out->arena, reduction->judge, finding));
    if (reduction->correction)
        text_printf(out, " A known fault: %s.", reduction->correction);
    text_append_char(out, '\n');
    finding_write_evidence(finding, "//   ", out);
}

const char *reproducer_try_side(Arena *arena, const Reduction *reduction, const CompileJob *job,
                                const char *name, Diagnostics *diags) {
    Diagnostics unwanted = diag_new(arena);
    Judge judge;
    const char *obstacle = "cannot be run";
    if (judge_prepare(&judge, reduction->judge->plan, job, side_named(arena, name), &unwanted)) {
        judge.compares = reduction->finding.kind == FINDING_DIFFERENCE;
        Verdict verdict = judge_in_worker(arena, &judge, reduction->source, ALL_FINDINGS);
        if (verdict_find(&verdict, reduction->finding))
            return "has it";
        if (verdict.findings.count)
            return finding_headline(arena, &judge, verdict.findings.items[0]);
        if (verdict.is_rejected)
            return "rejects the program";
        if (verdict.decided >> reduction->finding.kind & 1)
            return "does not have it";
        obstacle = "cannot be judged";
    }
    diag_report(diags, DIAG_REFUSAL, NO_LOC, "cannot tell whether '%s' has the finding: it %s",
                name, obstacle);
    return obstacle;
}

#include "judge/known.h"

#include "options/edition.h"

static const Judge *as_edition(Arena *arena, const Judge *judge, const Edition *edition) {
    Judge *ours = arena_copy(arena, judge, sizeof *judge);
    ours->side = side_of_edition(edition);
    ours->control = NULL;
    return ours;
}

static Verdict verdict_as(Arena *arena, const Judge *judge, const Edition *edition,
                          const char *source) {
    return judge_in_worker(arena, as_edition(arena, judge, edition), source, ALL_FINDINGS);
}

/* Edition 22 refuses a program for which clang 22 emits invalid IR. */
bool known_is_shared(Arena *arena, const Judge *judge, FuzzFinding finding, const char *source) {
    Verdict verdict = verdict_as(arena, judge, edition_without_correction(), source);
    return finding.kind == FINDING_UNSOUND ? verdict_find(&verdict, finding) != NULL
                                           : judge->compares && verdict.findings.count;
}

static void drop_differences(Verdict *verdict) {
    while (vec_last(&verdict->findings).kind == FINDING_DIFFERENCE)
        verdict->findings.count--;
}

void known_mark_new_faults(Arena *arena, const Judge *judge, const char *source, Verdict *verdict) {
    bool has_fault = false, explains_differences = false;
    for (size_t i = 0; i < verdict->findings.count; i++)
        has_fault |= verdict->findings.items[i].kind == FINDING_UNSOUND;
    if (!has_fault)
        return;
    Verdict before = judge_source(arena, as_edition(arena, judge, edition_without_correction()),
                                  source, 1U << FINDING_UNSOUND);
    Verdict after = judge_source(arena, as_edition(arena, judge, edition_find("spec")), source,
                                 1U << FINDING_UNSOUND);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        FuzzFinding *finding = &verdict->findings.items[i];
        if (finding->kind != FINDING_UNSOUND)
            continue;
        bool is_absent = before.decided & 1U << FINDING_UNSOUND && !verdict_find(&before, *finding);
        finding->is_new = is_absent || verdict_find(&after, *finding);
        explains_differences |= is_absent;
    }
    if (explains_differences)
        drop_differences(verdict);
}

/* A program that a correction has mended may still meet a fault of the optimiser's. */
static bool is_cured(const Verdict *verdict, FuzzFinding finding) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (finding_needs_passes(finding) || !finding_needs_passes(verdict->findings.items[i]))
            return false;
    return !verdict->is_rejected;
}

const char *known_correction(Arena *arena, const Judge *judge, FuzzFinding finding,
                             const char *source) {
    bool is_compilers = finding.kind == FINDING_UNSOUND || finding.kind == FINDING_CRASH;
    if (!is_compilers || !known_is_shared(arena, judge, finding, source))
        return NULL;
    const Edition *edition, *partial = NULL;
    for (size_t i = 0; (edition = edition_with_correction(i)); i++) {
        Verdict verdict = verdict_as(arena, judge, edition, source);
        if (is_cured(&verdict, finding))
            return edition->name;
        if (!partial && verdict.decided & 1U << FINDING_UNSOUND && !verdict_find(&verdict, finding))
            partial = edition;
    }
    /* Even the smallest program with one fault may have another. */
    if (!partial || finding.kind != FINDING_UNSOUND)
        return NULL;
    Verdict corrected = verdict_as(arena, judge, edition_find("spec"), source);
    return is_cured(&corrected, finding) ? partial->name : NULL;
}

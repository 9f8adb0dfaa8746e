#include "judge/known.h"

#include "options/edition.h"

static const Judge *as_edition(Arena *arena, const Judge *judge, const Edition *edition) {
    Judge *ours = arena_copy(arena, judge, sizeof *judge);
    ours->side = side_of_edition(edition);
    return ours;
}

/* Edition 22 refuses a program for which clang 22 emits invalid IR. */
static bool is_shared(Arena *arena, const Judge *judge, FuzzFinding finding, const char *source) {
    Verdict verdict =
        judge_in_worker(arena, as_edition(arena, judge, edition_default()), source, ALL_FINDINGS);
    return finding.kind == FINDING_UNSOUND ? verdict_find(&verdict, finding) != NULL
                                           : judge->compares && verdict.findings.count;
}

void known_mark_new_faults(Arena *arena, const Judge *judge, const char *source, Verdict *verdict) {
    const Judge *uncorrected = as_edition(arena, judge, edition_default());
    const Judge *corrected = as_edition(arena, judge, edition_find("spec"));
    for (size_t i = 0; i < verdict->findings.count; i++) {
        FuzzFinding *finding = &verdict->findings.items[i];
        if (finding->kind != FINDING_UNSOUND)
            continue;
        Verdict before = judge_source(arena, uncorrected, source, 1U << FINDING_UNSOUND);
        Verdict after = judge_source(arena, corrected, source, 1U << FINDING_UNSOUND);
        bool is_absent = before.decided & 1U << FINDING_UNSOUND && !verdict_find(&before, *finding);
        finding->is_new = is_absent || verdict_find(&after, *finding);
    }
}

const char *known_correction(Arena *arena, const Judge *judge, FuzzFinding finding,
                             const char *source) {
    bool is_compilers = finding.kind == FINDING_UNSOUND || finding.kind == FINDING_CRASH;
    if (!is_compilers || !is_shared(arena, judge, finding, source))
        return NULL;
    const Edition *edition;
    for (size_t i = 0; (edition = edition_with_correction(i)); i++) {
        Verdict verdict =
            judge_in_worker(arena, as_edition(arena, judge, edition), source, ALL_FINDINGS);
        if (!verdict.is_rejected && !verdict.findings.count)
            return edition->name;
    }
    return NULL;
}

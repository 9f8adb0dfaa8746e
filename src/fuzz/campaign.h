/* Judges the programs of consecutive seeds. A finding that no known cause explains is reduced, and
 * becomes a cause. The same seeds give the same causes, however many workers there are. */
#ifndef FUZZ_CAMPAIGN_H
#define FUZZ_CAMPAIGN_H

#include "fuzz/constructs.h"
#include "judge/findings.h"
#include "support/archive.h"

typedef struct {
    Verdict verdict; /* on a reduced program, which may have several symptoms */
    Constructs constructs;
} Form;

typedef struct {
    FuzzFinding finding;
    const char *correction; /* edition spec's for it, or NULL */
    VEC(Form) forms;        /* in which it has been seen; the first is its reproducer's */
    uint64_t seed, last_seed;
    size_t program_count; /* that it seems to explain */
    ArchivedFile reproducer;
} Cause;

typedef struct Campaign Campaign;
struct Campaign {
    const Judge *judge;
    const CompileJob *job; /* with the flags of every program; NULL lets each seed choose */
    const char *folder;
    bool keeps_all, is_cxx;
    unsigned kinds; /* a bit for each FindingKind to report */
    uint64_t first_seed;
    size_t count;   /* or 0 for as many as fit in */
    double seconds; /* or 0; a reduction that is under way then is finished */
    unsigned worker_count;
    void (*announce)(const Campaign *campaign, const Cause *cause); /* or NULL */

    size_t judged, rejected;
    size_t shared; /* programs that the control gets wrong too */
    /* Under a control, those that only differ from ours. The first is reduced if nothing else is
     * found. */
    size_t differing;
    uint64_t first_differing_seed;
    size_t
        undecided; /* valid programs without a finding, in which a kind could not be looked for */
    uint64_t first_undecided_seed;
    VEC(Cause) causes; /* by kind, in the end */
};

static inline const char *campaign_extension(const Campaign *campaign) {
    return campaign->is_cxx ? ".mm" : ".m";
}

/* Sets `kinds` from their names, of which none means all, and makes the folder. Returns false after
 * reporting why the campaign could find nothing. */
bool campaign_prepare(Arena *arena, Campaign *campaign, const StringVec *kinds, Diagnostics *diags);

/* Returns false after reporting a failure. */
bool campaign_run(Arena *arena, Campaign *campaign, Diagnostics *diags);

#endif

/* One function beside its reference, as the files of this folder share it. What each version does
 * is written down as facts, all in the reference's terms: its provenances and its intervals. Each
 * check then looks for a fact of one version that the other lacks. */
#ifndef VERIFY_REFERENCE_COMPARISON_H
#define VERIFY_REFERENCE_COMPARISON_H

#include "verify/reference/alignment.h"
#include "verify/reference/provenance.h"
#include "verify/reference/reference.h"

typedef enum {
    FACT_EXPOSED,         /* nothing holds it at a kill point, and it is used later */
    FACT_MAYBE_EXPOSED,   /* the same, but only in a joined state */
    FACT_DISPENSABLE,     /* it is exposed only in that an optimiser may take its retain away */
    FACT_RETAINED_LATE,   /* it is exposed, and retained afterwards */
    FACT_OWED,            /* the same, though it has been given to an owner already */
    FACT_HELD,            /* the function holds it at a kill point */
    FACT_HELD_AT_ANCHOR,  /* at the interval's own call, and uses it later */
    FACT_HELD_SUMMARIZED, /* at an anchor, it holds an object that is anonymous somewhere */
    FACT_USED,
    FACT_PINNED, /* it holds it at an anchor, for a precise release */
    FACT_UNHELD, /* it has let go by then */
    /* Its last precise release is on that side of what `number` stands for in observers.c. */
    FACT_RELEASED_BEFORE,
    FACT_RELEASED_AFTER,
    FACT_NET,        /* `number` retains are left after this last hand-over */
    FACT_NET_JOINED, /* some of its counts are only those of joined states */
    FACT_HANDED,     /* as its last hand-over: `number` is whether a pool keeps it */
    FACT_READ,       /* an object comes from a place, a weak reference or a block's copy */
    /* It is in the pool that was pushed in interval `number`. */
    FACT_CALL_POOL,
    FACT_AUTORELEASE_POOL,
    FACT_EFFECT, /* `number` is an EffectKind */
} FactKind;

typedef struct {
    Role role;
    FactKind kind;
    const void *about; /* a provenance of the reference, a place, one of the next three, or NULL */
    int64_t number;
} Fact;

typedef struct {
    Arena *arena;
    ReferenceKind kind;
    bool counts_freely, ignores_stores;
    bool is_optimized; /* the subject may be */
    bool has_cxx;
    bool is_cut_short; /* the subject's paths end at an empty array, and the reference's do not */
    Explored *subject; /* gets the findings and doubts */
    const Explored *reference;
    Alignment alignment;
    Lives lives[2]; /* for each Role */
    Map facts, places;
    /* These stand for some object, for one that the subject does not have, and for one whose
     * provenance is not known. */
    char some, unmatched, unknown;
} Comparison;

extern const Intervals anywhere;
extern const char unexcused_stale_store[];

/* comparison.c */

void fact_add(Comparison *comparison, Fact fact, const Intervals *place);
/* Adds it for an object of that version, which has NULL for an unknown provenance. */
void fact_add_for(Comparison *comparison, Fact fact, const Provenance *provenance,
                  const Intervals *place);
bool fact_holds(const Comparison *comparison, Fact fact, const Intervals *place);
/* Whether it holds of any counterpart of one of the subject's objects. */
bool fact_holds_for(const Comparison *comparison, Fact fact, const Provenance *provenance,
                    const Intervals *place);
/* Of a counterpart of one of the subject's objects. */
bool reference_has(const Comparison *comparison, FactKind kind, const Provenance *provenance,
                   const Intervals *place);
Intervals comparison_place(const Comparison *comparison, Role role, LLVMValueRef where);
/* Whether the kill point is the call of an anchor. */
bool comparison_is_at_anchor(const Comparison *comparison, Role role, const KillPoint *kill_point);
void comparison_report(Comparison *comparison, Finding finding);
void comparison_doubt(Comparison *comparison, const char *reason);

/* summaries.c */

void summaries_note(Comparison *comparison);
/* The subject has a hazard on that object, which may be NULL. */
void summaries_check_hazard(Comparison *comparison, const Provenance *provenance);
/* At that anchor, the subject has let go of an object that `is_summarized`. */
void summaries_check_unheld(Comparison *comparison, const Intervals *place);

/* Each of these is a file. */

void compare_hazards(Comparison *comparison);
void compare_precise_lifetimes(Comparison *comparison);
void compare_precise_releases(Comparison *comparison);
void compare_balance(Comparison *comparison);
void compare_storage_ends(Comparison *comparison,
                          bool may_begin); /* in balance.c, and after compare_balance */
void compare_effects(Comparison *comparison);

#endif

/* What each record of a life (model/life.h) is the life of, and what comes after it.
 *
 * An object is known by its *provenance*: the parameter, call or read of memory that gives it. That
 * is what two versions of a function have in common, where their values and variables differ. */
#ifndef VERIFY_REFERENCE_PROVENANCE_H
#define VERIFY_REFERENCE_PROVENANCE_H

#include "support/map.h"
#include "verify/model/life.h"

typedef struct Provenances Provenances;

typedef struct Provenance {
    const Life *origin; /* one of its records */
    const char *name;   /* the same in both versions, as "call of make" or "read of @shared" */
    const Provenances *bases; /* of the objects that it is read from, or NULL */
    VEC(struct Provenance *) counterparts;
    bool has_namesake;            /* among those */
    int credit;                   /* the retains that it comes with, which no declaration tells */
    bool is_counted;              /* the function retains or releases it */
    bool is_data;                 /* it is used as no object could be */
    bool was_shared, was_guessed; /* as for a Life */
    bool is_summarized;           /* it or a counterpart is anonymous somewhere */
    bool is_pinned;               /* in the reference, at some anchor */
    bool is_in_question;          /* and the subject may not hold it at one */
} Provenance;

enum { MAX_PROVENANCES = 32 };

/* None if it may be any. */
struct Provenances {
    unsigned count;
    Provenance *items[];
};

/* A bit for each count that is left at an end, from -MAX_NET to MAX_NET. */
typedef uint16_t Nets;
enum { MAX_NET = 7 };

typedef struct {
    const Provenances *provenances;
    const Life *next_use;   /* on some path, one that needs it alive */
    bool has_dependent_use; /* one that an optimiser must respect */
    bool is_retained;       /* on some path */
    bool is_pinned;         /* it is held from here to a precise release */
    /* Of the paths on which it is not handed to anyone again. */
    bool ends_pooled, ends_unpooled;
    Nets nets, approximate_nets, unwound_nets;
} Fate;

typedef struct {
    const LifeGraph *graph;
    Fate *fates; /* for each record */
    VEC(Provenance *) provenances;
} Lives;

/* Parameters go by position if the two versions have the same type, and otherwise by name. */
Lives lives_trace(Arena *arena, const LifeGraph *graph, bool has_positions);
/* Fills in the rest of the fates, once the credits are known. */
void lives_look_ahead(Lives *lives);

bool provenances_contain(const Provenances *set, const Provenance *provenance);
/* In either version. It may be NULL. */
bool provenance_was_shared(const Provenance *provenance);
const char *place_name(Arena *arena, const Origin *place);
Nets net_bit(int count);
/* Whether the function holds the object in that span, or at that end. */
bool life_is_held(const Life *life, const Provenance *provenance);
/* Whether the record hands the object to a callee, to the caller or to memory. */
bool life_hands_over(const Life *life);

/* A set that may be any has one member, NULL. */
static inline unsigned provenance_count(const Provenances *set) {
    return set->count ? set->count : 1;
}

static inline Provenance *provenance_at(const Provenances *set, unsigned index) {
    return set->count ? set->items[index] : NULL;
}

/* Goes through the spans of the lives, once for each object that a span may be the life of, and
 * through the kill points of each, the latest first. Start from {lives}. */
typedef struct {
    const Lives *lives;
    const Life *span;
    const Fate *fate;
    const Provenance *provenance; /* NULL if it may be any */
    const KillPoint *kill_point;
    size_t next_record;
    unsigned next_provenance;
} SpanWalk;

bool walk_next_span(SpanWalk *walk);
bool walk_next_kill_point(SpanWalk *walk);
/* The same, for only the calls among them. */
bool walk_next_call(SpanWalk *walk);

#endif

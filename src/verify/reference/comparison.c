#include "verify/reference/comparison.h"

#include "support/text.h"

enum { IN_SOME_INTERVAL = -1, IN_UNKNOWN_INTERVAL = -2 };

const Intervals anywhere = {.is_any = true};

static bool has_key(const Comparison *comparison, Fact fact, int64_t interval) {
    const int64_t key[] = {2 * fact.kind + fact.role, (intptr_t)fact.about, fact.number, interval};
    return map_get_bytes(&comparison->facts, key, sizeof key);
}

static void add_key(Comparison *comparison, Fact fact, int64_t interval) {
    const int64_t key[] = {2 * fact.kind + fact.role, (intptr_t)fact.about, fact.number, interval};
    map_put_bytes(comparison->arena, &comparison->facts, key, sizeof key, comparison);
}

void fact_add(Comparison *comparison, Fact fact, const Intervals *place) {
    add_key(comparison, fact, IN_SOME_INTERVAL);
    if (place->is_any)
        add_key(comparison, fact, IN_UNKNOWN_INTERVAL);
    for (unsigned i = 0; i < place->count; i++)
        add_key(comparison, fact, place->items[i]);
}

bool fact_holds(const Comparison *comparison, Fact fact, const Intervals *place) {
    bool holds = has_key(comparison, fact, place->is_any ? IN_SOME_INTERVAL : IN_UNKNOWN_INTERVAL);
    for (unsigned i = 0; !holds && i < place->count; i++)
        holds = has_key(comparison, fact, place->items[i]);
    return holds;
}

static Fact about(Fact fact, const void *subject) {
    fact.about = subject;
    return fact;
}

void fact_add_for(Comparison *comparison, Fact fact, const Provenance *provenance,
                  const Intervals *place) {
    fact_add(comparison, about(fact, &comparison->some), place);
    if (!provenance || !provenance->counterparts.count)
        fact_add(comparison,
                 about(fact, provenance ? &comparison->unmatched : &comparison->unknown), place);
    if (provenance && fact.role == REFERENCE)
        fact_add(comparison, about(fact, provenance), place);
    for (size_t i = 0; provenance && fact.role == SUBJECT && i < provenance->counterparts.count;
         i++)
        fact_add(comparison, about(fact, provenance->counterparts.items[i]), place);
}

bool fact_holds_for(const Comparison *comparison, Fact fact, const Provenance *provenance,
                    const Intervals *place) {
    bool holds = fact_holds(
        comparison, about(fact, provenance ? &comparison->unknown : &comparison->some), place);
    if (provenance && !provenance->counterparts.count)
        return holds || fact_holds(comparison, about(fact, &comparison->unmatched), place);
    for (size_t i = 0; !holds && provenance && i < provenance->counterparts.count; i++)
        holds = fact_holds(comparison, about(fact, provenance->counterparts.items[i]), place);
    return holds;
}

bool reference_has(const Comparison *comparison, FactKind kind, const Provenance *provenance,
                   const Intervals *place) {
    return fact_holds_for(comparison, (Fact){REFERENCE, .kind = kind}, provenance, place);
}

Intervals comparison_place(const Comparison *comparison, Role role, LLVMValueRef where) {
    return alignment_place(&comparison->alignment, role, where);
}

bool comparison_is_at_anchor(const Comparison *comparison, Role role, const KillPoint *kill_point) {
    return kill_point->kind == EVENT_CALL_MAY_FREE &&
           alignment_is_anchor(&comparison->alignment, role, kill_point->where);
}

void comparison_doubt(Comparison *comparison, const char *reason) {
    if (!comparison->subject->doubt)
        comparison->subject->doubt = reason;
}

void comparison_report(Comparison *comparison, Finding finding) {
    if (!comparison->reference->is_incomplete)
        vec_push(comparison->arena, &comparison->subject->findings, finding);
}

typedef VEC(Provenance *) ProvenanceVec;

static ProvenanceVec *provenances_in(Comparison *comparison, Map *lists, const char *name,
                                     int64_t interval) {
    const char *key = arena_printf(comparison->arena, "%lld %s", (long long)interval, name);
    if (!map_get(lists, key))
        map_put(comparison->arena, lists, key, ARENA_NEW(comparison->arena, ProvenanceVec));
    return map_get(lists, key);
}

/* The bases come earlier, and so are paired already unless a loop leads back to them. */
static bool may_share_base(const Provenance *own, const Provenance *other) {
    if (!own->bases || !other->bases || !own->bases->count || !other->bases->count)
        return true;
    for (unsigned i = 0; i < own->bases->count; i++) {
        const Provenance *base = own->bases->items[i];
        for (size_t j = 0; j < base->counterparts.count; j++)
            if (provenances_contain(other->bases, base->counterparts.items[j]))
                return true;
        if (!base->counterparts.count)
            return true;
    }
    return false;
}

static void pair_with(Comparison *comparison, Provenance *own, const ProvenanceVec *others) {
    for (size_t i = 0; i < others->count && i < MAX_PROVENANCES; i++) {
        Provenance *other = others->items[i];
        if ((other->counterparts.count && vec_last(&other->counterparts) == own) ||
            (own->has_namesake && other->has_namesake) || !may_share_base(own, other))
            continue;
        vec_push(comparison->arena, &other->counterparts, own);
        vec_push(comparison->arena, &own->counterparts, other);
        own->credit = other->credit > own->credit ? other->credit : own->credit;
    }
}

/* A read at an unknown offset may be any read from there. */
static const char *any_offset_name(Comparison *comparison, const Provenance *provenance,
                                   const char *mark) {
    Origin place = *provenance->origin->origin.from;
    place.has_offset = false;
    return arena_printf(comparison->arena, "%s%s", mark, place_name(comparison->arena, &place));
}

static void list_under(Comparison *comparison, Map *lists, Provenance *provenance,
                       const char *name) {
    Intervals place = alignment_place(&comparison->alignment, REFERENCE, provenance->origin->where);
    for (unsigned i = 0; i <= place.count + place.is_any; i++) {
        ProvenanceVec *list = provenances_in(comparison, lists, name,
                                             i < place.count    ? (int64_t)place.items[i]
                                             : i == place.count ? IN_SOME_INTERVAL
                                                                : IN_UNKNOWN_INTERVAL);
        vec_push(comparison->arena, list, provenance);
    }
}

static void pair_by_name(Comparison *comparison, Map *lists, Provenance *provenance,
                         const char *name) {
    Intervals place = alignment_place(&comparison->alignment, SUBJECT, provenance->origin->where);
    const ProvenanceVec *vague = provenances_in(
        comparison, lists, name, place.is_any ? IN_SOME_INTERVAL : IN_UNKNOWN_INTERVAL);
    if (vague->count > MAX_PROVENANCES)
        return;
    pair_with(comparison, provenance, vague);
    for (unsigned i = 0; i < place.count; i++)
        pair_with(comparison, provenance, provenances_in(comparison, lists, name, place.items[i]));
}

/* Two provenances correspond if they have one name and one base, and lie in one interval. One that
 * finds no such namesake makes do with a read at another offset, if either offset is unknown. */
static void pair_provenances(Comparison *comparison) {
    static const char every_offset[] = "every ";
    Map lists = {0};
    const Lives *reference = &comparison->lives[REFERENCE], *subject = &comparison->lives[SUBJECT];
    for (size_t i = 0; i < reference->provenances.count; i++) {
        Provenance *provenance = reference->provenances.items[i];
        list_under(comparison, &lists, provenance, provenance->name);
        if (provenance->origin->origin.from->is_read)
            list_under(comparison, &lists, provenance,
                       any_offset_name(comparison, provenance, every_offset));
    }
    for (size_t i = 0; i < subject->provenances.count; i++)
        pair_by_name(comparison, &lists, subject->provenances.items[i],
                     subject->provenances.items[i]->name);
    for (Role role = SUBJECT; role <= REFERENCE; role++)
        for (size_t i = 0; i < comparison->lives[role].provenances.count; i++) {
            Provenance *provenance = comparison->lives[role].provenances.items[i];
            provenance->has_namesake = provenance->counterparts.count > 0;
        }
    for (size_t i = 0; i < subject->provenances.count; i++) {
        Provenance *provenance = subject->provenances.items[i];
        const Origin *from = provenance->origin->origin.from;
        if (from->is_read)
            pair_by_name(
                comparison, &lists, provenance,
                any_offset_name(comparison, provenance, from->has_offset ? "" : every_offset));
    }
}

/* An object that the reference releases more often than it retains must have come retained. */
static void infer_credits(const Lives *reference) {
    for (size_t i = 0; i < reference->graph->records.count; i++) {
        const Life *life = reference->graph->records.items[i];
        const Provenances *set = reference->fates[i].provenances;
        for (unsigned j = 0; life->kind == LIFE_END && j < set->count; j++)
            if (set->items[j]->credit < -life->count)
                set->items[j]->credit = -life->count;
    }
}

/* What the reference already gets wrong is not the subject's doing. */
static void drop_inherited_findings(Explored *subject, const Explored *reference) {
    bool is_inherited[FAULT_KIND_COUNT] = {0};
    for (size_t i = 0; i < reference->findings.count; i++)
        is_inherited[reference->findings.items[i].kind] |=
            !reference->findings.items[i].only_guides;
    size_t kept = 0;
    for (size_t i = 0; i < subject->findings.count; i++)
        if (!subject->findings.items[i].only_guides &&
            !is_inherited[subject->findings.items[i].kind])
            subject->findings.items[kept++] = subject->findings.items[i];
    subject->findings.count = kept;
}

void judge_by_reference(Arena *arena, ReferenceKind kind, const Exploration *how,
                        ExploredFunction *subject, const ExploredFunction *reference) {
    bool counts_freely = how->counts_freely;
    bool has_positions = LLVMCountParams(subject->function) == LLVMCountParams(reference->function);
    Comparison comparison = {
        arena,
        kind,
        counts_freely,
        how->ignores_stores,
        !find_attribute(subject->function, LLVMAttributeFunctionIndex, "optnone"),
        how->facts.has_cxx,
        how->program->has_lengths && !how->length,
        &subject->explored,
        &reference->explored,
        alignment_find(arena, subject->function, reference->function),
        .lives = {lives_trace(arena, subject->explored.lives, has_positions),
                  lives_trace(arena, reference->explored.lives, has_positions)}};
    if (counts_freely) {
        drop_inherited_findings(&subject->explored, &reference->explored);
        infer_credits(&comparison.lives[REFERENCE]);
    }
    if (reference->explored.is_incomplete)
        comparison_doubt(&comparison,
                         "its reference has too many different paths to follow each one");
    pair_provenances(&comparison);
    lives_look_ahead(&comparison.lives[SUBJECT]);
    lives_look_ahead(&comparison.lives[REFERENCE]);
    if (how->ignores_stores) {
        compare_balance(&comparison);
        compare_storage_ends(&comparison, how->facts.lifetimes.begins);
        return;
    }
    if (subject->explored.is_summarized)
        summaries_note(&comparison);
    compare_effects(&comparison);
    if (kind == REFERENCE_INPUT)
        compare_precise_releases(&comparison);
    /* A fault of the count would show again as a hazard. */
    if (counts_freely)
        compare_balance(&comparison);
    if (!subject->explored.findings.count)
        compare_hazards(&comparison);
    if (!subject->explored.findings.count)
        compare_precise_lifetimes(&comparison);
}

/* Whether each object is left with the count that the reference leaves it with. No convention is
 * needed for that: a consumed parameter ends at -1 in both versions, and a retained result at +1.
 *
 * The count may depend on the path, as when an object is returned on one and released on another.
 * So it is compared at the object's last hand-over: the last call, return or store that it is given
 * to. */
#include "verify/reference/comparison.h"

#include "ir/instruction.h"

static bool ends_a_stretch(const Life *life) {
    return life->kind == LIFE_ORIGIN || life->kind == LIFE_ALIAS || life_hands_over(life);
}

/* A caller has no claim on the pool for a result. */
static bool may_rely_on_pool(const Life *life) {
    return life_hands_over(life) && life->use != USE_STORE && !LLVMIsAReturnInst(life->where);
}

static void note_reference(Comparison *comparison, const Life *life, const Fate *fate,
                           const Provenance *provenance) {
    Intervals place = comparison_place(comparison, REFERENCE, life->where);
    Nets nets = fate->nets | fate->approximate_nets | fate->unwound_nets;
    /* Containers compare their iterators, and such a pair would stand for any object. */
    if (comparison->ignores_stores && !provenance && life->kind == LIFE_ALIAS && nets == net_bit(0))
        return;
    for (int net = -MAX_NET; net <= MAX_NET; net++)
        if (nets & net_bit(net))
            fact_add_for(comparison, (Fact){REFERENCE, FACT_NET, .number = net}, provenance,
                         &place);
    if (fate->approximate_nets)
        fact_add_for(comparison, (Fact){REFERENCE, .kind = FACT_NET_JOINED}, provenance, &place);
    if (nets && (life->is_pooled || fate->ends_pooled))
        fact_add_for(comparison, (Fact){REFERENCE, FACT_HANDED, .number = true}, provenance,
                     &place);
    if (nets && !life->is_pooled && (fate->ends_unpooled || !may_rely_on_pool(life)))
        fact_add_for(comparison, (Fact){REFERENCE, FACT_HANDED, .number = false}, provenance,
                     &place);
}

static Nets nets_in_reference(const Comparison *comparison, const Provenance *provenance,
                              const Intervals *place) {
    Nets nets = 0;
    for (int net = -MAX_NET; net <= MAX_NET; net++)
        if (fact_holds_for(comparison, (Fact){REFERENCE, FACT_NET, .number = net}, provenance,
                           place))
            nets |= net_bit(net);
    return nets;
}

/* One that follows the record, for the story. */
static const Life *find_end(const Lives *lives, const Life *from, int net) {
    Arena *arena = arena_create();
    bool *follows = ARENA_ARRAY(arena, bool, lives->graph->records.count);
    const Life *found = from;
    follows[from->index] = true;
    for (size_t i = from->index + 1; i < lives->graph->records.count && found == from; i++) {
        const Life *life = lives->graph->records.items[i];
        follows[i] =
            !life_hands_over(life) && ((life->previous && follows[life->previous->index]) ||
                                       (life->other && follows[life->other->index]));
        if (follows[i] && life->kind == LIFE_END && net_bit(life->count) == net_bit(net))
            found = life;
    }
    arena_destroy(arena);
    return found;
}

static void report_net(Comparison *comparison, const Life *end, bool is_surplus,
                       bool is_approximate) {
    comparison_report(comparison,
                      (Finding){is_surplus ? FAULT_LEAK : FAULT_OVER_RELEASE,
                                is_surplus
                                    ? "an object is left with more retains than in the reference"
                                    : "an object is left with fewer retains than in the reference",
                                LLVMIsAInstruction(end->where)
                                    ? end->where
                                    : first_instruction(LLVMGetParamParent(end->where)),
                                end->history, end->kind == LIFE_END ? end->path : NULL,
                                is_surplus ? 1 : -1, .is_approximate = is_approximate});
}

static bool is_unwinding(const Life *end) {
    for (const Decision *decision = end->kind == LIFE_END ? end->path : NULL; decision;
         decision = decision->previous)
        if (decision->is_unwind)
            return true;
    return false;
}

/* Where the reference is not balanced itself, some convention is unknown. It shows only on the
 * paths that use it, so a count that differs may come of mistaking one object or one path for
 * another. */
static bool is_conclusive(const Comparison *comparison, const Provenance *provenance,
                          const Life *end, Nets overall) {
    if (provenance_was_shared(provenance) || comparison->subject->has_unbound_call ||
        comparison->reference->has_unbound_call ||
        (!comparison->alignment.is_exact && overall & ~net_bit(0)))
        return false;
    /* A join may forget what a conditional cleanup releases, which only a front end's code has. */
    if (comparison->kind != REFERENCE_INPUT && end->count < 0 &&
        reference_has(comparison, FACT_NET_JOINED, provenance, &anywhere))
        return false;
    if (!provenance || !provenance->counterparts.count)
        return !(nets_in_reference(comparison, NULL, &anywhere) & net_bit(end->count));
    bool was_guessed = provenance->was_guessed || provenance->counterparts.items[0]->was_guessed;
    if (was_guessed && nets_in_reference(comparison, NULL, &anywhere) != net_bit(0))
        return false;
    return overall == net_bit(0) ||
           (overall && provenance->counterparts.count == 1 && !is_unwinding(end));
}

static void check_nets(Comparison *comparison, const Life *life, const Fate *fate,
                       const Provenance *provenance, const Intervals *place) {
    enum { ENOUGH_FINDINGS = 64 };
    bool is_known = provenance && provenance->counterparts.count;
    Nets overall = nets_in_reference(comparison, provenance, &anywhere);
    Nets here = is_known && comparison->alignment.is_exact && overall & (overall - 1)
                    ? nets_in_reference(comparison, provenance, place)
                    : 0;
    Nets expected = here ? here : overall;
    /* An optimiser may read memory that a path does not need. */
    if (!is_known || !overall ||
        (life->kind == LIFE_ORIGIN && life->origin.from->is_read && provenance->is_counted))
        expected |= net_bit(0);
    Nets surpluses = overall < net_bit(1) ? (Nets) ~(net_bit(1) - 1) : 0;
    Nets exact = fate->nets | (fate->unwound_nets & surpluses);
    for (int net = -MAX_NET; net <= MAX_NET; net++) {
        if (!((exact | fate->approximate_nets) & ~expected & net_bit(net)) ||
            comparison->subject->findings.count > ENOUGH_FINDINGS)
            continue;
        const Life *end = find_end(&comparison->lives[SUBJECT], life, net);
        /* Where stores do not count, one that is forwarded to a load moves a release to another
         * object. That cannot explain one which is read and then merely dropped. */
        bool may_be_forwarded = comparison->ignores_stores &&
                                (life->kind != LIFE_ORIGIN || !(expected & (net_bit(net) - 1)));
        if (!may_be_forwarded && is_conclusive(comparison, provenance, end, overall))
            report_net(comparison, end, expected & (net_bit(net) - 1), !(exact & net_bit(net)));
        else
            comparison_doubt(comparison, "an object's count may differ from that in the reference, "
                                         "which only declarations could tell");
    }
}

/* Numbers in memory are not followed, so they may seem to allow a path that an optimiser rules out.
 */
static bool has_locals(const Comparison *comparison) {
    LLVMBasicBlockRef entry = comparison->alignment.timelines[REFERENCE].cfg.nodes.items[0].block;
    return LLVMIsAAllocaInst(LLVMGetFirstInstruction(entry));
}

/* The counts of one hand-over differ only by branches that make no call of their own, and those are
 * not aligned. So it can be told that one of them is lost, but not that each is on its right path.
 */
static void check_choice_of_nets(Comparison *comparison, const Life *life,
                                 const Provenance *provenance, const Intervals *place) {
    Nets expected = nets_in_reference(comparison, provenance, place), found = 0;
    if (!(expected & (expected - 1)) || provenance->counterparts.count != 1)
        return;
    for (int net = -MAX_NET; net <= MAX_NET; net++)
        if (fact_holds_for(comparison, (Fact){SUBJECT, FACT_NET, .number = net}, provenance, place))
            found |= net_bit(net);
    Nets lost = expected & ~found;
    const Life *end = find_end(&comparison->lives[SUBJECT], life, __builtin_ctz(found) - MAX_NET);
    if (lost && comparison->kind == REFERENCE_INPUT && !has_locals(comparison) &&
        is_conclusive(comparison, provenance, end, expected))
        report_net(comparison, end, lost < found, false);
    else
        comparison_doubt(
            comparison,
            "an object's count depends on branches that cannot be matched with the reference's");
}

static void check_subject(Comparison *comparison, const Life *life, const Fate *fate,
                          const Provenance *provenance) {
    Intervals place = comparison_place(comparison, SUBJECT, life->where);
    bool is_known = provenance && provenance->counterparts.count;
    check_nets(comparison, life, fate, provenance, &place);
    if (is_known && fate->nets && !comparison->ignores_stores && !comparison->subject->doubt &&
        !comparison->subject->findings.count)
        check_choice_of_nets(comparison, life, provenance, &place);
    if (is_known && may_rely_on_pool(life) && !life->is_pooled && fate->ends_unpooled &&
        fact_holds_for(comparison, (Fact){REFERENCE, FACT_HANDED, .number = true}, provenance,
                       &place) &&
        !fact_holds_for(comparison, (Fact){REFERENCE, FACT_HANDED, .number = false}, provenance,
                        &place))
        comparison_report(
            comparison,
            (Finding){FAULT_EARLY_RELEASE,
                      "an object that the reference leaves to a pool is not kept that long",
                      life->where, life->history, life->path,
                      .is_approximate = life->is_approximate});
}

static void visit_stretches(Comparison *comparison, Role role,
                            void (*visit)(Comparison *, const Life *, const Fate *,
                                          const Provenance *)) {
    const Lives *lives = &comparison->lives[role];
    for (size_t i = 0; i < lives->graph->records.count; i++) {
        const Life *life = lives->graph->records.items[i];
        const Fate *fate = &lives->fates[i];
        bool has_ends = fate->nets || fate->approximate_nets || fate->unwound_nets;
        for (unsigned j = 0;
             ends_a_stretch(life) && has_ends && j < provenance_count(fate->provenances); j++)
            visit(comparison, life, fate, provenance_at(fate->provenances, j));
    }
}

static void note_subject(Comparison *comparison, const Life *life, const Fate *fate,
                         const Provenance *provenance) {
    Intervals place = comparison_place(comparison, SUBJECT, life->where);
    for (int net = -MAX_NET; net <= MAX_NET; net++)
        if ((fate->nets | fate->approximate_nets | fate->unwound_nets) & net_bit(net))
            fact_add_for(comparison, (Fact){SUBJECT, FACT_NET, .number = net}, provenance, &place);
}

static bool has_deficit(const Comparison *comparison, Role role, const void *about) {
    for (int net = -MAX_NET; net < 0; net++)
        if (fact_holds(comparison, (Fact){role, FACT_NET, about, net}, &anywhere))
            return true;
    return false;
}

/* What the source takes out of storage and releases, optimised code must release too. A read that
 * nothing then uses is no object, so its own count cannot show that. */
static void check_some_storage_is_ended(Comparison *comparison) {
    const Lives *reference = &comparison->lives[REFERENCE];
    for (size_t i = 0; i < reference->provenances.count; i++) {
        const Provenance *provenance = reference->provenances.items[i];
        if (provenance->origin->origin.from->is_read &&
            has_deficit(comparison, REFERENCE, provenance) &&
            !has_deficit(comparison, SUBJECT, &comparison->some))
            comparison_doubt(
                comparison,
                "it releases nothing that it takes out of storage, though its reference may");
    }
}

static bool has_effect(const Comparison *comparison, Role role, EffectKind kind) {
    const LifeGraph *graph = comparison->lives[role].graph;
    for (size_t i = 0; i < graph->effects.count; i++)
        if (graph->effects.items[i].kind == kind)
            return true;
    return false;
}

void compare_storage_ends(Comparison *comparison, bool may_begin) {
    /* Code that moves an object elsewhere may see that only nil is left to release. */
    bool may_move = false;
    for (EffectKind kind = EFFECT_REPLACE; may_begin && kind <= EFFECT_OVERWRITE_UNREAD; kind++)
        may_move |= has_effect(comparison, SUBJECT, kind);
    if (!may_move)
        check_some_storage_is_ended(comparison);
    if (has_effect(comparison, REFERENCE, EFFECT_WEAK_DESTROY) &&
        !has_effect(comparison, SUBJECT, EFFECT_WEAK_DESTROY))
        comparison_doubt(comparison,
                         "it destroys no weak slot in storage, though its reference may");
}

void compare_balance(Comparison *comparison) {
    visit_stretches(comparison, SUBJECT, note_subject);
    visit_stretches(comparison, REFERENCE, note_reference);
    visit_stretches(comparison, SUBJECT, check_subject);
}

/* Two data flows over the graph of lives. Provenances flow forwards from the origins, and are
 * united at merges. Uses, precise releases and ends flow backwards. Only a loop's merges lead
 * against the order of the records, so each flow settles after a few passes. */
#include "verify/reference/provenance.h"

#include "ir/operation.h"
#include "support/text.h"
#include "verify/bind/call_list.h"

#include <inttypes.h>
#include <string.h>

static const Provenances any_provenance = {0};

const char *place_name(Arena *arena, const Origin *place) {
    const char *base = LLVMIsAGlobalValue(place->value) ? value_name(place->value) : "";
    /* LLVM adds a number to a static variable's name if it is taken. */
    int length = (int)strlen(base);
    while (length && strchr(".0123456789", base[length - 1]) && strchr(base, '.'))
        length--;
    return arena_printf(arena, "@%.*s+%" PRId64, length, base,
                        place->has_offset ? place->offset : -1);
}

static const char *name_of(Arena *arena, const Life *life, bool has_positions) {
    const Origin *from = life->origin.from;
    if (from->is_read)
        return place_name(arena, from);
    if (from->kind == ORIGIN_CALL)
        return arena_printf(arena, "call of %s", called_name(arena, life->where));
    if (from->kind == ORIGIN_SUMMARY)
        return "anonymous";
    if (from->kind == ORIGIN_WEAK_SLOT)
        return "weak reference";
    if (from->kind != ORIGIN_PARAMETER)
        return operation_name(operation_of(life->where).kind);
    unsigned position = 0;
    while (LLVMGetParam(LLVMGetParamParent(life->where), position) != life->where)
        position++;
    if (has_positions)
        return arena_printf(arena, "parameter %u", position);
    return arena_printf(arena, "parameter %s %p", value_name(life->where),
                        *value_name(life->where) ? NULL : (void *)life->where);
}

static const Provenances *provenance_of(Arena *arena, Lives *lives, Map *known, const Life *life,
                                        bool has_positions) {
    const Origin *from = life->origin.from;
    const int64_t key[] = {(intptr_t)life->where, (intptr_t)from->value,
                           from->has_offset ? from->offset : -1};
    Provenances *set = map_get_bytes(known, key, sizeof key);
    if (!set) {
        set = arena_alloc(arena, sizeof *set + sizeof *set->items);
        set->items[set->count++] =
            ARENA_BOX(arena, Provenance, life, .name = name_of(arena, life, has_positions),
                      .credit = life->is_transferred);
        vec_push(arena, &lives->provenances, set->items[0]);
        map_put_bytes(arena, known, key, sizeof key, set);
    }
    return set;
}

bool provenances_contain(const Provenances *set, const Provenance *provenance) {
    for (unsigned i = 0; i < set->count; i++)
        if (set->items[i] == provenance)
            return true;
    return false;
}

/* Returns `a` itself if `b` adds nothing. NULL is the empty set. */
static const Provenances *unite(Arena *arena, const Provenances *a, const Provenances *b) {
    if (!a || !b || a == b || !a->count || !b->count)
        return !a || (b && !b->count) ? b : a;
    unsigned count = a->count;
    for (unsigned i = 0; i < b->count; i++)
        count += !provenances_contain(a, b->items[i]);
    if (count == a->count || count > MAX_PROVENANCES)
        return count == a->count ? a : &any_provenance;
    Provenances *both = arena_alloc(arena, sizeof *both + count * sizeof *both->items);
    memcpy(both, a, sizeof *a + a->count * sizeof *a->items);
    for (unsigned i = 0; i < b->count; i++)
        if (!provenances_contain(a, b->items[i]))
            both->items[both->count++] = b->items[i];
    return both;
}

static void note_record(const Life *life, const Provenances *set) {
    bool counts = life->count || life->kind == LIFE_PRECISE_RELEASE ||
                  (life->kind == LIFE_USE && life->use <= USE_COUNT);
    for (unsigned i = 0; i < set->count; i++) {
        set->items[i]->is_counted |= counts;
        set->items[i]->was_shared |= life->was_shared;
        set->items[i]->was_guessed |= life->was_guessed;
        set->items[i]->is_data |= life->kind == LIFE_USE && life->use == USE_AS_DATA;
    }
}

Lives lives_trace(Arena *arena, const LifeGraph *graph, bool has_positions) {
    Lives lives = {graph, .fates = ARENA_ARRAY(arena, Fate, graph->records.count)};
    Map known = {0};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < graph->records.count; i++) {
            const Life *life = graph->records.items[i];
            const Provenances *set = lives.fates[i].provenances;
            if (life->kind == LIFE_ORIGIN)
                set = set ? set : provenance_of(arena, &lives, &known, life, has_positions);
            else if (life->kind == LIFE_ALIAS)
                set = &any_provenance;
            else if (life->kind != LIFE_MERGE)
                set = lives.fates[life->previous->index].provenances;
            else
                set =
                    unite(arena, unite(arena, set, lives.fates[life->previous->index].provenances),
                          life->other ? lives.fates[life->other->index].provenances : NULL);
            has_changed |= set != lives.fates[i].provenances;
            lives.fates[i].provenances = set;
        }
    }
    for (size_t i = 0; i < graph->records.count; i++) {
        const Life *life = graph->records.items[i];
        const Provenances *set = lives.fates[i].provenances;
        note_record(life, set);
        if (life->kind == LIFE_ORIGIN && life->origin.base)
            set->items[0]->bases = unite(arena, set->items[0]->bases,
                                         lives.fates[life->origin.base->index].provenances);
    }
    return lives;
}

bool provenance_was_shared(const Provenance *provenance) {
    for (size_t i = 0; provenance && i < provenance->counterparts.count; i++)
        if (provenance->counterparts.items[i]->was_shared)
            return true;
    return provenance && provenance->was_shared;
}

Nets net_bit(int count) {
    return 1U << (MAX_NET + (count < -MAX_NET ? -MAX_NET : count > MAX_NET ? MAX_NET : count));
}

bool life_is_held(const Life *life, const Provenance *provenance) {
    return life->is_pooled || life->count + (provenance ? provenance->credit : 0) > 0;
}

bool life_hands_over(const Life *life) {
    return life->kind == LIFE_USE &&
           (life->use == USE_PASS || life->use == USE_STORE || life->use == USE_PLAIN_STORE);
}

/* The fate of the moment just before a record. */
static Fate fate_before(const Life *life, Fate fate) {
    if (life->kind == LIFE_USE && life->use < USE_PLAIN_STORE) {
        fate.next_use = life;
        fate.has_dependent_use |= life->use < USE_INDIRECT;
        fate.is_retained |= life->use == USE_RETAIN;
    }
    if (life_hands_over(life) || life->kind == LIFE_ALIAS) {
        fate.nets = fate.approximate_nets = fate.unwound_nets = 0;
        fate.ends_pooled = fate.ends_unpooled = false;
    }
    if (life->kind == LIFE_END) {
        *(life->has_unwound      ? &fate.unwound_nets
          : life->is_approximate ? &fate.approximate_nets
                                 : &fate.nets) |= net_bit(life->count);
        *(life->is_pooled ? &fate.ends_pooled : &fate.ends_unpooled) = true;
    }
    fate.is_pinned |= life->kind == LIFE_PRECISE_RELEASE;
    if (life->kind == LIFE_SPAN &&
        !life_is_held(life, fate.provenances->count ? fate.provenances->items[0] : NULL))
        fate.is_pinned = false;
    return fate;
}

/* Returns whether the fate has grown. */
static bool add_fate(Fate *fate, const Fate *more) {
    Fate sum = {fate->provenances,
                fate->next_use ? fate->next_use : more->next_use,
                fate->has_dependent_use || more->has_dependent_use,
                fate->is_retained || more->is_retained,
                fate->is_pinned || more->is_pinned,
                fate->ends_pooled || more->ends_pooled,
                fate->ends_unpooled || more->ends_unpooled,
                fate->nets | more->nets,
                fate->approximate_nets | more->approximate_nets,
                fate->unwound_nets | more->unwound_nets};
    bool has_grown =
        sum.next_use != fate->next_use || sum.has_dependent_use != fate->has_dependent_use ||
        sum.is_retained != fate->is_retained || sum.is_pinned != fate->is_pinned ||
        sum.ends_pooled != fate->ends_pooled || sum.ends_unpooled != fate->ends_unpooled ||
        sum.nets != fate->nets || sum.approximate_nets != fate->approximate_nets ||
        sum.unwound_nets != fate->unwound_nets;
    *fate = sum;
    return has_grown;
}

void lives_look_ahead(Lives *lives) {
    for (bool goes_back = true; goes_back;) {
        goes_back = false;
        for (size_t i = lives->graph->records.count; i--;) {
            const Life *life = lives->graph->records.items[i],
                       *before[] = {life->previous, life->other};
            Fate fate = fate_before(life, lives->fates[i]);
            for (size_t j = 0; j < COUNT(before); j++)
                if (before[j] && add_fate(&lives->fates[before[j]->index], &fate))
                    goes_back |= before[j]->index > i;
        }
    }
}

bool walk_next_span(SpanWalk *walk) {
    const LifeGraph *graph = walk->lives->graph;
    while (!walk->span || walk->span->kind != LIFE_SPAN ||
           walk->next_provenance == provenance_count(walk->fate->provenances)) {
        if (walk->next_record == graph->records.count)
            return false;
        walk->span = graph->records.items[walk->next_record];
        walk->fate = &walk->lives->fates[walk->next_record++];
        walk->next_provenance = 0;
    }
    walk->provenance = provenance_at(walk->fate->provenances, walk->next_provenance++);
    walk->kill_point = NULL;
    return true;
}

bool walk_next_kill_point(SpanWalk *walk) {
    walk->kill_point = walk->kill_point ? walk->kill_point->previous : walk->span->span.last;
    return walk->kill_point != walk->span->span.before_first;
}

bool walk_next_call(SpanWalk *walk) {
    const KillPoint *from = walk->kill_point ? walk->kill_point->previous : walk->span->span.last,
                    *end = walk->span->span.before_first;
    walk->kill_point = from ? from->latest_call : NULL;
    return walk->kill_point != (end ? end->latest_call : NULL);
}

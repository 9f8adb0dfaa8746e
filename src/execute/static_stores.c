/* A callee may call back into the module, so its variables count at each call and each return, as
 * outside memory does. A run lists the scalars that have changed by each such *time*.
 *
 * Where both modules keep a variable alike, its scalars are compared one by one.
 *
 * Where an optimiser has changed its form, nothing says which piece is which scalar, or what a flag
 * stands for. That is put to two tests:
 *
 * - The changes that some code may read must *match*: the same values in the same order, where a
 *   flag goes with any value. If they do not, the function is undecided.
 * - They are *read back*: the run is made again up to that time, and then goes on with a call of a
 *   function that may read the variable. If that does something else, and does not when it is
 *   called by itself, the store is what differs. So are the changes to memory that the variable
 *   leads to. */
#include "execute/static_stores.h"

#include "execute/program/variable.h"

#include <stdlib.h>

enum { FIRST_READ_BACKS = 12 };

typedef struct ReadBack {
    const Static *variable;
    const Symbol *reader;
    unsigned attempts;
    bool is_compared;
} ReadBack;

/* One side's changes to one variable at one time. */
typedef VEC(const StaticChange *) ChangeList;

/* Both sides'. */
typedef struct {
    Static *variable;
    size_t time;
    ChangeList sides[SIDES];
} Update;

typedef VEC(Update) UpdateVec;

static int compare_places(const void *a, const void *b) {
    const StaticChange *left = *(const StaticChange *const *)a,
                       *right = *(const StaticChange *const *)b;
    Address first = left->part->address + left->offset,
            second = right->part->address + right->offset;
    return first != second ? (first > second) - (first < second) : (left > right) - (left < right);
}

/* In the order of their times. */
static UpdateVec gather_updates(const Statics *statics, const PairedRun *run, bool are_indirect) {
    UpdateVec updates = {0};
    size_t next[SIDES] = {0};
    for (size_t time = 0; time <= run->outcomes[0].events.count; time++) {
        size_t first = updates.count;
        for (size_t side = 0; side < SIDES; side++) {
            const Outcome *outcome = &run->outcomes[side];
            const StaticChangeVec *changes =
                are_indirect ? &outcome->indirect_changes : &outcome->static_changes;
            for (; next[side] < changes->count && changes->items[next[side]].time == time;
                 next[side]++) {
                const StaticChange *change = &changes->items[next[side]];
                Static *variable = statics_find(statics, change->part);
                if (!variable)
                    continue;
                size_t place = first;
                while (place < updates.count && updates.items[place].variable != variable)
                    place++;
                if (place == updates.count)
                    vec_push(run->arena, &updates, (Update){variable, .time = time});
                vec_push(run->arena, &updates.items[place].sides[side], change);
            }
        }
    }
    return updates;
}

static bool values_agree(const Statics *statics, const StaticValue *a, const StaticValue *b) {
    if (a->is_undefined || b->is_undefined)
        return true;
    const Static *first = statics_find(statics, a->target),
                 *second = statics_find(statics, b->target);
    if (first && second && first->is_alike && second->is_alike)
        return first == second && a->target_offset == b->target_offset;
    return a->key == b->key;
}

/* What a scalar of a variable that is alike holds on each side. */
typedef struct {
    const StaticValue *values[SIDES];
} Holding;

static Holding *holding_of(Arena *arena, Map *holdings, const Static *variable,
                           const StaticChange *change) {
    uint64_t key[] = {(uintptr_t)variable, change->offset, change->size};
    Holding *holding = map_get_bytes(holdings, key, sizeof key);
    if (!holding)
        map_put_bytes(arena, holdings, key, sizeof key,
                      holding = ARENA_BOX(arena, Holding, {&change->before, &change->before}));
    return holding;
}

/* An optimiser may drop the stores to what its own module never reads. */
static bool must_be_stored(Statics *statics, const Static *variable, const StaticChange *change) {
    for (size_t side = 0; side < SIDES; side++)
        if (statics->programs[side]->is_optimized &&
            !variable_may_be_read(statics->programs[side], variable->parts[side].items[0],
                                  change->offset, change->size))
            return false;
    return true;
}

typedef struct {
    const StaticChange *wrong; /* the first after which a variable that is alike differs, or NULL */
    Holding holding;
    const Static *unmatched; /* or NULL */
} Discrepancy;

static void compare_alike(Statics *statics, Arena *arena, Map *holdings, const Update *update,
                          Discrepancy *found) {
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < update->sides[side].count; i++) {
            const StaticChange *change = update->sides[side].items[i];
            holding_of(arena, holdings, update->variable, change)->values[side] = &change->after;
        }
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; !found->wrong && i < update->sides[side].count; i++) {
            const StaticChange *change = update->sides[side].items[i];
            found->holding = *holding_of(arena, holdings, update->variable, change);
            if (!values_agree(statics, found->holding.values[0], found->holding.values[1]) &&
                must_be_stored(statics, update->variable, change))
                found->wrong = change;
        }
}

static bool matters(Statics *statics, size_t side, const StaticChange *change) {
    return change && !change->after.is_undefined &&
           variable_may_be_read(statics->programs[side], change->part, change->offset,
                                change->size);
}

static bool changes_match(Statics *statics, const Update *update) {
    for (size_t side = 0; side < SIDES; side++)
        if (update->sides[side].count)
            qsort((void *)update->sides[side].items, update->sides[side].count,
                  sizeof(StaticChange *), compare_places);
    const ChangeList *first = &update->sides[0], *second = &update->sides[1];
    for (size_t i = 0, j = 0; i < first->count || j < second->count;) {
        const StaticChange *a = i < first->count ? first->items[i] : NULL,
                           *b = j < second->count ? second->items[j] : NULL;
        bool a_matters = matters(statics, 0, a), b_matters = matters(statics, 1, b);
        if (a && b && a_matters == b_matters &&
            (static_is_flag(a->part) || static_is_flag(b->part) ||
             values_agree(statics, &a->after, &b->after))) {
            i++;
            j++;
        } else if (a && !a_matters) {
            i++;
        } else if (b && !b_matters) {
            j++;
        } else {
            return false;
        }
    }
    return true;
}

static Discrepancy find_discrepancy(Statics *statics, const PairedRun *run) {
    UpdateVec updates = gather_updates(statics, run, false);
    Discrepancy found = {0};
    Map holdings = {0};
    for (size_t i = 0; !found.wrong && i < updates.count; i++) {
        const Update *update = &updates.items[i];
        if (update->variable->is_alike)
            compare_alike(statics, run->arena, &holdings, update, &found);
        else if (!found.unmatched && !changes_match(statics, update))
            found.unmatched = update->variable;
    }
    return found;
}

static Key key_of_change(const StaticChange *change) {
    return key_mix(key_mix(key_mix(change->part->key, change->offset), change->time),
                   change->after.key);
}

/* A value that changes with the addresses may be anything. */
static void forget_addresses(const Pairing *pairing, PairedRun *run, size_t side) {
    StaticChangeVec moved = pairing_run_scattered(pairing, run, side).static_changes;
    Map repeated = {0};
    for (size_t i = 0; i < moved.count; i++)
        map_put_bytes(run->arena, &repeated, &(Key){key_of_change(&moved.items[i])}, sizeof(Key),
                      run);
    StaticChangeVec *changes = &run->outcomes[side].static_changes;
    for (size_t i = 0; i < changes->count; i++)
        if (!map_get_bytes(&repeated, &(Key){key_of_change(&changes->items[i])}, sizeof(Key)))
            changes->items[i].after.is_undefined = true;
}

static Discrepancy find_firm_discrepancy(const StoreComparison *comparison, PairedRun *run) {
    Discrepancy found = find_discrepancy(comparison->statics, run);
    if (!found.wrong && (!found.unmatched || comparison->unmatched))
        return found;
    for (size_t side = 0; side < SIDES; side++)
        forget_addresses(comparison->pairing, run, side);
    return find_discrepancy(comparison->statics, run);
}

static void describe(const StoreComparison *comparison, PairedRun run) {
    pairing_run(comparison->pairing, &run, (RunMode){.is_recorded = true});
    Discrepancy found = find_firm_discrepancy(comparison, &run);
    const StaticChange *change = found.wrong;
    const char *lines[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        const StaticValue *value = found.holding.values[side];
        lines[side] = arena_printf(
            run.arena, "%s: %s is %s", run.outcomes[side].events.items[change->time - 1].text,
            static_place_name(run.arena, change->part, change->offset, change->size),
            value->target ? arena_printf(run.arena, "&%s + %llu", value->target->name,
                                         (unsigned long long)value->target_offset)
                          : value->text);
    }
    pairing_differ(comparison->pairing, 0, lines[0], lines[1]);
}

static void read_back(StoreComparison *comparison, const Script *script, size_t time,
                      ReadBack *reading) {
    Arena *arena = arena_create();
    PairedRun run = {arena, script,
                     .sequel = {reading->reader, time, .variant = reading->attempts++}},
              alone = run;
    pairing_run(comparison->pairing, &run, (RunMode){0});
    alone.sequel.time = 0;
    if (!events_are_equal(&run))
        pairing_run(comparison->pairing, &alone, (RunMode){0});
    if (events_are_equal(&alone))
        reading->is_compared |= pairing_compare_events(comparison->pairing, &run);
    arena_destroy(arena);
}

static ReadBack *read_back_of(StoreComparison *comparison, const Static *variable,
                              const Symbol *reader) {
    for (size_t i = 0; i < comparison->read_backs.count; i++) {
        ReadBack *known = comparison->read_backs.items[i];
        if (known->variable == variable && known->reader == reader)
            return known;
    }
    vec_push(comparison->arena, &comparison->read_backs,
             ARENA_BOX(comparison->arena, ReadBack, variable, .reader = reader));
    return vec_last(&comparison->read_backs);
}

static bool update_matters(Statics *statics, const Update *update) {
    for (size_t side = 0; !update->variable->is_alike && side < SIDES; side++)
        for (size_t i = 0; i < update->sides[side].count; i++)
            if (matters(statics, side, update->sides[side].items[i]))
                return true;
    return false;
}

/* A reader gets several calls when it is first needed. After that, each run has one more made. */
static void read_back_updates(StoreComparison *comparison, const PairedRun *run,
                              bool are_indirect) {
    typedef struct {
        size_t time;
        ReadBack *reading;
    } Candidate;
    VEC(Candidate) candidates = {0};
    UpdateVec updates = gather_updates(comparison->statics, run, are_indirect);
    for (size_t next = 0; next < updates.count; next++) {
        const Update *update = &updates.items[next];
        if (!update_matters(comparison->statics, update))
            continue;
        const SymbolVec *readers = statics_readers(comparison->statics, update->variable);
        for (size_t i = 0; i < readers->count; i++)
            vec_push(run->arena, &candidates,
                     (Candidate){update->time,
                                 read_back_of(comparison, update->variable, readers->items[i])});
    }
    const Behaviour *behaviour = &comparison->pairing->behaviour;
    size_t chosen =
        candidates.count ? key_mix(run->script->seed, comparison->turn++) % candidates.count : 0;
    for (unsigned round = 0; round < FIRST_READ_BACKS; round++)
        for (size_t i = 0; !behaviour->differs && i < candidates.count; i++)
            if (candidates.items[i].reading->attempts < FIRST_READ_BACKS || (!round && i == chosen))
                read_back(comparison, run->script, candidates.items[i].time,
                          candidates.items[i].reading);
}

void static_stores_compare(StoreComparison *comparison, PairedRun *run) {
    if (!run->outcomes[0].static_changes.count && !run->outcomes[1].static_changes.count)
        return;
    Discrepancy found = find_firm_discrepancy(comparison, run);
    if (found.wrong && pairing_may_blame(comparison->pairing, run, found.wrong->time))
        describe(comparison, *run);
    if (!comparison->unmatched)
        comparison->unmatched = found.unmatched;
    read_back_updates(comparison, run, false);
    read_back_updates(comparison, run, true);
}

const char *static_stores_doubt(const StoreComparison *comparison) {
    Arena *arena = comparison->pairing->arena;
    if (comparison->unmatched)
        return arena_printf(arena,
                            "the sides keep %s in different forms, and its stores do not match",
                            comparison->unmatched->name);
    for (size_t i = 0; i < comparison->read_backs.count; i++) {
        const ReadBack *reading = comparison->read_backs.items[i];
        if (!reading->is_compared)
            return arena_printf(
                arena, "the sides keep %s in different forms, and no run of %s reads it back",
                reading->variable->name, reading->reader->name);
    }
    return NULL;
}

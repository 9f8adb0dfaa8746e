/* A uniformly random adversary seldom frees an object at just the wrong moment. So the search
 *
 * - opens with one run in each of a few *tempers*, each hostile in one way;
 * - throws at each call that can throw, once in a run with sweeps and once in one without;
 * - lends the shared object to each __strong slot in turn, so that the slot is the only owner of
 *   what the function has been passed;
 * - then alternates new seeds with changes of one choice in a run that covered something new. A
 *   number is changed to one that the code compares with, or to its neighbour;
 * - repeats each such run with a sweep at every call, or with none. */
#include "execute/search.h"

#include "execute/adversary/adversary.h"

enum { STALE_RUNS = 24, LEAST_RUNS = 100, FUEL_PER_RUN = 4000, MAX_LENDINGS = 8 };

static const Temper tempers[] = {
    {.zero = 3, .sweep = 8, .call_block = 8, .override = 8},
    {.zero = 3, .call_block = 8},
    {.alias = 8, .zero = 3, .call_block = 4, .override = 4},
    {.zero = 1, .sweep = 8, .call_block = 8, .drops_self = true, .mutates = true},
    {.nil = 8, .nil_in_memory = 8, .zero = 7, .call_block = 4},
    {.zero = 3, .call_block = 4, .override = 4, .sweeps_on_dealloc = true},
    {.nil = 2,
     .nil_in_memory = 2,
     .alias = 2,
     .zero = 4,
     .sweep = 4,
     .call_block = 4,
     .override = 4},
    {.zero = 5, .sweep = 2, .call_block = 6, .override = 4, .calls_twice = true},
    {.nil = 1,
     .nil_in_memory = 1,
     .alias = 4,
     .zero = 2,
     .sweep = 3,
     .call_block = 6,
     .override = 6,
     .mutates = true},
    {.nil = 4, .nil_in_memory = 0, .zero = 4, .call_block = 4, .override = 4},
    {.nil = 3,
     .nil_in_memory = 3,
     .zero = 4,
     .sweep = 6,
     .call_block = 2,
     .override = 8,
     .drops_self = true},
};

static uint64_t roll(Search *search, uint64_t range) {
    search->dice = key_mix(search->dice, 1);
    return search->dice % range;
}

Search search_begin(Arena *arena, Program *program, const Symbol *entry, RunSettings settings,
                    bool has_reference) {
    program->search++;
    return (Search){arena, key_mix(entry->key, settings.seed),
                    settings.runs ? settings.runs : DEFAULT_RUNS, !settings.runs,
                    .has_reference = has_reference};
}

static Script fresh_script(Search *search, size_t temper) {
    Script script = {roll(search, UINT64_MAX), .temper = tempers[temper]};
    script.temper.drops_self &= search->has_reference;
    script.temper.sweeps_on_dealloc &= search->has_reference;
    return script;
}

static Script with_override(Search *search, Script script, Choice choice, int64_t value) {
    ChoiceVec inherited = script.overrides;
    script.overrides = (ChoiceVec){0};
    for (size_t i = 0; i < inherited.count; i++)
        vec_push(search->arena, &script.overrides, inherited.items[i]);
    choice.value = value;
    vec_push(search->arena, &script.overrides, choice);
    return script;
}

static int64_t other_value(Search *search, Choice choice) {
    if (choice.kind != CHOICE_NUMBER)
        return choice.range < 2
                   ? 0
                   : (int64_t)((choice.value + 1 + roll(search, choice.range - 1)) % choice.range);
    if (!search->landmarks.count || !roll(search, 3))
        return choice.value ? 0 : 1;
    uint64_t landmark = search->landmarks.items[roll(search, search->landmarks.count)];
    return (int64_t)(roll(search, 2) ? landmark : landmark + 2 * roll(search, 2) - 1);
}

/* The newest specimens are the likeliest to lead further. */
static Script mutant(Search *search) {
    size_t count = search->specimens.count, a = roll(search, count), b = roll(search, count);
    const Specimen *parent = &search->specimens.items[a > b ? a : b];
    Script script = parent->script;
    for (uint64_t changes = 1 + roll(search, 3); changes; changes--) {
        Choice choice = parent->choices.items[roll(search, parent->choices.count)];
        if (choice.kind != CHOICE_NUMBER)
            choice = parent->choices.items[roll(search, parent->choices.count)];
        if (choice.kind != CHOICE_THROW || choice.site)
            script = with_override(search, script, choice, other_value(search, choice));
    }
    return script;
}

bool search_next(Search *search, Script *script) {
    bool has_queued = search->next_queued < search->queue.count;
    bool is_stale = search->stops_when_stale && !has_queued && search->runs >= LEAST_RUNS &&
                    search->runs >= 2 * search->last_discovery + STALE_RUNS;
    if (search->runs >= search->limit || search->is_exhausted || is_stale ||
        (search->runs >= COUNT(tempers) &&
         search->fuel_used > (uint64_t)search->limit * FUEL_PER_RUN))
        return false;
    unsigned run = search->runs++;
    if (run < COUNT(tempers))
        *script = fresh_script(search, run);
    else if (has_queued && run % 3)
        *script = search->queue.items[search->next_queued++];
    else if (search->specimens.count && run % 2)
        *script = mutant(search);
    else
        *script = fresh_script(search, roll(search, COUNT(tempers)));
    return true;
}

static bool is_first_sight(Search *search, const void *thing, bool is_swept) {
    uintptr_t key[] = {(uintptr_t)thing, is_swept};
    bool is_first = !map_get_bytes(&search->seen, key, sizeof key);
    map_put_bytes(search->arena, &search->seen, key, sizeof key, thing);
    return is_first;
}

static void note_landmarks(Search *search, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->entered.count; i++) {
        const Code *code = outcome->entered.items[i];
        for (size_t j = is_first_sight(search, code, false) ? code->landmarks.count : 0; j--;)
            vec_push(search->arena, &search->landmarks, code->landmarks.items[j]);
    }
}

/* What an exception unwinds past depends on the path to the call, and not only on the call. */
static void queue_some_throw(Search *search, const Script *script, const ChoiceVec *choices) {
    const Choice *picked = NULL;
    for (size_t i = 0, seen = 0; i < choices->count; i++) {
        const Choice *choice = &choices->items[i];
        if (choice->kind == CHOICE_THROW && choice->site && !roll(search, ++seen))
            picked = choice;
    }
    if (picked)
        vec_push(search->arena, &search->queue, with_override(search, *script, *picked, true));
}

void search_learn(Search *search, const Script *script, const Outcome *outcome) {
    const ChoiceVec *choices = &outcome->choices;
    search->fuel_used += outcome->fuel_used;
    search->is_exhausted = !choices->count && search->runs >= COUNT(tempers);
    bool lends = script->temper.alias == 8 && search->runs <= COUNT(tempers);
    for (size_t i = 0, lendings = 0; i < choices->count; i++) {
        Choice choice = choices->items[i];
        if (choice.kind == CHOICE_THROW && choice.site &&
            is_first_sight(search, choice.site, script->temper.sweep))
            vec_push(search->arena, &search->queue, with_override(search, *script, choice, true));
        else if (choice.kind == CHOICE_OWNING_SLOT && lends && lendings++ < MAX_LENDINGS)
            vec_push(search->arena, &search->queue,
                     with_override(search, *script, choice, PICK_LENT));
    }
    if (search->runs < LEAST_RUNS && !outcome->has_thrown)
        queue_some_throw(search, script, choices);
    if (!outcome->has_new_coverage || !choices->count)
        return;
    search->last_discovery = search->runs;
    note_landmarks(search, outcome);
    if (search->runs > COUNT(tempers)) {
        Script twin = *script;
        twin.temper.sweep = twin.temper.sweep == 8 ? 0 : 8;
        vec_push(search->arena, &search->queue, twin);
    }
    ChoiceVec kept = {arena_copy(search->arena, choices->items, choices->count * sizeof(Choice)),
                      choices->count, choices->count};
    vec_push(search->arena, &search->specimens, (Specimen){*script, kept});
}

bool script_soften(Arena *arena, Script *script, size_t way) {
    enum { TEMPER_WAYS = 6 };
    Temper *temper = &script->temper;
    ChoiceVec overrides = script->overrides;
    switch (way) {
    case 0: temper->call_block = 0; return true;
    case 1: temper->sweep = 0; return true;
    case 2: temper->zero = 8; return true;
    case 3: temper->alias = 0; return true;
    case 4: temper->calls_twice = temper->mutates = temper->drops_self = false; return true;
    case 5: temper->nil = temper->nil_in_memory = 0; return true;
    default:
        script->overrides = (ChoiceVec){0};
        for (size_t i = 0; i < overrides.count; i++)
            if (i != way - TEMPER_WAYS)
                vec_push(arena, &script->overrides, overrides.items[i]);
        return way - TEMPER_WAYS < overrides.count;
    }
}

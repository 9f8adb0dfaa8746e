/* Thompson's simulation: all ways through the automaton advance together, a byte at a time.
 *
 *     set = closure(start)
 *     for each byte: set = closure(the threads of set that take the byte)
 *
 * The closure follows free moves, anchors and the edges of groups. It drops a thread that equals an
 * earlier one, which ends empty loops and, without back-references, bounds a byte's cost by the
 * automaton's size. A back-reference is compared at once, and its thread waits for the copy's end.
 *
 * Without anchors and captures, the next set depends on the set and the byte alone. Sets are then
 * cached, with a table of their successors: a deterministic automaton that is built on demand, and
 * takes one look-up for a byte. When the cache is full, new sets are worked out each time. */
#include "match/simulation.h"

/* Interning is priced by its memory, which the limit on work thus bounds too. */
enum { WORK_PER_THREAD = 4, WORK_PER_INTERNING = 100, LARGEST_CACHE = 4 << 20 };

/* The one copy of these bytes, which `is_new` tells from an earlier one. */
static const void *intern(Simulation *simulation, const void *bytes, size_t size, bool *is_new) {
    const void *copy = map_get_bytes(&simulation->interned, bytes, size);
    *is_new = !copy;
    if (copy)
        return copy;
    if (!simulation->arena)
        simulation->arena = arena_create();
    *simulation->work += WORK_PER_INTERNING;
    copy = arena_copy(simulation->arena, bytes, size);
    map_put_bytes(simulation->arena, &simulation->interned, bytes, size, copy);
    return copy;
}

/* Threads meet only where several moves lead. For most, the state says all there is to compare. */
static bool is_duplicate(Simulation *simulation, Thread thread, const char *at) {
    if (thread.state->way_count < 2)
        return false;
    bool is_new = thread.state->round != simulation->simulator->round;
    thread.resumes_at = at;
    if (thread.captures || thread.anchors.at)
        intern(simulation, &thread, sizeof thread, &is_new);
    else
        thread.state->round = simulation->simulator->round;
    return !is_new;
}

static void mark_group(Simulation *simulation, Thread *thread, const char *at) {
    unsigned group = simulation->group_offset + thread->state->test->group;
    if (!thread->captures || group > LAST_BACKREFERENCE_GROUP ||
        !(simulation->referenced_groups >> group & 1))
        return;
    Captures captures = *thread->captures;
    Span *span = &captures.groups[group];
    *span = thread->state->closes_group ? (Span){span->start, at} : (Span){at, NULL};
    thread->captures = intern(simulation, &captures, sizeof captures, &(bool){0});
}

/* For any test but a set. */
static bool pass_test(Simulation *simulation, Thread *thread, const char *at) {
    const Syntax *test = thread->state->test;
    if (test->kind == SYNTAX_ANCHOR)
        return anchor_pass(simulation->anchor_budget, simulation->text, test->anchor, at,
                           &thread->anchors);
    if (test->kind == SYNTAX_GROUP) {
        mark_group(simulation, thread, at);
        return true;
    }
    thread->resumes_at =
        span_after_copy((Span){at, simulation->text.end}, thread->captures->groups[test->group]);
    return thread->resumes_at;
}

static void add_moves(Simulator *simulator, const Thread *thread) {
    for (size_t i = 0; i < thread->state->moves.count; i++) {
        vec_push(simulator->automaton.arena, &simulator->pending, *thread);
        vec_last(&simulator->pending).state = thread->state->moves.items[i];
    }
}

/* Takes the closure of the pending threads. */
static void close_over(Simulation *simulation, const char *at, ThreadSet *set) {
    Simulator *simulator = simulation->simulator;
    simulator->round++;
    set->threads.count = 0;
    set->has_goal = false;
    while (simulator->pending.count) {
        Thread thread = simulator->pending.items[--simulator->pending.count];
        *simulation->work += WORK_PER_THREAD;
        if (thread.anchors.at != at)
            thread.anchors = (PassedAnchors){0};
        if (thread.resumes_at == at)
            thread.resumes_at = NULL;
        if (*simulation->work > simulation->work_allowed ||
            (!thread.resumes_at && is_duplicate(simulation, thread, at)))
            continue;
        const Syntax *test = thread.state->test;
        bool is_goal = thread.state == simulator->automaton.goal;
        set->has_goal |= is_goal && !thread.resumes_at;
        if (is_goal || thread.resumes_at || (test && test->kind == SYNTAX_SET))
            vec_push(simulator->automaton.arena, &set->threads, thread);
        else if (!test || pass_test(simulation, &thread, at))
            add_moves(simulator, &thread);
    }
}

static ThreadSet *settle(Simulation *simulation, const char *at) {
    Simulator *simulator = simulation->simulator;
    Arena *arena = simulator->automaton.arena;
    ThreadSet *set = &simulator->uncached;
    close_over(simulation, at, set);
    if (!simulator->is_cacheable || *simulation->work > simulation->work_allowed)
        return set;
    size_t count = set->threads.count, size = count * sizeof(Thread);
    ThreadSet *cached = map_get_bytes(&simulator->cache, set->threads.items, size);
    if (cached || simulator->cache_size > LARGEST_CACHE)
        return cached ? cached : set;
    cached =
        ARENA_BOX(arena, ThreadSet, {arena_copy(arena, set->threads.items, size), count, count},
                  set->has_goal, ARENA_ARRAY(arena, ThreadSet *, UCHAR_MAX + 1));
    map_put_bytes(arena, &simulator->cache, set->threads.items, size, cached);
    simulator->cache_size += 2 * size + (UCHAR_MAX + 1) * sizeof(ThreadSet *);
    return cached;
}

ThreadSet *simulation_start(Simulation *simulation, const char *at, PassedAnchors anchors,
                            const Captures *captures) {
    Simulator *simulator = simulation->simulator;
    if (simulator->first)
        return simulator->first;
    vec_push(simulator->automaton.arena, &simulator->pending,
             (Thread){simulator->automaton.start, NULL,
                      simulator->is_cacheable ? (PassedAnchors){0} : anchors, captures});
    ThreadSet *set = settle(simulation, at);
    simulator->first = set->next ? set : NULL;
    return set;
}

void simulation_read(Simulation *simulation, const ThreadSet *set, const char *at) {
    Simulator *simulator = simulation->simulator;
    for (size_t i = 0; i < set->threads.count; i++) {
        Thread thread = set->threads.items[i];
        if (thread.resumes_at)
            vec_push(simulator->automaton.arena, &simulator->pending, thread);
        else if (thread.state->test && byte_set_has(&thread.state->test->set, *at))
            add_moves(simulator, &thread);
    }
}

ThreadSet *simulation_step(Simulation *simulation, ThreadSet *set, const char *at) {
    ++*simulation->work;
    if (set->next && set->next[(unsigned char)*at])
        return set->next[(unsigned char)*at];
    simulation_read(simulation, set, at);
    ThreadSet *next = settle(simulation, at + 1);
    if (set->next && next->next)
        set->next[(unsigned char)*at] = next;
    return next;
}

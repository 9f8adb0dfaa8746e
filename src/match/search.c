/* A backtracking search with memoisation. From each start in turn it takes the steps in order. A
 * run or an automaton can end at several places, and the rest of the pattern is tried from each,
 * the furthest first. All are tried, since POSIX wants the longest match; the first way to reach
 * that length gives the groups.
 *
 * What follows a step mostly depends on the place alone, so a bit for each step and place
 * records that it has been tried, and a second arrival turns back. That does not hold between a
 * group and a back-reference to it. There the search may take exponential time, and the limit on
 * work ends it.
 *
 * Most starts are never tried: the search looks for the longest literal text of the pattern's
 * first line, and starts only on the lines that have it. */
#include "match/search.h"

#include "match/late_start.h"

#include <sys/param.h>

enum {
    /* Work is counted in bytes looked at. Most searches end before a record of the places tried
     * would pay for itself. */
    WORK_BEFORE_RECORDING = 2000,
    WORK_ALLOWED = 200 * 1000 * 1000,
    WORK_ALLOWED_PER_BYTE = 100,
    CHECKPOINT_SPACING = 128,
};

const char search_limit_message[] =
    "pattern is too costly: the limit for one search is 200 million steps plus 100 for each byte "
    "of input";

typedef struct {
    Searcher *searcher;
    const Query *query;
    const RegexStep *steps;
    size_t count;
    Span text;
    PassedAnchors anchors;
    const char *best_end; /* of the longest match from the current start */
    /* Between these steps, what follows depends on a group's text and not just on the place. */
    size_t first_group, last_backreference;
    const char *recorded_from; /* the place that the first bits of `tried` stand for */
    Arena *arena;              /* of the checkpoints; NULL until there is one */
    Map checkpoints;
    size_t work, work_allowed;
} Search;

static void advance(Search *search, size_t index, const char *at);

static bool is_exhausted(const Search *search) {
    return search->work > search->work_allowed;
}

static inline bool starts_with(const Search *search, const char *at, Span text) {
    size_t length = span_length(text);
    if ((size_t)(search->text.end - at) < length)
        return false;
    if (!search->searcher->ignore_case)
        return *at == *text.start && at[length - 1] == text.end[-1] &&
               (length <= 2 || memcmp(at, text.start, length) == 0);
    for (size_t i = 0; i < length; i++)
        if (byte_to_lower(at[i]) != byte_to_lower(text.start[i]))
            return false;
    return true;
}

static const char *find_text(const Search *search, const char *from, Span text) {
    Span rest = {from, search->text.end};
    if (search->searcher->ignore_case) {
        for (; span_length(rest) >= span_length(text); rest.start++)
            if (starts_with(search, rest.start, text))
                return rest.start;
        return NULL;
    }
    return span_find_span(rest, text);
}

/* After an anchor that counts against the budget, too, what follows depends on more than the place.
 */
static bool is_recording(const Search *search, size_t index, const char *at) {
    return search->work > WORK_BEFORE_RECORDING && search->anchors.at != at &&
           (index < search->first_group || index >= search->last_backreference);
}

/* Records that a step may end at a place. A second arrival there can only repeat the first. */
static bool is_first_arrival(Search *search, size_t index, const char *at) {
    Searcher *searcher = search->searcher;
    size_t bit = (size_t)(at - search->recorded_from) * search->count + index;
    for (; searcher->tried.count <= bit / 64; search->work++)
        vec_push(searcher->arena, &searcher->tried, 0);
    uint64_t *word = &searcher->tried.items[bit / 64], mask = UINT64_C(1) << bit % 64;
    bool is_first = !(*word & mask);
    *word |= mask;
    return is_first;
}

static const RegexStep *next_real_step(const Search *search, size_t index) {
    for (; index < search->count; index++)
        if (search->steps[index].kind != STEP_OPEN && search->steps[index].kind != STEP_CLOSE)
            return &search->steps[index];
    return NULL;
}

/* A quick test that rules out most places. `step` is NULL at the end of the pattern. */
static inline bool may_start(const Search *search, const RegexStep *step, const char *at) {
    if (!step)
        return true;
    if (step->kind == STEP_TEXT)
        return starts_with(search, at, step->text);
    if (step->kind == STEP_ANCHOR)
        return anchor_holds(search->text, step->anchor, at);
    return !step->least || (at < search->text.end && byte_set_has(step->set, *at));
}

static const char *end_of_run(const RegexStep *step, const char *at, const char *limit) {
    if (step->is_any) {
        const char *newline = span_find_byte((Span){at, limit}, '\n');
        return newline ? newline : limit;
    }
    while (at < limit && byte_set_has(step->set, *at))
        at++;
    return at;
}

/* An unbounded run that reaches a place where it has been has also been everywhere beyond. */
static const char *end_of_new_run(Search *search, size_t index, const char *at) {
    while (at < search->text.end && byte_set_has(search->steps[index].set, *at) &&
           is_first_arrival(search, index, at + 1))
        at++;
    return at;
}

static void try_run(Search *search, size_t index, const char *at) {
    const RegexStep *step = &search->steps[index], *next = next_real_step(search, index + 1);
    size_t room = (size_t)(search->text.end - at);
    if (room < step->least || end_of_run(step, at, at + step->least) < at + step->least)
        return;
    const char *shortest = at + step->least, *end;
    bool recording = is_recording(search, index, at), unbounded = step->most == UNBOUNDED;
    if (!recording || !unbounded)
        end = end_of_run(step, shortest, at + MIN(room, step->most));
    else if (is_first_arrival(search, index, shortest))
        end = end_of_new_run(search, index, shortest);
    else
        return;
    search->work += (size_t)(end - at);
    /* Text that follows has to fit in what is left of the line. */
    if (next && next->kind == STEP_TEXT && !next->spans_lines &&
        (end == search->text.end || *end == '\n'))
        end -= MIN(span_length(next->text), (size_t)(end - shortest));
    for (; !is_exhausted(search); end--) {
        if (may_start(search, next, end) &&
            (!recording || unbounded || is_first_arrival(search, index, end)))
            advance(search, index + 1, end);
        if (end == shortest || !next)
            return;
    }
}

/* A long run of an automaton leaves a checkpoint now and then. A later run of the step that comes
 * there with the same threads could only find the same ends. */
static bool is_new_checkpoint(Search *search, size_t index, const ThreadSet *set, const char *at) {
    const void *key[] = {&search->steps[index], set, at};
    if (map_get_bytes(&search->checkpoints, key, sizeof key))
        return false;
    if (!search->arena)
        search->arena = arena_create();
    map_put_bytes(search->arena, &search->checkpoints, key, sizeof key, set);
    return true;
}

/* Pushes on the searcher's stack each end that the next step may start at, the shortest first. */
static void push_ends(Search *search, size_t index, Simulation *simulation, ThreadSet *set,
                      const char *start) {
    Searcher *searcher = search->searcher;
    const RegexStep *next = next_real_step(search, index + 1);
    for (const char *at = start; set->threads.count; set = simulation_step(simulation, set, at++)) {
        if (at - start >= CHECKPOINT_SPACING &&
            (at - search->text.start) % CHECKPOINT_SPACING == 0 && set->next &&
            is_recording(search, index, start) && !is_new_checkpoint(search, index, set, at))
            return;
        size_t count = set->has_goal && may_start(search, next, at) ? set->threads.count : 0;
        for (size_t i = 0; i < count; i++) {
            const Thread *thread = &set->threads.items[i];
            if (thread->state == simulation->simulator->automaton.goal && !thread->resumes_at)
                vec_push(searcher->arena, &searcher->ends,
                         (MatchEnd){at, thread->anchors.at ? thread->anchors : search->anchors,
                                    thread->captures});
        }
        if (at == search->text.end)
            return;
    }
}

static bool uses_captures(const Query *query, const RegexStep *step) {
    return query->referenced_groups && step->compound && step->compound->uses_captures;
}

static void try_automaton(Search *search, size_t index, const char *at) {
    Searcher *searcher = search->searcher;
    const RegexStep *step = &search->steps[index];
    if (!may_start(search, step, at) || is_exhausted(search))
        return;
    Captures before;
    size_t size = MIN(searcher->open_groups.count * sizeof(Span), sizeof before);
    const Captures *captures = NULL;
    if (uses_captures(search->query, step)) {
        before = (Captures){0};
        captures = memcpy(&before, searcher->open_groups.items, size);
    }
    Simulation simulation = {.simulator = &step->compound->simulator,
                             .text = search->text,
                             .anchor_budget = &search->query->anchor_budget,
                             .group_offset = step->group,
                             .referenced_groups = search->query->referenced_groups,
                             .work = &search->work,
                             .work_allowed = search->work_allowed};
    size_t outer_count = searcher->ends.count;
    push_ends(search, index, &simulation,
              simulation_start(&simulation, at, search->anchors, captures), at);
    while (searcher->ends.count > outer_count) {
        MatchEnd end = searcher->ends.items[--searcher->ends.count];
        search->anchors = end.anchors;
        if (captures)
            memcpy(searcher->open_groups.items, end.captures, size);
        if (!is_exhausted(search) &&
            (!is_recording(search, index, end.at) || is_first_arrival(search, index, end.at)))
            advance(search, index + 1, end.at);
    }
    if (captures)
        memcpy(searcher->open_groups.items, captures, size);
    arena_destroy(simulation.arena);
}

/* Unlike text, a back-reference always minds case. */
static const char *after_backreference(Search *search, unsigned group, const char *at) {
    Span earlier = search->searcher->open_groups.items[group];
    if (earlier.end)
        search->work += span_length(earlier) / sizeof(uint64_t);
    return span_after_copy((Span){at, search->text.end}, earlier);
}

static void finish(Search *search, const char *end) {
    if (search->best_end && end <= search->best_end)
        return;
    Searcher *searcher = search->searcher;
    search->best_end = end;
    memcpy(searcher->groups.items, searcher->open_groups.items,
           searcher->groups.count * sizeof(Span));
}

static void take_steps(Search *search, size_t index, const char *at) {
    Span *groups = search->searcher->open_groups.items;
    for (; at && index < search->count; index++) {
        const RegexStep *step = &search->steps[index];
        search->work++;
        switch (step->kind) {
        case STEP_TEXT:
            at = starts_with(search, at, step->text) ? at + span_length(step->text) : NULL;
            break;
        case STEP_ANCHOR:
            if (!anchor_pass(&search->query->anchor_budget, search->text, step->anchor, at,
                             &search->anchors))
                return;
            break;
        case STEP_OPEN: groups[step->group] = (Span){at, NULL}; break;
        case STEP_CLOSE: groups[step->group].end = at; break;
        case STEP_BACKREFERENCE: at = after_backreference(search, step->group, at); break;
        case STEP_RUN: try_run(search, index, at); return;
        case STEP_AUTOMATON: try_automaton(search, index, at); return;
        }
    }
    if (at)
        finish(search, at);
}

/* Tries every way to match the steps from `index` on, greediest first. */
static void advance(Search *search, size_t index, const char *at) {
    PassedAnchors anchors = search->anchors;
    take_steps(search, index, at);
    search->anchors = anchors;
}

static bool matches_at(Search *search, const char *start) {
    Searcher *searcher = search->searcher;
    /* The record starts afresh once all of it lies behind. */
    if ((size_t)(start - search->recorded_from) * search->count / 64 >= searcher->tried.count) {
        searcher->tried.count = 0;
        search->recorded_from = start;
    }
    advance(search, 0, start);
    searcher->groups.items[0] = (Span){start, search->best_end};
    return search->best_end;
}

static bool matches_between(Search *search, const char *first, const char *last) {
    const RegexStep *step = next_real_step(search, 0);
    for (const char *start = first; start <= last && !is_exhausted(search); start++)
        if (may_start(search, step, start) && matches_at(search, start))
            return true;
    return false;
}

/* The longest text that every match has on its first line, if any. */
static const RegexStep *required_text(const Search *search) {
    const RegexStep *required = NULL;
    for (size_t i = 0; i < search->count && !search->steps[i].spans_lines; i++) {
        const RegexStep *step = &search->steps[i];
        if (step->kind == STEP_TEXT &&
            (!required || span_length(step->text) > span_length(required->text)))
            required = step;
    }
    return required;
}

/* Tries only the starts that have that text later on their line. */
static bool matches_near(Search *search, const RegexStep *required, const char *first) {
    bool leads = required == next_real_step(search, 0);
    for (const char *from = first; from <= search->text.end;) {
        const char *found = find_text(search, from, required->text);
        if (!found || is_exhausted(search))
            return false;
        const char *newline = leads ? NULL : memrchr(from, '\n', (size_t)(found - from));
        if (matches_between(search, leads ? found : newline ? newline + 1 : from, found))
            return true;
        from = found + 1;
    }
    return false;
}

static void prepare_groups(Searcher *searcher, unsigned group_count) {
    searcher->groups.count = searcher->open_groups.count = searcher->tried.count = 0;
    for (unsigned i = 0; i <= group_count; i++) {
        vec_push(searcher->arena, &searcher->groups, (Span){0});
        vec_push(searcher->arena, &searcher->open_groups, (Span){0});
    }
}

/* Only a step that can be reached with nothing read makes a match start late. */
static const char *first_start(Search *search) {
    for (const RegexStep *step = search->steps; step < search->steps + search->count; step++) {
        if (step->may_start_late)
            return late_start_find(&search->query->steps, search->searcher->ignore_case,
                                   search->text, &search->work, search->work_allowed);
        if (step->kind == STEP_TEXT || step->kind == STEP_ANCHOR || step->least)
            break;
    }
    return search->text.start;
}

/* If the steps are all text, they are one text. */
static bool join_texts(Searcher *searcher, const RegexStepVec *steps, Span *joined) {
    size_t length = 0;
    for (size_t i = 0; i < steps->count; i++) {
        if (steps->items[i].kind != STEP_TEXT)
            return false;
        length += span_length(steps->items[i].text);
    }
    if (length > searcher->joined_capacity) {
        searcher->joined_capacity = 2 * length;
        searcher->joined = arena_alloc(searcher->arena, 2 * length);
    }
    char *end = searcher->joined;
    for (size_t i = 0; i < steps->count; i++)
        end = mempcpy(end, steps->items[i].text.start, span_length(steps->items[i].text));
    *joined = (Span){searcher->joined, end};
    return true;
}

static SearchOutcome search_text(Searcher *searcher, Span needle, Span text) {
    const char *found = span_find_span(text, needle);
    if (!found)
        return SEARCH_NOT_FOUND;
    searcher->groups.count = 0;
    vec_push(searcher->arena, &searcher->groups, (Span){found, found + span_length(needle)});
    return SEARCH_FOUND;
}

SearchOutcome search_steps(Searcher *searcher, const Query *query, Span text) {
    const RegexStepVec *steps = &query->steps;
    Span joined;
    if (!searcher->ignore_case && !query->group_count && join_texts(searcher, steps, &joined))
        return search_text(searcher, joined, text);
    Search search = {.searcher = searcher,
                     .query = query,
                     .steps = steps->items,
                     .count = steps->count,
                     .text = text,
                     .first_group = steps->count,
                     .recorded_from = text.start,
                     .work_allowed = WORK_ALLOWED + WORK_ALLOWED_PER_BYTE * span_length(text)};
    for (size_t i = 0; i < steps->count; i++) {
        bool captures = uses_captures(query, &steps->items[i]);
        if (steps->items[i].kind == STEP_OPEN || captures)
            search.first_group = MIN(search.first_group, i);
        if (steps->items[i].kind == STEP_BACKREFERENCE || captures)
            search.last_backreference = i;
    }
    prepare_groups(searcher, query->group_count);
    const RegexStep *required = required_text(&search);
    const char *first = first_start(&search);
    bool found = required ? matches_near(&search, required, first)
                          : matches_between(&search, first, text.end);
    arena_destroy(search.arena);
    return is_exhausted(&search) ? SEARCH_TOO_COSTLY : found ? SEARCH_FOUND : SEARCH_NOT_FOUND;
}

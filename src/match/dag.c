/* Both lists hold disjoint spans in the input's order, so a binary search finds the one that a
 * new match could overlap. A match that is a whole line splits the open span around it in two. */
#include "match/dag.h"

#include <sys/param.h>

static void insert(Arena *arena, SpanVec *spans, size_t index, Span span) {
    vec_push(arena, spans, span);
    Span *slot = &spans->items[index];
    memmove(slot + 1, slot, (spans->count - 1 - index) * sizeof *slot);
    *slot = span;
}

static size_t first_after(const SpanVec *spans, size_t index, const char *at) {
    for (size_t end = spans->count; index < end;) {
        size_t middle = index + (end - index) / 2;
        if (spans->items[middle].end <= at)
            index = middle + 1;
        else
            end = middle;
    }
    return index;
}

void dag_begin(DagRun *run, Span text) {
    run->taken.count = run->open.count = 0;
    vec_push(run->arena, &run->open, text);
}

size_t dag_first_after(const DagRun *run, size_t index, const char *at) {
    return first_after(&run->taken, index, at);
}

static void close_if_line(DagRun *run, Span match) {
    size_t index = first_after(&run->open, 0, match.start);
    if (index == run->open.count)
        return;
    Span *around = &run->open.items[index], before = {around->start, match.start};
    if (match.start < around->start || match.end >= around->end || *match.end != '\n' ||
        (!span_is_empty(before) && before.end[-1] != '\n') || span_find_byte(match, '\n'))
        return;
    around->start = match.end + 1;
    if (!span_is_empty(before))
        insert(run->arena, &run->open, index, before);
}

void dag_take(DagRun *run, size_t index, Span match) {
    insert(run->arena, &run->taken, index, match);
    close_if_line(run, match);
}

void dag_widen(DagRun *run, Span match) {
    if (!run->taken.count)
        vec_push(run->arena, &run->taken, match);
    Span *all = run->taken.items;
    *all = (Span){MIN(all->start, match.start), MAX(all->end, match.end)};
}

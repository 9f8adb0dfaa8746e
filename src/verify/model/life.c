#include "verify/model/life.h"

Life *life_add(LifeGraph *graph, Life record) {
    record.index = graph->records.count;
    Life *life = arena_copy(graph->arena, &record, sizeof record);
    vec_push(graph->arena, &graph->records, life);
    return life;
}

Life *life_merge(LifeGraph *graph, Life *a, Life *b) {
    if (!a || !b || a == b)
        return a ? a : b;
    return life_add(graph, (Life){LIFE_MERGE, .previous = a, .other = b});
}

void life_merge_into(LifeGraph *graph, Life *merge, Life *other) {
    if (other != merge)
        merge->other = life_merge(graph, merge->other, other);
}

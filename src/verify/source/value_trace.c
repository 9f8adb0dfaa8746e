/* Follows the value of each cast back to its sources. A read of a plain local leads to its reaching
 * definitions: the last write that dominates the read, the writes since, and the later ones that a
 * loop brings round. A read of memory leads to that memory as a source, and only possibly to what
 * the function has written there.
 *
 * A cast is certainly an object's if it has no other source, and is required of the object if
 * nothing can come between the two. */
#include "verify/source/value_graph.h"

typedef struct {
    const Flow *flow;
    bool is_direct; /* not by way of memory */
} Pending;

typedef struct {
    ValueSource *source;
    bool is_direct;
} Reached;

typedef struct {
    Arena *arena;
    const ValueGraph *graph;
    VEC(Pending) direct, indirect; /* the direct ones go first, so that each is met at its best */
    Map seen;
    VEC(Reached) reached;
} Tracer;

static bool is_new(Tracer *tracer, const void *item) {
    if (!item || map_get_pointer(&tracer->seen, item))
        return false;
    map_put_pointer(tracer->arena, &tracer->seen, item, item);
    return true;
}

static void follow(Tracer *tracer, const Flow *flow, bool is_direct) {
    vec_push(tracer->arena, is_direct ? &tracer->direct : &tracer->indirect,
             (Pending){flow, is_direct});
}

static void reach(Tracer *tracer, ValueSource *source, bool is_direct) {
    if (is_new(tracer, source))
        vec_push(tracer->arena, &tracer->reached, (Reached){source, is_direct});
}

static bool contains(const Region *region, unsigned position) {
    return region->start <= position && position <= region->end;
}

/* Whether a loop comes round to the one position without passing the other. */
static bool repeats_without(const ValueGraph *graph, unsigned position, unsigned other) {
    for (size_t i = 0; i < graph->loops.count; i++)
        if (contains(graph->loops.items[i], position) && !contains(graph->loops.items[i], other))
            return true;
    return false;
}

static bool has_label_between(const ValueGraph *graph, unsigned start, unsigned end) {
    for (size_t i = 0; i < graph->labels.count; i++)
        if (start < graph->labels.items[i] && graph->labels.items[i] < end)
            return true;
    return false;
}

static void follow_definitions(Tracer *tracer, const Flow *read, bool is_direct) {
    const ValueGraph *graph = tracer->graph;
    const Place *local = read->place;
    unsigned dominating = 0;
    for (size_t i = 0; i < local->writes.count; i++) {
        Point point = local->writes.items[i].point;
        if (point.position < read->position && contains(point.region, read->position))
            dominating = point.position;
    }
    if (has_label_between(graph, dominating, read->position))
        dominating = 0;
    bool comes_round = repeats_without(graph, read->position, dominating);
    for (size_t i = 0; i < local->writes.count; i++) {
        const Write *write = &local->writes.items[i];
        if (write->point.position >= dominating &&
            (write->point.position < read->position || comes_round))
            follow(tracer, write->value, is_direct);
    }
}

static void follow_writes(Tracer *tracer, const Place *place) {
    if (!is_new(tracer, place))
        return;
    for (size_t i = 0; i < place->writes.count; i++)
        follow(tracer, place->writes.items[i].value, false);
}

/* Memory that is read as a __strong object was written as one, unless the type is NULL. */
static void follow_pointer_writes(Tracer *tracer, const Type *type) {
    bool is_strong = type && type->qualifiers.ownership == OWNERSHIP_STRONG;
    follow_writes(tracer, tracer->graph->through_pointers[is_strong]);
    if (!type)
        follow_writes(tracer, tracer->graph->through_pointers[1]);
}

static void follow_exposed(Tracer *tracer, const Type *type) {
    follow_pointer_writes(tracer, type);
    for (size_t i = 0; i < tracer->graph->places.count; i++) {
        const Place *place = tracer->graph->places.items[i];
        if (place->is_exposed &&
            (!type || type_is_retainable(type) == type_is_retainable(place->type))) {
            reach(tracer, place->memory, false);
            follow_writes(tracer, place);
        }
    }
}

static void visit(Tracer *tracer, const Flow *flow, bool is_direct) {
    reach(tracer, flow->source, is_direct);
    for (size_t i = 0; i < COUNT(flow->inputs); i++)
        follow(tracer, flow->inputs[i], is_direct);
    if (flow->reads_exposed)
        follow_exposed(tracer, flow->source->type);
    if (!flow->place)
        return;
    if (!flow->place->memory) {
        follow_definitions(tracer, flow, is_direct);
        return;
    }
    reach(tracer, flow->place->memory, is_direct);
    follow_writes(tracer, flow->place);
    if (flow->place->is_exposed)
        follow_pointer_writes(tracer, flow->place->type);
}

static void trace(Tracer *tracer, const Flow *value) {
    follow(tracer, value, true);
    while (tracer->direct.count || tracer->indirect.count) {
        Pending next = tracer->direct.count ? tracer->direct.items[--tracer->direct.count]
                                            : tracer->indirect.items[--tracer->indirect.count];
        if (is_new(tracer, next.flow))
            visit(tracer, next.flow, next.is_direct);
    }
}

static void count_cast(const Tracer *tracer, const Escape *cast, Reached reached) {
    size_t objects = 0;
    for (size_t i = 0; i < tracer->reached.count; i++)
        objects += tracer->reached.items[i].is_direct &&
                   tracer->reached.items[i].source->kind > SOURCE_GARBAGE;
    ValueSource *source = reached.source;
    bool is_transfer = cast->kind == ESCAPE_TRANSFER;
    CastCount *count = is_transfer ? &source->excuses.transfers : &source->excuses.retains;
    bool is_memory = source->kind >= SOURCE_GLOBAL;
    /* Two reads of memory may give one object, even on different passes of a loop. */
    bool repeats = repeats_without(tracer->graph, cast->point.position,
                                   is_memory ? 0 : source->point.position);
    /* Nothing but such a cast makes a function release what came as a C pointer. */
    bool is_certain = is_transfer && source->type && !type_is_retainable(source->type)
                          ? reached.is_direct || !is_memory
                          : reached.is_direct && objects == 1 && (is_transfer || !repeats);
    count->possible = repeats ? UNLIMITED : cast_count_add(count->possible, 1);
    count->certain = cast_count_add(count->certain, is_certain);
    if (tracer->reached.count == 1 && is_certain && !repeats && !cast->is_optional &&
        (source->kind <= SOURCE_CALL || source->mentions == 1) &&
        source->point.region == cast->point.region && source->point.jumps == cast->point.jumps)
        count->required = cast_count_add(count->required, 1);
}

static void raise_certainty(uint8_t *certainty, bool is_certain) {
    if (*certainty != CERTAINLY)
        *certainty = is_certain ? CERTAINLY : POSSIBLY;
}

static void apply(const Tracer *tracer, const Escape *escape, SourceFacts *facts) {
    for (size_t i = 0; i < tracer->reached.count; i++) {
        Reached reached = tracer->reached.items[i];
        Excuses *excuses = &reached.source->excuses;
        /* A transfer is also noted as reading back. */
        reached.source->plain_casts +=
            escape->kind == ESCAPE_TRANSFER
                ? -1
                : escape->kind != ESCAPE_RETAINED && escape->kind != ESCAPE_UNRETAINED;
        if (escape->kind == ESCAPE_READ_BACK)
            facts->may_read_garbage |= reached.source->kind == SOURCE_GARBAGE;
        else if (escape->kind == ESCAPE_BRIDGED)
            raise_certainty(&excuses->bridged, reached.is_direct);
        else if (escape->kind == ESCAPE_UNRETAINED)
            raise_certainty(&excuses->unretained, reached.is_direct);
        else if (escape->kind != ESCAPE_LENT)
            count_cast(tracer, escape, reached);
    }
}

/* If every cast of a kind is made exactly once, none is left to excuse a fault with, and it does
 * not matter which object each belongs to. */
static unsigned total_casts(const ValueGraph *graph, EscapeKind kind, bool *are_all_made) {
    unsigned total = 0;
    *are_all_made = true;
    for (size_t i = 0; i < graph->escapes.count; i++) {
        const Escape *cast = &graph->escapes.items[i];
        if (cast->kind != kind)
            continue;
        total =
            cast_count_add(total, repeats_without(graph, cast->point.position, 0) ? UNLIMITED : 1);
        *are_all_made &=
            cast->point.region == graph->whole && !cast->point.jumps && !cast->is_optional;
    }
    return total;
}

void value_graph_trace(const ValueGraph *graph, SourceFacts *facts) {
    facts->passes_all_retains = !graph->is_incomplete;
    for (size_t i = 0; i < graph->escapes.count; i++) {
        if (graph->escapes.items[i].kind == ESCAPE_RETAINED)
            facts->passes_all_retains &= graph->escapes.items[i].is_argument;
        Tracer tracer = {.arena = arena_create(), .graph = graph};
        trace(&tracer, graph->escapes.items[i].value);
        apply(&tracer, &graph->escapes.items[i], facts);
        arena_destroy(tracer.arena);
    }
    facts->bridged_retains = total_casts(graph, ESCAPE_RETAINED, &facts->makes_all_retains);
    facts->bridged_transfers = total_casts(graph, ESCAPE_TRANSFER, &facts->makes_all_transfers);
    for (size_t i = 0; i < graph->sources.count; i++) {
        const ValueSource *source = graph->sources.items[i];
        Excuses *excuses = &graph->sources.items[i]->excuses;
        excuses->has_only_counting_casts =
            (source->kind == SOURCE_PARAMETER || source->kind == SOURCE_CALL) &&
            !source->plain_casts &&
            (type_is_retainable(source->type) ? excuses->retains : excuses->transfers).certain;
        /* A cast out and a cast back cancel. */
        if (excuses->retains.possible && excuses->transfers.possible)
            *excuses = excuses_without_requirements(*excuses);
    }
}

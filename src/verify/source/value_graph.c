/* One walk over the source, in order of evaluation. An expression gives a Flow, which names what
 * its value may be. A read only names its place and position: which writes reach it is settled
 * later, when all are known.
 *
 * A callee that the IR no longer calls has been inlined, so its body is walked in place, with
 * variables of its own. Code that only may have been inlined, such as a block, is walked as if it
 * stood in a loop, and its casts are optional. */
#include "verify/source/graph_builder.h"

#include <limits.h>

enum { MAX_INLINED_STEPS = 100000, MAX_INLINE_DEPTH = 32 };

Point graph_next_point(GraphBuilder *builder) {
    builder->point.position++;
    return builder->point;
}

Region *graph_open_region(GraphBuilder *builder, bool is_loop) {
    Region *region =
        ARENA_BOX(builder->arena, Region, graph_next_point(builder).position, UINT_MAX);
    builder->point.region = region;
    if (is_loop)
        vec_push(builder->arena, &builder->graph.loops, region);
    return region;
}

void graph_close_region(GraphBuilder *builder, Region *region, const Region *outer) {
    region->end = graph_next_point(builder).position;
    builder->point.region = outer;
}

ValueSource *graph_add_source(GraphBuilder *builder, SourceKind kind, const Type *type) {
    ValueSource *source = ARENA_BOX(builder->arena, ValueSource, kind, graph_next_point(builder),
                                    type, .statement = builder->statement);
    vec_push(builder->arena, &builder->graph.sources, source);
    return source;
}

Flow *graph_flow_from(GraphBuilder *builder, SourceKind kind, const Type *type) {
    return ARENA_BOX(builder->arena, Flow, .source = graph_add_source(builder, kind, type));
}

Flow *graph_either(GraphBuilder *builder, const Flow *a, const Flow *b) {
    return ARENA_BOX(builder->arena, Flow, .inputs = {a, b});
}

void graph_add_escape(GraphBuilder *builder, EscapeKind kind, const Flow *value) {
    vec_push(builder->arena, &builder->graph.escapes,
             (Escape){kind, value, graph_next_point(builder),
                      .is_optional = builder->frame->is_optional});
}

static Place *place_create(GraphBuilder *builder, const Type *type) {
    Place *place = ARENA_BOX(builder->arena, Place, .type = type);
    vec_push(builder->arena, &builder->graph.places, place);
    return place;
}

Place *graph_shared_place(GraphBuilder *builder, const void *declaration, ValueSource memory) {
    Place *place = map_get_pointer(&builder->shared, declaration);
    if (!place) {
        place = place_create(builder, memory.type);
        place->memory = graph_add_source(builder, memory.kind, memory.type);
        place->memory->name = memory.name;
        place->memory->offset = memory.offset;
        map_put_pointer(builder->arena, &builder->shared, declaration, place);
    }
    place->memory->mentions++;
    return place;
}

Place *graph_declare(GraphBuilder *builder, const VarDecl *variable) {
    Place *place = place_create(builder, variable->type);
    map_put_pointer(builder->arena, builder->frame->locals, variable, place);
    return place;
}

Place *graph_variable(GraphBuilder *builder, const VarDecl *variable) {
    Place *place = map_get_pointer(builder->frame->locals, variable);
    SourceKind kind = var_has_local_storage(variable) ? SOURCE_OTHER_MEMORY : SOURCE_GLOBAL;
    return place ? place
                 : graph_shared_place(builder, variable,
                                      (ValueSource){kind, .type = variable->type,
                                                    .name = variable_symbol(variable)});
}

Place *graph_field(GraphBuilder *builder, const FieldDecl *field) {
    return field->parent->is_union
               ? NULL
               : graph_shared_place(builder, field,
                                    (ValueSource){SOURCE_FIELD, .type = field->type,
                                                  .offset = (int64_t)field->offset / 8});
}

void graph_expose(GraphBuilder *builder, Place *place) {
    if (!place)
        return;
    place->is_exposed = true;
    if (!place->memory)
        place->memory = graph_add_source(builder, SOURCE_OTHER_MEMORY, place->type);
}

bool type_is_unretained(const Type *type) {
    return type && type->qualifiers.ownership == OWNERSHIP_UNRETAINED && !type_is_class(type);
}

void graph_store(GraphBuilder *builder, Place *place, const Type *type, Flow *value) {
    if (type_is_unretained(type))
        graph_add_escape(builder, ESCAPE_UNRETAINED, value);
    if (!place)
        place = builder->graph.through_pointers[type->qualifiers.ownership == OWNERSHIP_STRONG];
    vec_push(builder->arena, &place->writes, (Write){value, graph_next_point(builder)});
}

Flow *graph_read(GraphBuilder *builder, const Place *place) {
    return ARENA_BOX(builder->arena, Flow, .place = place,
                     .position = graph_next_point(builder).position);
}

Flow *graph_read_through_pointer(GraphBuilder *builder, const Type *type) {
    Flow *value = graph_flow_from(builder, SOURCE_OTHER_MEMORY, type);
    value->reads_exposed = true;
    return value;
}

/* Returns false if it is already being walked twice over, or if there is too much. */
static bool may_enter(GraphBuilder *builder, const Stmt *code) {
    unsigned times = 0;
    for (const Frame *frame = builder->frame; frame; frame = frame->caller)
        times += frame->code == code;
    bool is_too_much =
        builder->inlined_steps > MAX_INLINED_STEPS || builder->frame->depth > MAX_INLINE_DEPTH;
    builder->graph.is_incomplete |= is_too_much;
    return code && times < 2 && !is_too_much;
}

void graph_bind_parameter(GraphBuilder *builder, const VarDecl *parameter, Flow *value) {
    Place *place = graph_declare(builder, parameter);
    graph_store(builder, place, parameter->type, value);
    if (parameter->type->qualifiers.ownership == OWNERSHIP_WEAK)
        graph_expose(builder, place);
}

typedef struct {
    const Stmt *code;
    const VarDecl *self;
    const VarVec *params;
    Map *locals;      /* those that it shares, or NULL */
    Flow **arguments; /* the receiver, then one for each parameter; NULL if they are not known */
    bool is_optional;
} Inlining;

static Flow *walk_inlined(GraphBuilder *builder, const Inlining *callee) {
    Frame *caller = builder->frame;
    Frame frame = {caller,
                   callee->code,
                   caller->depth + 1,
                   callee->locals ? callee->locals : ARENA_NEW(builder->arena, Map),
                   callee->arguments ? place_create(builder, NULL) : builder->passed,
                   caller->is_optional || callee->is_optional};
    Point outer = builder->point;
    Region *region = callee->is_optional ? graph_open_region(builder, !callee->arguments) : NULL;
    builder->frame = &frame;
    for (size_t i = !callee->self; i <= callee->params->count; i++)
        graph_bind_parameter(builder, i ? callee->params->items[i - 1] : callee->self,
                             callee->arguments ? callee->arguments[i]
                                               : graph_read(builder, builder->passed));
    graph_execute(builder, callee->code);
    builder->frame = caller;
    if (region)
        graph_close_region(builder, region, outer.region);
    builder->point.jumps = outer.jumps;
    Flow *result = NULL;
    for (size_t i = 0; callee->arguments && i < frame.result->writes.count; i++)
        result = graph_either(builder, result, frame.result->writes.items[i].value);
    return result;
}

void graph_inline_maybe(GraphBuilder *builder, const Body *body) {
    if (body && (builder->request->is_optimized || body->is_always_inlined) &&
        may_enter(builder, body->code))
        walk_inlined(builder,
                     &(Inlining){body->code, body->self, body->params, .is_optional = true});
}

const Body *graph_find_body(const GraphBuilder *builder, const char *symbol) {
    return map_get(&builder->request->index->bodies, symbol);
}

static bool is_being_walked(const GraphBuilder *builder, const Body *body) {
    const Frame *frame = builder->frame;
    while (frame && frame->code != body->code)
        frame = frame->caller;
    return frame != NULL;
}

Flow *graph_call(GraphBuilder *builder, const Expr *expr, const char *name, const Body *body,
                 Flow **arguments, size_t count) {
    bool is_inlinable =
        body && body->code && (builder->request->is_optimized || body->is_always_inlined);
    bool is_indirect =
        !name || (is_inlinable && (is_being_walked(builder, body) || count < body->params->count));
    Flow *result = NULL;
    if (is_indirect) {
        for (size_t i = 0; i <= count; i++)
            graph_store(builder, builder->passed, NULL, arguments[i]);
        graph_inline_maybe(builder, body);
        result = builder->request->is_optimized ? graph_read(builder, builder->passed) : NULL;
    } else if (is_inlinable && may_enter(builder, body->code)) {
        bool is_still_called = map_get(builder->request->called, name) != NULL;
        result = walk_inlined(builder, &(Inlining){body->code, body->self, body->params, NULL,
                                                   arguments, is_still_called});
        if (!is_still_called)
            return result;
    }
    Flow *returned = graph_flow_from(builder, SOURCE_CALL, expr->type);
    returned->source->name = name;
    returned->inputs[0] = result;
    return returned;
}

static bool calls_blocks(const GraphBuilder *builder) {
    return builder->request->is_optimized && builder->request->index->calls_blocks;
}

Flow *graph_evaluate_block(GraphBuilder *builder, const Expr *literal) {
    const BlockDecl *block = literal->block;
    if (calls_blocks(builder) && may_enter(builder, block->body))
        walk_inlined(builder, &(Inlining){block->body, NULL, &block->params, builder->frame->locals,
                                          .is_optional = true});
    return block->captures.count ? graph_flow_from(builder, SOURCE_BLOCK_LITERAL, literal->type)
                                 : builder->constant;
}

static void walk_function(GraphBuilder *builder, const Body *body) {
    Frame frame = {.code = body->code,
                   .locals = ARENA_NEW(builder->arena, Map),
                   .result = place_create(builder, NULL)};
    builder->frame = &frame;
    int64_t position = 0;
    for (size_t i = !body->self; i <= body->params->count; i++) {
        const VarDecl *parameter = i ? body->params->items[i - 1] : body->self;
        Flow *value = graph_flow_from(builder, SOURCE_PARAMETER, parameter->type);
        value->source->offset = is_passed_as_scalar(parameter->type) ? position++ : -1;
        graph_bind_parameter(builder, parameter, value);
    }
    if (builder->request->bodies->count == 1)
        graph_execute(builder, body->code);
    else
        graph_execute_conditionally(body->code, builder);
    builder->frame = NULL;
}

ValueGraph value_graph_build(Arena *arena, const ValueGraphRequest *request) {
    GraphBuilder builder = {.arena = arena, .request = request};
    builder.graph.whole = graph_open_region(&builder, false);
    builder.constant = graph_flow_from(&builder, SOURCE_CONSTANT, NULL);
    builder.passed = place_create(&builder, NULL);
    builder.passed->memory = builder.constant->source;
    for (size_t i = 0; i < COUNT(builder.graph.through_pointers); i++)
        builder.graph.through_pointers[i] = place_create(&builder, NULL);
    for (size_t i = 0; i < request->bodies->count; i++)
        walk_function(&builder, request->bodies->items[i]);
    return builder.graph;
}

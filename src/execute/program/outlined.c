/* Objective-C++. The tree lacks what cannot be lowered, so each function is known by its outline,
 * under the symbols of all its variants. Where the tree has it too, that adds its attributes and
 * the casts by which it leaves ARC. */
#include "execute/program/declarations.h"

#include "ir/runtime_table.h"
#include "tree/outline.h"
#include "tree/unit.h"

static const Prototype *prototype_in_tree(const Declarations *declarations, const char *symbol) {
    const Body *body = map_get(&declarations->bodies, symbol);
    const PrototypeVec *callees = map_get(&declarations->callees, symbol);
    return body ? body->prototype : callees ? callees->items[0] : NULL;
}

static Prototype *prototype_of_outline(Declarations *declarations, const Outline *outline,
                                       CalleeKind kind) {
    if (outline->method)
        return prototype_of_method(declarations, outline->method);
    if (!type_callee(outline->type))
        return NULL;
    Arena *arena = declarations->arena;
    const Prototype *known = outline->symbols.count && !outline->kind
                                 ? prototype_in_tree(declarations, vec_last(&outline->symbols))
                                 : NULL;
    if (known)
        return arena_copy(arena, known, sizeof *known);
    Prototype *prototype = prototype_of_type(arena, kind, type_callee(outline->type));
    prototype->lacks_attributes = true;
    prototype->member = outline->kind;
    prototype->parent = outline->parent;
    prototype->loc = outline->loc;
    if (outline->kind)
        prototype->parameters.items[0] =
            (Parameter){prototype->parameters.items[0].type, "this", .is_nonnull = true};
    size_t first = kind == CALLEE_BLOCK || outline->kind;
    if (first + outline->params.count == prototype->parameters.count)
        prototype_name_parameters(arena, prototype, &outline->params);
    return prototype;
}

static bool manages_storage(const Outline *outline) {
    return outline->lifetimes.ends || outline->lifetimes.places;
}

static bool leaves_arc(const Outline *outline) {
    bool leaves =
        outline->has_counting_casts || outline->has_raw_copies || manages_storage(outline);
    for (size_t i = 0; i < outline->callees.count; i++) {
        const StringVec *symbols = &outline->callees.items[i]->symbols;
        leaves |= symbols->count && operation_counts(runtime_call_find(symbols->items[0]).kind);
    }
    for (size_t i = 0; i < outline->inlined.count; i++)
        leaves |= manages_storage(outline->inlined.items[i]);
    return leaves;
}

static void read_code(Declarations *declarations, Body *body, const Outline *outline,
                      PrototypeVec *blocks) {
    body->is_unchecked |= leaves_arc(outline);
    for (size_t i = 0; i < outline->variables.count; i++)
        if (attribute_has(&outline->variables.items[i]->attributes, ATTR_PRECISE_LIFETIME))
            vec_push(declarations->arena, &declarations->precise_variables,
                     outline->variables.items[i]->name);
    for (size_t i = 0; i < outline->calls.count; i++) {
        const OutlinedCall *call = &outline->calls.items[i];
        if (call->method && !map_get(&declarations->callees, call->method->selector))
            declarations_add_callee(declarations, call->method->selector,
                                    prototype_of_method(declarations, call->method), body);
        else if (!call->method && type_callee(call->callee))
            declarations_add_callee(declarations, "",
                                    prototype_of_type(declarations->arena,
                                                      call->callee->kind == TYPE_BLOCK_POINTER
                                                          ? CALLEE_BLOCK
                                                          : CALLEE_FUNCTION,
                                                      type_callee(call->callee)),
                                    body);
    }
    for (size_t i = 0; i < outline->blocks.count; i++) {
        const Outline *block = outline->blocks.items[i];
        const Prototype *prototype = prototype_of_outline(declarations, block, CALLEE_BLOCK);
        if (prototype)
            vec_push(declarations->arena, blocks, prototype);
        read_code(declarations, body, block, blocks);
    }
}

static const char *key_of(Arena *arena, const Outline *outline) {
    const MethodDecl *method = outline->method;
    if (!method)
        return outline->symbols.count ? vec_last(&outline->symbols) : NULL;
    return method->interface ? method_key_of(arena, method->is_instance,
                                             method->interface->runtime_name, method->selector)
                             : NULL;
}

static void add_body(Declarations *declarations, const Outline *outline, const char *key,
                     const Prototype *prototype) {
    Arena *arena = declarations->arena;
    Body *body = map_get(&declarations->bodies, key);
    bool is_named_plainly = !outline->symbols.count ||
                            outlines_find(arena, declarations->unit->outlines, key)->count == 1;
    if (!body || !is_named_plainly)
        body = ARENA_BOX(arena, Body, key, .is_unchecked = outline->has_bridged_casts);
    PrototypeVec blocks = {0};
    read_code(declarations, body, outline, &blocks);
    if (blocks.count > body->blocks.count)
        body->blocks = blocks;
    if (!outline->method || !body->prototype)
        body->prototype = prototype;
    map_put(arena, &declarations->bodies, key, body);
    map_put_pointer(arena, &declarations->outlined, outline, body);
}

/* A thunk's first argument points into the middle of the object, so it is no constructor's or
 * destructor's. */
static void add_symbols(Declarations *declarations, const Outline *outline, Prototype *prototype) {
    Arena *arena = declarations->arena;
    for (size_t i = 0; prototype && i < outline->symbols.count; i++) {
        PrototypeVec *callees = ARENA_NEW(arena, PrototypeVec);
        vec_push(arena, callees, prototype);
        if (!prototype_begins_or_ends(prototype) || !symbol_is_thunk(outline->symbols.items[i]))
            map_put(arena, &declarations->callees, outline->symbols.items[i], callees);
    }
}

typedef struct {
    Arena *arena;
    Map callers; /* an OutlineVec by Outline */
    OutlineVec managers;
} CallGraph;

static OutlineVec *enter_in_graph(CallGraph *graph, Outline *outline) {
    OutlineVec *callers = map_get_pointer(&graph->callers, outline);
    if (callers)
        return callers;
    map_put_pointer(graph->arena, &graph->callers, outline,
                    callers = ARENA_NEW(graph->arena, OutlineVec));
    if (manages_storage(outline))
        vec_push(graph->arena, &graph->managers, outline);
    for (size_t i = 0; i < outline->callees.count + outline->blocks.count; i++) {
        Outline *inner = i < outline->callees.count
                             ? outline->callees.items[i]
                             : outline->blocks.items[i - outline->callees.count];
        OutlineVec *its_callers = enter_in_graph(graph, inner);
        vec_push(graph->arena, its_callers, outline);
    }
    return callers;
}

static void mark_storage_managers(Declarations *declarations, const OutlineVec *functions) {
    CallGraph graph = {.arena = arena_create()};
    for (size_t i = 0; i < functions->count; i++)
        enter_in_graph(&graph, functions->items[i]);
    while (graph.managers.count) {
        const Outline *manager = graph.managers.items[--graph.managers.count];
        Body *body = map_get_pointer(&declarations->outlined, manager);
        if (body)
            body->manages_storage = true;
        OutlineVec *callers = map_get_pointer(&graph.callers, manager);
        while (callers->count)
            vec_push(graph.arena, &graph.managers, callers->items[--callers->count]);
    }
    arena_destroy(graph.arena);
}

void declarations_add_outlines(Declarations *declarations) {
    const Outlines *outlines = declarations->unit->outlines;
    for (size_t i = 0; i < outlines->functions.count; i++) {
        const Outline *outline = outlines->functions.items[i];
        const char *key = key_of(declarations->arena, outline);
        Prototype *prototype = prototype_of_outline(declarations, outline, CALLEE_FUNCTION);
        add_symbols(declarations, outline, prototype);
        if (key && outline->is_defined)
            add_body(declarations, outline, key, prototype);
    }
    add_body(declarations, &outlines->file, "", NULL);
    for (size_t i = 0; i < outlines->statics.count; i++)
        if (!map_get(&declarations->variables, outlines->statics.items[i]->symbol))
            map_put(declarations->arena, &declarations->variables,
                    outlines->statics.items[i]->symbol, outlines->statics.items[i]);
    mark_storage_managers(declarations, &outlines->functions);
}

/* Only the numbers of their closures tell these apart, so the function may be any of them. */
static const Body *body_of_namesakes(const Declarations *declarations,
                                     const OutlineVec *namesakes) {
    Body *merged = ARENA_BOX(declarations->arena, Body, .name = "");
    for (size_t i = 0; i < namesakes->count; i++) {
        const Body *body = map_get_pointer(&declarations->outlined, namesakes->items[i]);
        merged->is_unchecked |= !body || body->is_unchecked;
        merged->manages_storage |= body && body->manages_storage;
        for (size_t j = 0; body && j < body->blocks.count; j++)
            vec_push(declarations->arena, &merged->blocks, body->blocks.items[j]);
    }
    return merged;
}

const Body *declarations_body(const Declarations *declarations, const char *key) {
    const Outlines *outlines = declarations->unit ? declarations->unit->outlines : NULL;
    const OutlineVec *namesakes =
        outlines ? outlines_find(declarations->arena, outlines, key) : NULL;
    if (!namesakes)
        return map_get(&declarations->bodies, key);
    const Body *body = map_get_pointer(&declarations->outlined, namesakes->items[0]);
    return body && namesakes->count > 1 ? body_of_namesakes(declarations, namesakes) : body;
}

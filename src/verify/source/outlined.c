/* In Objective-C++ each function has an outline, and only some have a whole tree. A body that the
 * tree has whole is kept, as only that shows where bridged casts lead. Any other is sketched from
 * the outline. */
#include "ir/runtime_table.h"
#include "verify/source/source.h"

void manual_lifetimes_add(ManualLifetimes *sum, ManualLifetimes more) {
    sum->begins |= more.begins;
    sum->places |= more.places;
    sum->ends_owners |= more.ends_owners;
    sum->ends += more.ends;
}

bool outline_may_count(const Outline *outline) {
    bool may = outline->has_counting_casts;
    for (size_t i = 0; i < outline->callees.count; i++) {
        const StringVec *symbols = &outline->callees.items[i]->symbols;
        may |= symbols->count && operation_counts(runtime_call_find(symbols->items[0]).kind);
    }
    return may;
}

static Prototype prototype_of_type(TypeTable *types, const Type *type) {
    const FunctionType *function = type_callee(type);
    return (Prototype){type->kind == TYPE_BLOCK_POINTER ? CALLEE_BLOCK : CALLEE_FUNCTION,
                       .type = function ? *function
                                        : (FunctionType){.result = type_unsupported(types, "")}};
}

typedef struct {
    Arena *arena;
    SourceIndex *index;
    TypeTable *types;
} Sketcher;

static void add_calls(const Sketcher *sketcher, Body *body, const Outline *outline) {
    for (size_t i = 0; i < outline->calls.count; i++) {
        const OutlinedCall *call = &outline->calls.items[i];
        const MethodDecl *method = call->method;
        CallSite site = {.loc = call->loc};
        if (!body->is_sketched && (method || call->callee->kind != TYPE_FUNCTION))
            continue;
        if (method) {
            site.selector = method->selector;
            site.prototype = method_prototype(sketcher->arena, method);
            if (method_is_direct(method) && method->interface)
                site.symbol = direct_method_key(sketcher->arena, method);
            map_put(sketcher->arena, &sketcher->index->selectors, site.selector, site.selector);
        } else {
            site.prototype = prototype_of_type(sketcher->types, call->callee);
            sketcher->index->calls_blocks |= site.prototype.kind == CALLEE_BLOCK;
        }
        vec_push(sketcher->arena, &body->calls, site);
    }
}

static void sketch(const Sketcher *sketcher, Body *body, const Outline *outline, Body *outermost) {
    *body = (Body){outline->loc,
                   body->prototype,
                   body->self,
                   body->params ? body->params : &outline->params,
                   .is_always_inlined = body->is_always_inlined || outline->is_always_inlined,
                   .has_cxx = true,
                   .is_sketched = true,
                   .outline = outline,
                   .leaves_arc = outline->has_bridged_casts || outline->has_unretained ||
                                 outline_may_count(outline),
                   .has_raw_copies = outline->has_raw_copies,
                   .variables = outline->variables};
    add_calls(sketcher, body, outline);
    sketcher->index->leaves_arc |= body->leaves_arc;
    for (size_t i = 0; i < outline->blocks.count; i++) {
        const Outline *inner = outline->blocks.items[i];
        Body *block = ARENA_BOX(sketcher->arena, Body,
                                .prototype = prototype_of_type(sketcher->types, inner->type));
        block->prototype.kind = CALLEE_BLOCK;
        vec_push(sketcher->arena, &body->children, block);
        vec_push(sketcher->arena, &outermost->blocks, block);
        if (outermost != &sketcher->index->initializers)
            vec_push(sketcher->arena, &sketcher->index->file.blocks, block);
        sketch(sketcher, block, inner, outermost);
    }
}

/* Whether the tree has all of it, and the same blocks as the outline. */
static bool is_whole(const Body *body, const Outline *outline) {
    bool is = !body->is_incomplete && body->children.count == outline->blocks.count;
    for (size_t i = 0; is && i < body->children.count; i++)
        is = is_whole(body->children.items[i], outline->blocks.items[i]);
    return is;
}

/* The tree does not say which calls are virtual. */
static void attach(const Sketcher *sketcher, Body *body, const Outline *outline) {
    body->outline = outline;
    if (body->has_cxx)
        add_calls(sketcher, body, outline);
    for (size_t i = 0; i < body->children.count; i++)
        attach(sketcher, body->children.items[i], outline->blocks.items[i]);
}

static Body *body_in_tree(const Sketcher *sketcher, const Outline *outline) {
    if (outline->method)
        return map_get_pointer(&sketcher->index->outlined, outline->method);
    const char *symbol = outline->symbols.count ? vec_last(&outline->symbols) : NULL;
    return symbol && outlines_find(sketcher->arena, sketcher->index->outlines, symbol)->count == 1
               ? map_get(&sketcher->index->bodies, symbol)
               : NULL;
}

static void add_body(const Sketcher *sketcher, const Outline *outline);

static void add_callees(const Sketcher *sketcher, const Outline *outline) {
    manual_lifetimes_add(&sketcher->index->lifetimes, outline->lifetimes);
    for (size_t i = 0; i < outline->blocks.count; i++)
        add_callees(sketcher, outline->blocks.items[i]);
    for (size_t i = 0; i < outline->callees.count; i++)
        if (!outline->callees.items[i]->symbols.count)
            add_body(sketcher, outline->callees.items[i]);
}

static void add_body(const Sketcher *sketcher, const Outline *outline) {
    if (map_get_pointer(&sketcher->index->outlined, outline))
        return;
    Body *body = body_in_tree(sketcher, outline);
    if (body && is_whole(body, outline)) {
        attach(sketcher, body, outline);
    } else {
        body = body ? body : ARENA_NEW(sketcher->arena, Body);
        sketch(sketcher, body, outline, body);
    }
    if (outline->type) {
        body->prototype = prototype_of_type(sketcher->types, outline->type);
        body->prototype.member = outline->kind;
        body->prototype.self_type = outline->parent;
    }
    map_put_pointer(sketcher->arena, &sketcher->index->outlined, outline, body);
    add_callees(sketcher, outline);
}

void source_add_outlines(Arena *arena, SourceIndex *index, TypeTable *types) {
    const Outlines *outlines = index->outlines;
    Sketcher sketcher = {arena, index, types};
    sketch(&sketcher, &index->initializers, &outlines->file, &index->initializers);
    if (!is_whole(&index->file, &outlines->file))
        for (size_t i = 0; i < index->initializers.blocks.count; i++)
            vec_push(arena, &index->file.blocks, index->initializers.blocks.items[i]);
    add_callees(&sketcher, &outlines->file);
    for (size_t i = 0; i < outlines->functions.count; i++)
        add_body(&sketcher, outlines->functions.items[i]);
    for (size_t i = 0; i < outlines->statics.count; i++)
        if (!map_get(&index->globals, outlines->statics.items[i]->symbol))
            map_put(arena, &index->globals, outlines->statics.items[i]->symbol,
                    outlines->statics.items[i]);
}

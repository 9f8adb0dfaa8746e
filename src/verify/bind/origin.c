/* An object of the IR is bound to the sources in the value graph that it may have come from: a
 * parameter by its position, a call by its callee and its place among such calls, and memory by its
 * name, offset and type. It has for certain only the excuses that all of them have. */
#include "verify/bind/bind.h"

#include "verify/bind/call_list.h"

#include <string.h>

typedef VEC(const ValueSource *) SourceVec;

typedef struct {
    Excuses excuses;
    bool has_likely;
} Candidates;

/* The likely ones come first. */
static void add_likely(Candidates *candidates, Excuses excuses) {
    candidates->excuses =
        candidates->has_likely ? excuses_of_either(candidates->excuses, excuses) : excuses;
    candidates->has_likely = true;
}

/* What is only possible of it is added to what the likely ones have. */
static void add_unlikely(Candidates *candidates, Excuses excuses) {
    Excuses possible = excuses_of_either(excuses, (Excuses){0});
    if (!excuses_equal(possible, (Excuses){0}))
        candidates->excuses = excuses_of_both(candidates->excuses, possible);
}

static SourceVec *call_sources(Binder *binder, const char *name) {
    Map *lists = &binder->origins.call_sources;
    if (!map_get(lists, name))
        map_put(binder->arena, lists, name, ARENA_NEW(binder->arena, SourceVec));
    return map_get(lists, name);
}

/* Blocks have no names, so one is told from its siblings by its calls, or presumed by its place. */
static BodyVec narrow_bodies(Binder *binder) {
    BodyVec bodies = {0};
    bool has_likely = false;
    for (size_t i = 0; i < binder->own_bodies.count; i++) {
        const Body *body = binder->own_bodies.items[i];
        if (!binder->is_outlined && find_missing_call(binder, body, &binder->origins.calls))
            continue;
        vec_push(binder->arena, &bodies, body);
        has_likely |= body == binder->likely_body;
    }
    if (bodies.count > 1 && has_likely && !binder->avoids_presuming) {
        bodies.items[0] = binder->likely_body;
        bodies.count = 1;
        binder->has_presumed = true;
    }
    return bodies.count ? bodies : binder->own_bodies;
}

static bool scope_leaves_arc(const Binder *binder) {
    bool leaves = false;
    for (size_t i = 0; i < binder->scope.count; i++)
        leaves |= binder->scope.items[i]->leaves_arc;
    return leaves;
}

static bool scope_may_count(const Binder *binder) {
    bool may = false;
    for (size_t i = 0; i < binder->scope.count; i++) {
        const Body *body = binder->scope.items[i];
        may |= body->leaves_arc && (!body->outline || outline_may_count(body->outline));
    }
    return may;
}

/* The graph has no part of a body without code, and does not follow references into callees. */
static bool hides_flows(const Binder *binder) {
    bool hides = false;
    for (size_t i = 0; i < binder->scope.count; i++) {
        const Body *body = binder->scope.items[i];
        bool is_own = i < binder->own_bodies.count;
        hides |= (body->is_sketched && (is_own || body->leaves_arc)) ||
                 (body->has_cxx && binder->is_optimized);
    }
    return hides;
}

void bind_origins(Binder *binder) {
    Origins *origins = &binder->origins;
    *origins = (Origins){0};
    /* An optimiser may also inline a function that is only called through a pointer. */
    bool may_leave_arc =
        scope_leaves_arc(binder) || (binder->is_optimized && binder->module->source.leaves_arc);
    if (binder->facts.is_manual || !binder->own_bodies.count || !may_leave_arc)
        return;
    origins->calls = list_calls(binder->arena, binder->function);
    BodyVec bodies = narrow_bodies(binder);
    origins->graph = value_graph_build(binder->arena,
                                       &(ValueGraphRequest){&binder->module->source, &bodies,
                                                            &origins->calls, binder->is_optimized});
    value_graph_trace(&origins->graph, &binder->facts);
    for (size_t i = 0; i < origins->graph.sources.count; i++) {
        const ValueSource *source = origins->graph.sources.items[i];
        if (source->kind != SOURCE_CALL)
            continue;
        SourceVec *sources = call_sources(binder, source->name ? source->name : "");
        vec_push(binder->arena, sources, source);
    }
    origins->graph.is_incomplete |= hides_flows(binder);
    origins->graph.is_incomplete &= scope_leaves_arc(binder);
    origins->may_count = !origins->graph.is_incomplete || scope_may_count(binder);
    if (!origins->graph.is_incomplete || !origins->may_count)
        return;
    binder->facts.bridged_retains = binder->facts.bridged_transfers = UNLIMITED;
    binder->facts.makes_all_retains = binder->facts.makes_all_transfers = false;
}

/* A static local is "f.x", and LLVM may add to that. */
static bool names_global(LLVMValueRef global, const char *name) {
    const char *symbol = plain_symbol(value_name(global)), *found = strstr(symbol, name);
    for (; *name && found; found = strstr(found + 1, name))
        if ((found == symbol || found[-1] == '.') && strchr(".", found[strlen(name)]))
            return true;
    return false;
}

static bool is_scalar_global(LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) && ir_type_is_pointer(LLVMGlobalGetValueType(global));
}

typedef enum { CANNOT_BE, MAY_BE, IS_LIKELY } Match;

static Match match_memory(const ValueSource *source, const Origin *origin) {
    const Type *type = source->type;
    bool is_weak = type && type->qualifiers.ownership == OWNERSHIP_WEAK;
    if (source->kind < SOURCE_GLOBAL || (type && is_weak != (origin->kind == ORIGIN_WEAK_SLOT)))
        return CANNOT_BE;
    if (type && origin->type && type_is_retainable(type) != type_is_retainable(origin->type))
        return CANNOT_BE;
    bool is_there = !origin->has_offset || origin->offset == source->offset;
    Match match = IS_LIKELY;
    if (source->kind == SOURCE_GLOBAL && origin->has_offset)
        match = !origin->value                              ? (origin->type ? CANNOT_BE : MAY_BE)
                : names_global(origin->value, source->name) ? IS_LIKELY
                                                            : CANNOT_BE;
    else if (source->kind == SOURCE_IVAR)
        match = is_there && !origin->value ? IS_LIKELY : CANNOT_BE;
    else if (source->kind == SOURCE_FIELD ? !is_there || is_scalar_global(origin->value)
                                          : is_scalar_global(origin->value))
        match = MAY_BE;
    /* Integers, structs and the results of arithmetic are hardly ever objects. */
    bool holds_object = (source->kind != SOURCE_ARITHMETIC && (!type || type_is_pointer(type))) ||
                        source->excuses.transfers.possible;
    return match == IS_LIKELY && !holds_object ? MAY_BE : match;
}

static Excuses excuses_of_memory(const Binder *binder, const Origin *origin) {
    const Origins *origins = &binder->origins;
    size_t matches = 0;
    Candidates likely = {0}, all = {0};
    for (size_t i = 0; i < origins->graph.sources.count; i++) {
        const ValueSource *source = origins->graph.sources.items[i];
        Match match = match_memory(source, origin);
        if (match == IS_LIKELY)
            add_likely(&likely, source->kind <= SOURCE_IVAR
                                    ? source->excuses
                                    : excuses_without_requirements(source->excuses));
        matches += match != CANNOT_BE;
        if (match != CANNOT_BE)
            add_unlikely(&all, source->excuses);
    }
    /* Several expressions may read one object, so what is possible adds up. */
    Excuses excuses = excuses_of_both(likely.excuses, all.excuses);
    excuses.retains.possible = all.excuses.retains.possible;
    excuses.transfers.possible = all.excuses.transfers.possible;
    /* Only a declared type shows that the read is not one of the compiler's own. */
    if (origin->type && !binder->is_optimized && matches == 1) {
        excuses.retains.required = likely.excuses.retains.required;
        excuses.transfers.required = likely.excuses.transfers.required;
    }
    return excuses;
}

static Excuses excuses_of_kind(const Origins *origins, SourceKind kind, int64_t offset) {
    Candidates candidates = {0};
    for (size_t i = 0; i < origins->graph.sources.count; i++) {
        const ValueSource *source = origins->graph.sources.items[i];
        if (source->kind == kind && (offset < 0 || source->offset == offset))
            add_likely(&candidates, source->excuses);
    }
    return candidates.excuses;
}

static Excuses excuses_of_parameter(const Binder *binder, LLVMValueRef parameter) {
    const Convention *convention = binder->convention;
    unsigned index = 0, position = 0, scalars = 0;
    while (LLVMGetParam(binder->function, index) != parameter)
        index++;
    for (unsigned i = 0; i < convention->argument_count; i++) {
        position += i < index && convention->arguments[i].type;
        scalars += convention->arguments[i].type != NULL;
    }
    const Body *body = binder->own_bodies.items[0];
    unsigned declared = body->self != NULL;
    for (size_t i = 0; i < body->params->count; i++)
        declared += is_passed_as_scalar(body->params->items[i]->type);
    Excuses in_struct = excuses_of_memory(binder, &(Origin){.kind = ORIGIN_MEMORY});
    if (scalars != declared) {
        Candidates candidates = {excuses_of_kind(&binder->origins, SOURCE_PARAMETER, -1), true};
        add_unlikely(&candidates, in_struct);
        return excuses_without_requirements(candidates.excuses);
    }
    if (!convention->arguments[index].type)
        return in_struct;
    Excuses excuses = excuses_of_kind(&binder->origins, SOURCE_PARAMETER, position);
    /* A direct method does nothing for nil. An optimiser that sees all callers may use what they
     * pass instead. */
    return convention->is_direct || (binder->is_optimized && symbol_is_local(binder->function))
               ? excuses_without_requirements(excuses)
               : excuses;
}

/* An optimiser may move blocks, and operands may be evaluated in either order. */
static bool is_order_certain(const Binder *binder, const CallList *calls, const SourceVec *sources,
                             size_t position) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(calls->items[position]);
    for (size_t i = 0; i < calls->count; i++)
        if (i != position &&
            (sources->items[i]->statement == sources->items[position]->statement ||
             (binder->is_optimized && LLVMGetInstructionParent(calls->items[i]) != block)))
            return false;
    return true;
}

/* Calls that an optimiser has made direct or merged, and those of objc_msgSend by its own name. */
static void add_disguised_calls(const Origins *origins, LLVMValueRef call, bool is_unnamed,
                                Candidates *candidates) {
    bool is_message = operation_of(call).kind == OP_MESSAGE;
    Candidates indirect = {0}, named = {0};
    for (size_t i = 0; i < origins->graph.sources.count; i++) {
        const ValueSource *source = origins->graph.sources.items[i];
        if (source->kind != SOURCE_CALL)
            continue;
        if (!source->name || (is_message && runtime_call_find(source->name).traits & CALL_SENDS))
            add_likely(&indirect, excuses_without_requirements(source->excuses));
        else
            add_likely(&named, source->excuses);
    }
    bool has_own = candidates->has_likely;
    (has_own ? add_unlikely : add_likely)(candidates, indirect.excuses);
    if (is_unnamed ? is_message : !has_own)
        add_unlikely(candidates, named.excuses);
}

static Excuses excuses_of_call(Binder *binder, LLVMValueRef call) {
    Origins *origins = &binder->origins;
    const char *name = called_name(binder->arena, call);
    const CallList *calls = map_get(&origins->calls, name);
    const SourceVec *sources = call_sources(binder, name);
    Candidates candidates = {0};
    bool returns_struct = !ir_type_is_pointer(LLVMTypeOf(call));
    for (size_t i = 0; i < sources->count; i++) {
        add_likely(&candidates, sources->items[i]->excuses);
        returns_struct |= !type_is_scalar(sources->items[i]->type);
    }
    size_t position = 0;
    while (calls->items[position] != call)
        position++;
    if (calls->count != sources->count) {
        add_disguised_calls(origins, call, !*name, &candidates);
    } else if (is_order_certain(binder, calls, sources, position)) {
        candidates.excuses = sources->items[position]->excuses;
    } else if (!binder->avoids_presuming &&
               !excuses_equal(candidates.excuses, sources->items[position]->excuses)) {
        candidates.excuses = sources->items[position]->excuses;
        binder->has_presumed = true;
    }
    if (returns_struct)
        return excuses_of_both(candidates.excuses,
                               excuses_of_memory(binder, &(Origin){.kind = ORIGIN_MEMORY}));
    /* An optimiser that sees the callee may use what it returns instead. */
    LLVMValueRef callee = called_function(call);
    return binder->is_optimized && !(callee && LLVMIsDeclaration(callee))
               ? excuses_without_requirements(candidates.excuses)
               : candidates.excuses;
}

/* An outlined @finally reads its owner's variables as memory. */
static Excuses excuses_of_any(const Origins *origins) {
    Candidates candidates = {0};
    for (size_t i = 0; i < origins->graph.sources.count; i++)
        add_unlikely(&candidates, origins->graph.sources.items[i]->excuses);
    return candidates.excuses;
}

static Excuses find_excuses(Binder *binder, const Origin *origin) {
    const Origins *origins = &binder->origins;
    CastCount any = {.possible = origins->may_count ? UNLIMITED : 0};
    if (origins->graph.is_incomplete)
        return (Excuses){any, any, POSSIBLY, POSSIBLY, false};
    if (binder->is_outlined && origin->kind != ORIGIN_CALL)
        return excuses_of_any(origins);
    switch (origin->kind) {
    case ORIGIN_PARAMETER: return excuses_of_parameter(binder, origin->value);
    case ORIGIN_CALL: return excuses_of_call(binder, origin->value);
    case ORIGIN_BLOCK_LITERAL: return excuses_of_kind(origins, SOURCE_BLOCK_LITERAL, -1);
    default: return excuses_of_memory(binder, origin);
    }
}

Excuses bind_origin(Binder *binder, const Origin *origin) {
    Origins *origins = &binder->origins;
    if (!origins->graph.escapes.count && !origins->graph.is_incomplete)
        return (Excuses){0};
    const int64_t key[] = {origin->kind, origin->has_offset, (intptr_t)origin->value,
                           (intptr_t)origin->type, origin->offset};
    Excuses *excuses = map_get_bytes(&origins->answers, key, sizeof key);
    if (excuses)
        return *excuses;
    excuses = ARENA_NEW(binder->arena, Excuses);
    *excuses = find_excuses(binder, origin);
    if (binder->facts.makes_all_retains)
        excuses->retains.certain = excuses->retains.possible;
    if (binder->facts.makes_all_transfers)
        excuses->transfers.certain = excuses->transfers.possible;
    map_put_bytes(binder->arena, &origins->answers, key, sizeof key, excuses);
    return *excuses;
}

/* A forward data flow whose state is the set of holders. Running it over every block for every
 * reference would be quadratic, so it moves by regions of the dominator tree (region.h): a region
 * that mentions no holder is crossed in one step, from its top to its exits, and so is a chain of
 * them. */
#include "explain/trace.h"

#include "explain/mentions.h"
#include "ir/builder.h"

#include <sys/param.h>

/* What an operation does to a reference: at its result, or at its first argument. */
typedef enum { NOWHERE, IN_RESULT, IN_OBJECT, IN_SLOT } Site;

static const struct {
    Site begins, ends;
} effects[OP_COUNT] = {
    [OP_RETAIN] = {IN_RESULT, NOWHERE},        [OP_RETAIN_BLOCK] = {IN_RESULT, NOWHERE},
    [OP_RETAIN_RESULT] = {IN_RESULT, NOWHERE}, [OP_LOAD_WEAK_RETAINED] = {IN_RESULT, NOWHERE},
    [OP_POOL_PUSH] = {IN_RESULT, NOWHERE},     [OP_RELEASE] = {NOWHERE, IN_OBJECT},
    [OP_AUTORELEASE] = {NOWHERE, IN_OBJECT},   [OP_AUTORELEASE_RESULT] = {NOWHERE, IN_OBJECT},
    [OP_POOL_POP] = {NOWHERE, IN_OBJECT},      [OP_BLOCK_DISPOSE] = {NOWHERE, IN_OBJECT},
    [OP_STORE_STRONG] = {IN_SLOT, IN_SLOT},    [OP_STORE_WEAK] = {IN_SLOT, IN_SLOT},
    [OP_INIT_WEAK] = {IN_SLOT, NOWHERE},       [OP_COPY_WEAK] = {IN_SLOT, NOWHERE},
    [OP_MOVE_WEAK] = {IN_SLOT, NOWHERE},       [OP_BLOCK_ASSIGN] = {IN_SLOT, NOWHERE},
    [OP_DESTROY_WEAK] = {NOWHERE, IN_SLOT},
};

typedef VEC(Place) Holders;

typedef struct {
    Tracer *tracer;
    Mentions *mentions;
    Arena *arena; /* for this trace alone */
    Map at_entry; /* region -> Holders */
    VEC(const Region *) pending;
    Fate fate;
} Trace;

bool trace_kind_begins(OperationKind kind) {
    return effects[kind].begins != NOWHERE;
}

bool trace_kind_ends(OperationKind kind) {
    return effects[kind].ends != NOWHERE;
}

static Place value_holder(LLVMValueRef value) {
    return (Place){ir_strip_conversions(value), THE_VALUE};
}

static Place holder_at(Tracer *tracer, LLVMValueRef call, Site site) {
    if (site == IN_RESULT)
        return value_holder(call);
    LLVMValueRef argument = LLVMGetOperand(call, 0);
    return site == IN_OBJECT ? value_holder(argument) : place_of(&tracer->places, argument);
}

static bool holds(const Holders *holders, Place place) {
    for (size_t i = 0; i < holders->count; i++)
        if ((holders->items[i].offset == THE_VALUE) == (place.offset == THE_VALUE) &&
            places_may_meet(holders->items[i], place))
            return true;
    return false;
}

static size_t find_holder(const Holders *holders, Place place) {
    size_t i = 0;
    while (i < holders->count &&
           (holders->items[i].base != place.base || holders->items[i].offset != place.offset))
        i++;
    return i;
}

/* Returns whether that changed anything. A store somewhere in an array clears nothing. */
static bool set_holding(Trace *trace, Holders *holders, Place place, bool is_holding) {
    size_t position = find_holder(holders, place);
    if ((position < holders->count) == is_holding || (!is_holding && place.offset == ANY_OFFSET))
        return false;
    if (is_holding)
        vec_push(trace->arena, holders, place);
    else
        holders->items[position] = holders->items[--holders->count];
    return true;
}

static void add_ender(Trace *trace, ExplainedOperation *operation) {
    OperationVec *enders = &trace->fate.enders;
    for (size_t i = 0; i < enders->count; i++)
        if (enders->items[i] == operation)
            return;
    trace->fate.is_cut_short = enders->count == TRACE_MOST_ENDERS;
    if (!trace->fate.is_cut_short)
        vec_push(trace->tracer->places.arena, enders, operation);
}

/* The place that an operation empties, or that holds the object it gives up. */
static bool emptied_place(Tracer *tracer, LLVMValueRef call, OperationKind kind, Place *place) {
    LLVMValueRef pointer =
        effects[kind].ends ? ir_strip_conversions(LLVMGetOperand(call, 0)) : NULL;
    if (effects[kind].ends == IN_OBJECT)
        pointer = LLVMIsALoadInst(pointer) ? LLVMGetOperand(pointer, 0) : NULL;
    if (pointer)
        *place = place_of(&tracer->places, pointer);
    return pointer != NULL;
}

/* The operations that empty the fields of a helper's argument, in it or in its own helpers. */
typedef struct {
    ExplainedOperation *operation;
    int64_t offset;
} Clearing;

typedef struct {
    VEC(Clearing) all;
    Map at; /* the bytes of an offset -> OperationVec */
} Clearings;

static void add_clearing(Arena *arena, Clearings *clearings, Clearing clearing) {
    OperationVec *there = map_get_bytes(&clearings->at, &clearing.offset, sizeof clearing.offset);
    if (!there) {
        there = ARENA_NEW(arena, OperationVec);
        map_put_bytes(arena, &clearings->at, &clearing.offset, sizeof clearing.offset, there);
    }
    vec_push(arena, there, clearing.operation);
    vec_push(arena, &clearings->all, clearing);
}

/* NULL if the callee is no helper. */
static const Clearings *clearings_of(Tracer *tracer, LLVMValueRef call_of_helper) {
    LLVMValueRef helper = ir_strip_conversions(LLVMGetCalledValue(call_of_helper));
    Clearings *clearings = map_get_pointer(&tracer->clearings, helper);
    if (clearings || !code_is_helper(map_get_pointer(tracer->code_records, helper)))
        return clearings;
    Arena *arena = tracer->places.arena;
    clearings = ARENA_NEW(arena, Clearings);
    for (LLVMValueRef call = first_instruction(helper); call; call = next_instruction(call)) {
        if (!LLVMIsACallInst(call) || !LLVMGetNumArgOperands(call))
            continue;
        ExplainedOperation *operation = map_get_pointer(tracer->operation_at, call);
        Place place = place_of(&tracer->places, LLVMGetOperand(call, 0));
        if ((operation && !emptied_place(tracer, call, operation->kind, &place)) ||
            place.base != LLVMGetParam(helper, 0))
            continue;
        const Clearings *inner = operation ? NULL : clearings_of(tracer, call);
        if (operation)
            add_clearing(arena, clearings, (Clearing){operation, place.offset});
        for (size_t i = 0; inner && i < inner->all.count; i++)
            add_clearing(arena, clearings,
                         (Clearing){inner->all.items[i].operation,
                                    place_within(place, inner->all.items[i].offset).offset});
    }
    map_put_pointer(arena, &tracer->clearings, helper, clearings);
    return clearings;
}

static bool ends_at_offset(Trace *trace, const Clearings *clearings, int64_t offset) {
    const OperationVec *there = map_get_bytes(&clearings->at, &offset, sizeof offset);
    for (size_t i = 0; there && i < there->count && !trace->fate.is_cut_short; i++)
        add_ender(trace, there->items[i]);
    return there != NULL;
}

/* A struct's fields are released by a helper that gets its address. */
static bool ends_in_helper(Trace *trace, const Holders *holders, LLVMValueRef call) {
    const Clearings *clearings = clearings_of(trace->tracer, call);
    Place given = place_of(&trace->tracer->places, LLVMGetOperand(call, 0));
    bool ends = false;
    for (size_t i = 0; clearings && i < holders->count; i++) {
        Place holder = holders->items[i];
        if (holder.offset == THE_VALUE || holder.base != given.base)
            continue;
        if (holder.offset != ANY_OFFSET && given.offset != ANY_OFFSET) {
            ends |= ends_at_offset(trace, clearings, holder.offset - given.offset);
            ends |= ends_at_offset(trace, clearings, ANY_OFFSET);
            continue;
        }
        for (size_t j = 0; j < clearings->all.count && !trace->fate.is_cut_short; j++)
            add_ender(trace, clearings->all.items[j].operation);
        ends |= clearings->all.count != 0;
    }
    return ends;
}

static void step_call(Trace *trace, Holders *holders, LLVMValueRef call) {
    Tracer *tracer = trace->tracer;
    ExplainedOperation *operation = map_get_pointer(tracer->operation_at, call);
    unsigned count = LLVMGetNumArgOperands(call);
    if (operation && !operation->is_attached) {
        Site site = effects[operation->kind].ends;
        if (site && holds(holders, holder_at(tracer, call, site))) {
            add_ender(trace, operation);
            holders->count = 0;
        }
        return;
    }
    for (unsigned i = 0; i < count; i++)
        trace->fate.is_passed |= holds(holders, value_holder(LLVMGetOperand(call, i)));
    if (count && ends_in_helper(trace, holders, call))
        holders->count = 0;
}

static void step_return(Trace *trace, const Holders *holders, LLVMValueRef instruction) {
    if (LLVMGetNumOperands(instruction))
        trace->fate.is_returned |= holds(holders, value_holder(LLVMGetOperand(instruction, 0)));
    for (size_t i = 0; i < holders->count; i++)
        if (holders->items[i].offset != THE_VALUE &&
            !place_is_local(&trace->tracer->places, holders->items[i]))
            trace->fate.left_in = holders->items[i];
}

static void step(Trace *trace, Holders *holders, LLVMValueRef instruction) {
    Places *places = &trace->tracer->places;
    bool yields_it = false;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        yields_it = holds(holders, place_of(places, LLVMGetOperand(instruction, 0)));
        break;
    case LLVMSelect:
        yields_it = holds(holders, value_holder(LLVMGetOperand(instruction, 1))) ||
                    holds(holders, value_holder(LLVMGetOperand(instruction, 2)));
        break;
    case LLVMStore:
        set_holding(trace, holders, place_of(places, LLVMGetOperand(instruction, 1)),
                    holds(holders, value_holder(LLVMGetOperand(instruction, 0))));
        break;
    case LLVMCall:
    case LLVMInvoke: step_call(trace, holders, instruction); break;
    case LLVMRet: step_return(trace, holders, instruction); break;
    default: break;
    }
    if (yields_it)
        set_holding(trace, holders, value_holder(instruction), true);
}

static bool is_dead_value(Trace *trace, Place holder, size_t position) {
    return holder.offset == THE_VALUE &&
           !mentions_value_is_live(trace->mentions, (LLVMValueRef)holder.base, position);
}

static void drop_dead_values(Trace *trace, Holders *holders, size_t position) {
    for (size_t i = holders->count; i--;)
        if (is_dead_value(trace, holders->items[i], position))
            holders->items[i] = holders->items[--holders->count];
}

/* In a loop, a block makes its own values anew. */
static bool lasts_into(Trace *trace, Place holder, const Region *region) {
    return !is_dead_value(trace, holder, region->start) &&
           (holder.offset != THE_VALUE ||
            LLVMGetInstructionParent((LLVMValueRef)holder.base) != region->node->block);
}

/* `from` is NULL if the jump mentions no holder. */
static void flow_into(Trace *trace, const Holders *holders, const Region *from, const Region *to) {
    Holders *entry = map_get_pointer(&trace->at_entry, to);
    if (!entry) {
        entry = ARENA_NEW(trace->arena, Holders);
        map_put_pointer(trace->arena, &trace->at_entry, to, entry);
    }
    bool has_grown = false;
    for (size_t i = 0; i < holders->count; i++)
        if (lasts_into(trace, holders->items[i], to))
            has_grown |= set_holding(trace, entry, holders->items[i], true);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to->node->block); from && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        if (holds(holders, value_holder(mentions_phi_input(trace->mentions, phi, from))))
            has_grown |= set_holding(trace, entry, value_holder(phi), true);
    if (has_grown)
        vec_push(trace->arena, &trace->pending, to);
}

/* A return concerns every holder. */
static size_t next_mention(const Trace *trace, const Holders *holders, size_t from) {
    size_t next = positions_next(&trace->mentions->returns, from);
    for (size_t i = 0; i < holders->count; i++) {
        size_t own = mentions_next(trace->mentions, holders->items[i], from);
        next = MIN(next, own);
    }
    return next;
}

/* The smallest region that holds every mention in `outer`, or NULL if there is none. */
static const Region *region_of_mentions(const Trace *trace, const Holders *holders,
                                        const Region *outer) {
    size_t first = next_mention(trace, holders, outer->start), last = first;
    if (first >= outer->end)
        return NULL;
    for (size_t i = 0; i <= holders->count; i++) {
        size_t own = i < holders->count
                         ? mentions_previous(trace->mentions, holders->items[i], outer->end)
                         : positions_previous(&trace->mentions->returns, outer->end);
        last = own == NO_POSITION ? last : MAX(last, own);
    }
    return regions_around(&trace->mentions->regions, first, last);
}

/* Runs from a position to the end of the region's own block, and passes the result on. */
static void run_block(Trace *trace, Holders holders, const Region *region, size_t position) {
    holders.items = arena_copy(trace->arena, holders.items, holders.count * sizeof(Place));
    holders.capacity = holders.count;
    for (; holders.count && position < region->block_end; position++) {
        drop_dead_values(trace, &holders, position);
        position = next_mention(trace, &holders, position);
        if (position >= region->block_end)
            break;
        step(trace, &holders, trace->mentions->regions.instructions.items[position].instruction);
    }
    const IndexVec *successors = &region->node->successors;
    for (size_t i = 0; holders.count && i < successors->count; i++)
        flow_into(trace, &holders, region, &trace->mentions->regions.all[successors->items[i]]);
}

/* The holders pass unchanged through all of a region that lies outside their mentions. */
static void run_region(Trace *trace, const Region *region) {
    Holders holders = *(const Holders *)map_get_pointer(&trace->at_entry, region);
    if (region->leap.to && next_mention(trace, &holders, region->leap.start) >= region->leap.end) {
        flow_into(trace, &holders, NULL, region->leap.to);
        return;
    }
    const Region *inner = region_of_mentions(trace, &holders, region);
    if (inner == region) {
        run_block(trace, holders, region, region->start);
        return;
    }
    if (inner)
        flow_into(trace, &holders, NULL, inner);
    for (size_t i = 0; i < region->exits.count; i++)
        if (region_leaves_around(region, inner, region->exits.items[i]))
            flow_into(trace, &holders, NULL, region->exits.items[i]);
}

static Mentions *mentions_around(Tracer *tracer, LLVMValueRef call) {
    LLVMValueRef function = function_of(call);
    Mentions *mentions = map_get_pointer(&tracer->mentions, function);
    if (!mentions) {
        mentions = mentions_find(&tracer->places, function);
        map_put_pointer(tracer->places.arena, &tracer->mentions, function, mentions);
    }
    return mentions;
}

Fate trace_place(Tracer *tracer, LLVMValueRef call, Place place) {
    Trace trace = {tracer, mentions_around(tracer, call), .arena = arena_create()};
    size_t position = mentions_position_of_call(trace.mentions, call);
    run_block(&trace, (Holders){&place, 1, 1},
              trace.mentions->regions.instructions.items[position].region, position + 1);
    for (size_t i = 0; i < trace.pending.count && !trace.fate.is_cut_short; i++)
        run_region(&trace, trace.pending.items[i]);
    arena_destroy(trace.arena);
    return trace.fate;
}

Fate trace_call(Tracer *tracer, LLVMValueRef call, OperationKind kind) {
    Site site = trace_kind_begins(kind) ? effects[kind].begins : IN_RESULT;
    return trace_place(tracer, call, holder_at(tracer, call, site));
}

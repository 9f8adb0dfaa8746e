#include "explain/trace.h"

#include "ir/builder.h"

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

/* A value that holds the reference is written as a place with this offset. */
#define THE_VALUE INT64_MAX

typedef VEC(Place) Holders;

typedef struct {
    Tracer *tracer;
    Arena *arena; /* for this trace alone */
    Map at_entry; /* block -> Holders */
    VEC(LLVMBasicBlockRef) pending;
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

void operations_add_once(Arena *arena, OperationVec *operations, ExplainedOperation *operation) {
    for (size_t i = 0; i < operations->count; i++)
        if (operations->items[i] == operation)
            return;
    vec_push(arena, operations, operation);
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

/* A struct's fields are released by a helper that is given its address, or by that one's helpers.
 */
static bool ends_in_helper(Trace *trace, const Holders *holders, LLVMValueRef helper, Place given) {
    Tracer *tracer = trace->tracer;
    if (!code_is_helper(map_get_pointer(tracer->code_records, helper)))
        return false;
    bool ends = false;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(helper); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef call = LLVMGetFirstInstruction(block); call;
             call = LLVMGetNextInstruction(call)) {
            if (!LLVMIsACallInst(call) || !LLVMGetNumArgOperands(call))
                continue;
            ExplainedOperation *operation = map_get_pointer(tracer->operation_at, call);
            Place inner = place_of(&tracer->places, LLVMGetOperand(call, 0));
            if ((operation && !emptied_place(tracer, call, operation->kind, &inner)) ||
                inner.base != LLVMGetParam(helper, 0))
                continue;
            Place outer = place_within(given, inner.offset);
            if (!operation) {
                ends |= ends_in_helper(trace, holders,
                                       ir_strip_conversions(LLVMGetCalledValue(call)), outer);
            } else if (holds(holders, outer)) {
                operations_add_once(tracer->places.arena, &trace->fate.enders, operation);
                ends = true;
            }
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
            operations_add_once(tracer->places.arena, &trace->fate.enders, operation);
            holders->count = 0;
        }
        return;
    }
    for (unsigned i = 0; i < count; i++)
        trace->fate.is_passed |= holds(holders, value_holder(LLVMGetOperand(call, i)));
    if (count && ends_in_helper(trace, holders, ir_strip_conversions(LLVMGetCalledValue(call)),
                                place_of(&tracer->places, LLVMGetOperand(call, 0))))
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
    case LLVMPHI: return; /* decided on the way in */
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
    set_holding(trace, holders, (Place){instruction, THE_VALUE}, yields_it);
}

static void flow_into(Trace *trace, const Holders *holders, LLVMBasicBlockRef from,
                      LLVMBasicBlockRef to) {
    Holders *entry = map_get_pointer(&trace->at_entry, to);
    if (!entry) {
        entry = ARENA_NEW(trace->arena, Holders);
        map_put_pointer(trace->arena, &trace->at_entry, to, entry);
    }
    bool has_grown = false;
    for (size_t i = 0; i < holders->count; i++)
        has_grown |= set_holding(trace, entry, holders->items[i], true);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == from &&
                holds(holders, value_holder(LLVMGetIncomingValue(phi, i))))
                has_grown |= set_holding(trace, entry, value_holder(phi), true);
    if (has_grown)
        vec_push(trace->arena, &trace->pending, to);
}

/* Runs from `instruction`, which may be NULL, to the end of the block, and passes the result on. */
static void run_block(Trace *trace, Holders holders, LLVMBasicBlockRef block,
                      LLVMValueRef instruction) {
    holders.items = arena_copy(trace->arena, holders.items, holders.count * sizeof(Place));
    holders.capacity = holders.count;
    for (; instruction && holders.count; instruction = LLVMGetNextInstruction(instruction))
        step(trace, &holders, instruction);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; holders.count && i < LLVMGetNumSuccessors(terminator); i++)
        flow_into(trace, &holders, block, LLVMGetSuccessor(terminator, i));
}

Fate trace_place(Tracer *tracer, LLVMValueRef call, Place place) {
    Trace trace = {tracer, .arena = arena_create()};
    run_block(&trace, (Holders){&place, 1, 1}, LLVMGetInstructionParent(call),
              LLVMGetNextInstruction(call));
    for (size_t i = 0; i < trace.pending.count; i++) {
        LLVMBasicBlockRef block = trace.pending.items[i];
        const Holders *entry = map_get_pointer(&trace.at_entry, block);
        run_block(&trace, *entry, block, LLVMGetFirstInstruction(block));
    }
    arena_destroy(trace.arena);
    return trace.fate;
}

Fate trace_call(Tracer *tracer, LLVMValueRef call, OperationKind kind) {
    Site site = trace_kind_begins(kind) ? effects[kind].begins : IN_RESULT;
    return trace_place(tracer, call, holder_at(tracer, call, site));
}

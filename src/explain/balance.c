/* Pairs each operation that begins a reference with those that end it. Within a function, trace.c
 * follows the reference. One that is left in an ivar or a capture is paired with the operation that
 * clears that field, in .cxx_destruct or in the dispose helper. One that a struct's helper leaves
 * in its argument is followed on from each call of the helper. */
#include "explain/balance.h"

#include "explain/trace.h"
#include "ir/builder.h"
#include "tree/tree.h"

#include <stdlib.h>

/* A reference that a helper leaves in the struct that it is given. */
typedef struct Deposit {
    ExplainedOperation *operation;
    int64_t offset;
    const struct Deposit *next;
} Deposit;

typedef struct {
    Arena *arena;
    Tracer tracer;
    Map pairs;    /* the bytes of a beginning and of its end */
    Map clearers; /* a field_key -> OperationVec */
    Map deposits; /* a helper's first parameter -> Deposit */
} Balancer;

OperationKind balance_effective_kind(LLVMValueRef call, OperationKind kind) {
    if (kind != OP_STORE_STRONG && kind != OP_STORE_WEAK)
        return kind;
    if (!LLVMIsNull(ir_strip_conversions(LLVMGetOperand(call, 1))))
        return kind;
    return kind == OP_STORE_STRONG ? OP_RELEASE : OP_DESTROY_WEAK;
}

static void pair(Balancer *balancer, ExplainedOperation *beginning, ExplainedOperation *end) {
    const size_t key[] = {beginning->id, end->id};
    if (map_get_bytes(&balancer->pairs, key, sizeof key))
        return;
    map_put_bytes(balancer->arena, &balancer->pairs, key, sizeof key, end);
    vec_push(balancer->arena, &beginning->balanced_by, end);
    vec_push(balancer->arena, &end->balances, beginning);
}

/* Names the ivar of a method's operation, or the capture of a helper's; NULL for any other. */
static const char *field_key(Arena *arena, const ExplainedOperation *operation) {
    const CodeRecord *record = operation->function->record;
    const char *field = operation->reason.subject;
    if (field && record->method)
        return arena_printf(arena, "%s %s", record->method->interface->name, field);
    if (field && code_is_helper(record))
        return arena_printf(arena, "%u:%u %s", record->loc.line, record->loc.column, field);
    return NULL;
}

/* An ivar is cleared in .cxx_destruct, and a capture in the helper that goes with its copier. */
static void note_if_clearer(Balancer *balancer, ExplainedOperation *operation) {
    SpecSection clearing = operation->function->record->method ? SPEC_DEALLOC : SPEC_BLOCKS;
    bool clears = trace_kind_ends(operation->kind) && operation->reason.section == clearing;
    const char *key = clears ? field_key(balancer->arena, operation) : NULL;
    if (!key)
        return;
    OperationVec *clearers = map_get(&balancer->clearers, key);
    if (!clearers) {
        clearers = ARENA_NEW(balancer->arena, OperationVec);
        map_put(balancer->arena, &balancer->clearers, key, clearers);
    }
    vec_push(balancer->arena, clearers, operation);
}

static void pair_with_clearers(Balancer *balancer, ExplainedOperation *operation) {
    const char *key = field_key(balancer->arena, operation);
    const OperationVec *clearers = key ? map_get(&balancer->clearers, key) : NULL;
    for (size_t i = 0; clearers && i < clearers->count; i++)
        if (clearers->items[i]->function != operation->function)
            pair(balancer, operation, clearers->items[i]);
}

static const char *describe_fate(const Fate *fate, const ExplainedOperation *operation) {
    if (fate->is_cut_short)
        return "or by others, too many to list";
    if (fate->is_returned)
        return "the caller takes it over";
    if (operation->balanced_by.count)
        return NULL;
    if (fate->left_in.base)
        return "it stays where it is stored, for other code to end";
    return fate->is_passed ? "a callee takes it over" : "no ARC call of this function ends it";
}

static void balance_beginning(Balancer *balancer, LLVMValueRef call) {
    Arena *arena = balancer->arena;
    ExplainedOperation *operation = map_get_pointer(balancer->tracer.operation_at, call);
    if (!operation || !trace_kind_begins(balance_effective_kind(call, operation->kind)))
        return;
    Fate fate = trace_call(&balancer->tracer, call, operation->kind);
    for (size_t i = 0; i < fate.enders.count; i++)
        pair(balancer, operation, fate.enders.items[i]);
    /* A block's helper need not store what it retains: the runtime has copied the bits. */
    bool is_in_helper = code_is_helper(operation->function->record);
    if (fate.left_in.base || is_in_helper)
        pair_with_clearers(balancer, operation);
    if (is_in_helper && fate.left_in.base)
        map_put_pointer(arena, &balancer->deposits, fate.left_in.base,
                        ARENA_BOX(arena, Deposit, operation, fate.left_in.offset,
                                  map_get_pointer(&balancer->deposits, fate.left_in.base)));
    operation->remark = describe_fate(&fate, operation);
}

static void balance_deposits(Balancer *balancer, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(ir_strip_conversions(LLVMGetCalledValue(call)));
    if (!callee || !LLVMCountParams(callee))
        return;
    for (const Deposit *deposit = map_get_pointer(&balancer->deposits, LLVMGetParam(callee, 0));
         deposit; deposit = deposit->next) {
        Place given = place_of(&balancer->tracer.places, LLVMGetOperand(call, 0));
        Fate fate = trace_place(&balancer->tracer, call, place_within(given, deposit->offset));
        for (size_t i = 0; i < fate.enders.count; i++)
            pair(balancer, deposit->operation, fate.enders.items[i]);
        if (fate.enders.count)
            deposit->operation->remark = NULL;
    }
}

/* A result that is given up without having been retained came at +1. */
static void balance_other_call(Balancer *balancer, LLVMValueRef call) {
    Operation made = operation_of(call);
    if ((made.kind != OP_CALL && made.kind != OP_MESSAGE) || made.attached ||
        ir_converted_pointer(call))
        return;
    balance_deposits(balancer, call);
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMPointerTypeKind)
        return;
    const char *maker = made.kind == OP_MESSAGE ? made.selector : made.callee;
    Fate fate = trace_call(&balancer->tracer, call, made.kind);
    for (size_t i = 0; i < fate.enders.count; i++)
        if (!fate.enders.items[i]->remark)
            fate.enders.items[i]->remark =
                arena_printf(balancer->arena, "balances the +1 result of %s",
                             maker ? maker + (*maker == '\1') : "a call");
}

static const char *describe_unpaired(OperationKind kind) {
    switch (kind) {
    case OP_RETAIN_AUTORELEASE:
    case OP_RETAIN_AUTORELEASE_RESULT:
    case OP_LOAD_WEAK: return "it balances itself, by way of the autorelease pool";
    case OP_UNSAFE_CLAIM_RESULT: return "it balances the callee's hand-over";
    case OP_BLOCK_DISPOSE: return "it balances the runtime's move to the heap, if there was one";
    default: return trace_kind_ends(kind) ? "what was there is nil, or came from other code" : NULL;
    }
}

static int compare_ids(const void *left, const void *right) {
    const ExplainedOperation *const *a = left, *const *b = right;
    return ((*a)->id > (*b)->id) - ((*a)->id < (*b)->id);
}

static void sort_by_id(OperationVec *operations) {
    if (operations->count > 1)
        qsort((void *)operations->items, operations->count, sizeof *operations->items, compare_ids);
}

static void visit_instructions(Balancer *balancer, LLVMModuleRef module,
                               void (*visit)(Balancer *balancer, LLVMValueRef instruction)) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at))
            visit(balancer, at);
}

void balance_operations(Explanation *explanation, const Compilation *compilation,
                        const Map *operation_at) {
    LLVMModuleRef module = compilation->module.ref;
    Balancer balancer = {explanation->arena, .tracer = {operation_at,
                                                        &compilation->lowered.code_records,
                                                        {explanation->arena, .module = module}}};
    for (size_t i = 0; i < explanation->operations.count; i++)
        note_if_clearer(&balancer, explanation->operations.items[i]);
    visit_instructions(&balancer, module, balance_beginning);
    visit_instructions(&balancer, module, balance_other_call);
    for (size_t i = 0; i < explanation->operations.count; i++) {
        ExplainedOperation *operation = explanation->operations.items[i];
        sort_by_id(&operation->balanced_by);
        if (!operation->remark && !operation->balanced_by.count && !operation->balances.count)
            operation->remark = describe_unpaired(operation->kind);
    }
}

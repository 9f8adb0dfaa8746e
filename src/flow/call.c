#include "flow/machine.h"

#include "support/words.h"
#include "tree/type.h"

#include <string.h>

static const Passing *passing_at(const Convention *convention, unsigned index) {
    static const Passing nothing = {0};
    return index < convention->argument_count ? &convention->arguments[index] : &nothing;
}

static bool is_aggregate(const Machine *m, LLVMValueRef value) {
    return program_is_aggregate(m->program, LLVMTypeOf(value));
}

/* Fills memory with what it owns when it comes from the other side of a call. */
static void receive_slots(Machine *m, Value address, const Slots *slots, EventKind origin) {
    if (slots->is_truncated)
        machine_doubt(m, "a struct has too many owning fields");
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_displace(address, slots->list.items[i].offset);
        if (slots->list.items[i].kind != SLOT_WEAK) {
            memory_store(m, slot, object_owned(m, origin, NULL), STORE_STRONG);
        } else if (machine_local(m, slot)) {
            memory_store(m, slot, (Value){.kind = VALUE_WEAK}, STORE_AS_DECLARED);
            ledger_record(m, machine_node(m, slot), EVENT_REGISTER);
        }
    }
}

/* A value that comes from the other side: an argument on entry, or a call's result. */
static Value receive(Machine *m, const Passing *passing, LLVMValueRef value, EventKind origin) {
    Value received;
    if (is_aggregate(m, value)) {
        received = value_unknown(m, LLVMTypeOf(value), origin);
        receive_slots(m, received, &passing->slots, origin);
    } else if (passing->slots.list.count) {
        received = object_owned(m, origin, passing->type);
    } else if (ir_type_is_pointer(LLVMTypeOf(value))) {
        received = object_borrowed(m, origin, passing->type);
    } else {
        received = value_unknown(m, LLVMTypeOf(value), origin);
    }
    Node *node = machine_node(m, received);
    if (node && passing->is_open)
        node->flags |= node->kind == NODE_AGGREGATE ? NODE_OPEN
                       : origin == EVENT_PARAMETER  ? NODE_OPEN | NODE_MAYBE_OWNED
                                                    : NODE_MAYBE_OWNED;
    return received;
}

static void hand_over_slots(Machine *m, Value address, const Slots *slots, EventKind how) {
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_displace(address, slots->list.items[i].offset);
        ValueKind state = memory_peek(m, slot).kind;
        if (how == EVENT_RETURN && m->licence->may_fall_off &&
            (state == VALUE_DESTROYED || state == VALUE_UNINITIALIZED))
            continue;
        if (slots->list.items[i].kind != SLOT_WEAK) {
            Value held = address.kind == VALUE_POINTER ? memory_load(m, slot) : address;
            if (how == EVENT_RETURN)
                block_check_escape(m, held);
            ledger_give(m, held, how);
        } else if (machine_local(m, slot) && weak_check(m, slot) &&
                   !value_is_nil(memory_peek(m, slot))) {
            memory_poke(m, slot, m->program->word, (Value){.kind = VALUE_DESTROYED});
            ledger_record(m, machine_node(m, slot), how);
        }
    }
}

static void hand_over(Machine *m, const Passing *passing, LLVMValueRef operand, Value value,
                      EventKind how) {
    if (passing->is_open)
        ledger_maybe_give(m, value);
    if (passing->is_indirect || is_aggregate(m, operand))
        hand_over_slots(m, value, &passing->slots, how);
    else if (passing->slots.list.count)
        ledger_give(m, value, how);
}

/* An optimiser may have merged two sends, so that the selector depends on the path. */
static const char *selector_on_path(const Machine *m) {
    Value selector = machine_operand(m, m->step->operation.receiver + 1);
    LLVMValueRef base = machine_constant(m, selector);
    if (!base)
        return NULL;
    LLVMValueRef name = constant_at(m->program->layout, (Displaced){base, selector.number});
    return constant_string(m->program->layout,
                           name && ir_type_is_pointer(LLVMTypeOf(name)) ? name : base);
}

static const Convention *convention_of_call(Machine *m) {
    Step *step = m->step;
    const Oracle *oracle = &m->exploration->oracle;
    if (step->operation.kind == OP_MESSAGE && !step->operation.selector)
        step->convention = oracle->call(oracle->context, step->instruction, selector_on_path(m));
    else if (!step->convention)
        step->convention =
            oracle->call(oracle->context, step->instruction, step->operation.selector);
    return step->convention;
}

static bool receiver_may_be_nil(const Machine *m, const Convention *convention) {
    if (!convention->has_receiver || m->step->operation.is_super)
        return false;
    Value receiver = machine_operand(m, first_declared_argument(m->where));
    const Node *node = machine_node(m, receiver);
    if (!node)
        return value_is_nil(receiver) && !m->state.has_nil_self;
    return node->kind == NODE_OBJECT && node->nullness == MAYBE_NIL &&
           !(node->flags & NODE_RECEIVER);
}

/* No method runs for a nil receiver, so nothing takes what the arguments own. */
static void check_nil_receiver(Machine *m, const Passing *passing, Value value) {
    bool is_in_memory = passing->is_indirect || machine_local(m, value);
    for (size_t i = 0; i < passing->slots.list.count; i++) {
        Value held =
            is_in_memory
                ? memory_peek(m, value_displace(value, passing->slots.list.items[i].offset))
                : value;
        const Node *node = held.kind == VALUE_WEAK ? machine_node(m, value) : machine_node(m, held);
        if (node && (node->kind == NODE_OBJECT || held.kind == VALUE_WEAK))
            machine_report(m, FAULT_ARGUMENT_COUNT, node, 0,
                           "a consumed argument is leaked if the receiver is nil");
    }
}

/* Whether the callee is known not to write through an argument, nor through what that points to. */
static bool only_reads(LLVMValueRef call) {
    enum {
        WRITE_BITS = 0x2aaaaaa2
    }; /* two bits for each kind of memory; all but the callee's own */
    LLVMAttributeRef memory = find_attribute(call, LLVMAttributeFunctionIndex, "memory");
    return memory && !(LLVMGetEnumAttributeValue(memory) & WRITE_BITS);
}

static Value argument_value(const Machine *m, unsigned index) {
    const Operation *operation = &m->step->operation;
    Value value = machine_operand(m, index);
    return operation->has_super_record && index == operation->receiver ? memory_peek(m, value)
                                                                       : value;
}

static void lend_argument(Machine *m, const Passing *passing, unsigned index) {
    Value value = argument_value(m, index);
    ledger_use(m, value);
    if (machine_node(m, value) && !machine_local(m, value) &&
        find_attribute(m->where, index + 1, "nonnull"))
        machine_node(m, value)->flags |= NODE_RECEIVER;
    Node *local = machine_local(m, value);
    if (!local || passing->is_indirect || only_reads(m->where) ||
        find_attribute(m->where, index + 1, "byval"))
        return;
    if (passing->is_open) {
        ledger_maybe_give(m, value);
        local->flags |= NODE_OPEN;
    }
    memory_expose(m, value, passing->type);
}

static void pass_arguments(Machine *m, const Convention *convention) {
    for (unsigned i = 0; i < m->step->operand_count; i++)
        lend_argument(m, passing_at(convention, i), i);
    bool may_be_nil = receiver_may_be_nil(m, convention);
    for (unsigned i = 0; i < m->step->operand_count; i++) {
        Passing passing = *passing_at(convention, i);
        Value value = argument_value(m, i);
        if (passing.is_indirect && !passing.enters)
            continue;
        if (may_be_nil && i > first_declared_argument(m->where)) {
            check_nil_receiver(m, &passing, value);
            passing.is_open = false;
        }
        hand_over(m, &passing, LLVMGetOperand(m->where, i), value, EVENT_CONSUME);
    }
}

static void transfer_bytes(Machine *m, bool is_fill) {
    Value to = machine_operand(m, 0), from = machine_operand(m, 1), size = machine_operand(m, 2);
    if (size.kind != VALUE_NUMBER || size.number < 0 || size.number > INT32_MAX) {
        ledger_mark(m, to, NODE_OBSCURED);
        memory_expose(m, to, NULL);
        memory_invalidate(m);
        return;
    }
    if (m->licence->has_raw_copies && machine_local(m, to))
        ledger_mark(m, to, NODE_OBSCURED);
    if (m->licence->has_raw_copies && machine_local(m, from))
        ledger_mark(m, from, NODE_OBSCURED);
    if (is_fill)
        memory_fill(m, to, size.number, value_is_nil(from) ? NIL : UNKNOWN);
    else
        memory_copy(m, to, from, size.number);
}

static void end_lifetime(Machine *m) {
    if (m->step->variable) {
        m->state.registers[m->step->variable] = UNINITIALIZED;
        return;
    }
    Value pointer = machine_operand(m, m->step->operand_count - 1);
    Node *local = machine_local(m, pointer);
    if (!local)
        return;
    memory_check_unregistered(m, pointer, INT32_MAX, "a weak slot dies without destroyWeak");
    local->flags = 0;
    local->slots = NULL;
    memory_poke(m, pointer, INT32_MAX, UNINITIALIZED);
}

/* Returns false unless the callee is one whose effect is known exactly. */
static bool call_known_function(Machine *m, const char *callee) {
    Step *step = m->step;
    if (!step->helper && string_starts_with(callee, "__") && !step->convention)
        step->helper = struct_helper_parse(m->program->arena, callee);
    if (string_starts_with(callee, "objc_") && string_ends_with(callee, "CppObjectAtomic")) {
        LLVMValueRef helper = machine_constant(m, machine_operand(m, 2));
        step->helper = helper ? struct_helper_parse(m->program->arena, value_name(helper)) : NULL;
    }
    if (step->helper)
        runtime_apply_helper(m, step->helper, machine_operand(m, 0), machine_operand(m, 1));
    else if (string_starts_with(callee, "llvm.memset"))
        transfer_bytes(m, true);
    else if (string_starts_with(callee, "llvm.memcpy") ||
             string_starts_with(callee, "llvm.memmove") ||
             (string_starts_with(callee, "objc_") && strstr(callee, "Struct")))
        transfer_bytes(m, false);
    else if (string_starts_with(callee, "llvm.lifetime."))
        end_lifetime(m);
    else
        return string_starts_with(callee, "llvm.") && !string_starts_with(callee, "llvm.va_");
    return true;
}

bool call_may_throw(const Step *step) {
    const char *callee = step->operation.callee;
    bool is_runtime = callee && step->operation.kind != OP_MESSAGE &&
                      string_starts_with(callee, "objc_") && !strstr(callee, "throw");
    return step->convention && !is_runtime &&
           !find_attribute(step->instruction, LLVMAttributeFunctionIndex, "nounwind");
}

static bool counts_by_hand(const Operation *operation) {
    if (operation->selector)
        return words_find_choice("retain|release|autorelease", operation->selector, NULL);
    return operation->kind == OP_RETAIN || operation->kind == OP_RELEASE ||
           operation->kind == OP_AUTORELEASE;
}

void call_begin(Machine *m) {
    Step *step = m->step;
    OperationKind kind = step->operation.kind;
    if (m->licence->is_manual && counts_by_hand(&step->operation))
        machine_doubt(m, "it is not compiled with ARC, and counts references by hand");
    if (operation_is_arc(kind)) {
        m->state.registers[step->result] = runtime_perform(m, kind);
    } else if (kind == OP_MESSAGE ||
               (kind == OP_CALL &&
                !(step->operation.callee && call_known_function(m, step->operation.callee)))) {
        const Convention *convention = convention_of_call(m);
        if (convention->doubt)
            machine_doubt(m, convention->doubt);
        pass_arguments(m, convention);
        memory_invalidate(m);
    }
}

/* A nil receiver leaves a result in memory as it was. */
static void receive_indirect(Machine *m, const Passing *passing, Value address, bool may_be_nil) {
    address = memory_locate(m, address, 1);
    const Slots *slots = &passing->slots;
    bool stays_garbage =
        may_be_nil && slots->list.count && machine_local(m, address) &&
        !value_is_nil(memory_peek(m, value_displace(address, slots->list.items[0].offset)));
    LLVMAttributeRef result = find_attribute(m->where, 1, "sret");
    if (result && machine_local(m, address))
        memory_fill(m, address, program_size_of(m->program, LLVMGetTypeAttributeValue(result)),
                    UNKNOWN);
    receive_slots(m, address, slots, EVENT_RESULT);
    for (size_t i = 0; stays_garbage && i < slots->list.count; i++)
        ledger_mark(m, memory_peek(m, value_displace(address, slots->list.items[i].offset)),
                    NODE_GARBAGE);
}

static bool returns_only_constants(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last) &&
            !LLVMIsAConstant(LLVMGetOperand(last, 0)))
            return false;
    }
    return !LLVMIsDeclaration(function);
}

/* An optimiser that sees what the callee returns has the caller use that instead. */
static Value result_of_call(Machine *m, const Passing *passing) {
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(m->where));
    if (m->program->is_optimized && LLVMIsAFunction(callee)) {
        if (passing->slots.list.count && returns_only_constants(callee))
            return UNKNOWN;
        for (unsigned i = 0; i < m->step->operand_count; i++)
            if (find_attribute(m->where, i + 1, "returned")) {
                Value argument = machine_operand(m, i);
                ledger_transfer(m, argument, (int)passing->slots.list.count, EVENT_RESULT, NULL);
                ledger_mark(m, argument, NODE_KEPT);
                return argument;
            }
    }
    Value result = receive(m, passing, m->where, EVENT_RESULT);
    const char *name = m->step->operation.callee ? m->step->operation.callee : "";
    bool is_class =
        string_starts_with(name, "objc_") && (strstr(name, "_class") || strstr(name, "Class"));
    if (!passing->slots.list.count && !is_aggregate(m, m->where))
        ledger_mark(m, result, is_class ? NODE_RECEIVER : NODE_UNCLAIMED);
    return result;
}

void call_finish(Machine *m) {
    const Step *step = m->step;
    const Convention *convention = step->convention;
    if (operation_is_arc(step->operation.kind))
        return;
    if (!convention) {
        bool is_hint =
            step->operation.callee && string_starts_with(step->operation.callee, "llvm.expect");
        if (step->result)
            m->state.registers[step->result] =
                is_hint ? machine_operand(m, 0)
                        : value_unknown(m, LLVMTypeOf(m->where), EVENT_RESULT);
        return;
    }
    for (unsigned i = 0; i < step->operand_count; i++)
        if (passing_at(convention, i)->leaves)
            receive_indirect(m, passing_at(convention, i), machine_operand(m, i),
                             step->operation.kind == OP_MESSAGE &&
                                 receiver_may_be_nil(m, convention));
    if (!step->result)
        return;
    Value result = result_of_call(m, &convention->result);
    if (find_attribute(m->where, LLVMAttributeReturnIndex, "nonnull"))
        ledger_mark(m, result, NODE_RECEIVER);
    runtime_claim(m, step->operation.attached, result);
    m->state.registers[step->result] = result;
}

static Value create_pinned(Machine *m, const Passing *passing) {
    Value memory = node_create(m, NODE_LOCAL, EVENT_PARAMETER);
    Node *node = machine_node(m, memory);
    node->site = m->where;
    node->flags = passing->enters ? NODE_FILLED : 0;
    m->state.pinned_count++;
    return memory;
}

/* A method that is sent to nil never runs, and its caller keeps the arguments. */
static void guard_by_receiver(Machine *m, Value receiver) {
    ledger_mark(m, receiver, NODE_RECEIVER | NODE_SELF);
    if (machine_node(m, receiver))
        machine_node(m, receiver)->flags &= ~NODE_OPEN;
    for (NodeId id = 1; id < m->state.node_count && machine_node(m, receiver); id++)
        if (id != receiver.node && m->state.nodes[id].count &&
            m->exploration->convention->is_direct)
            m->state.nodes[id].guard =
                (Value){.kind = VALUE_TEST, .is_negated = true, .node = receiver.node};
}

void function_enter(Machine *m) {
    const Convention *convention = m->exploration->convention;
    LLVMValueRef function = m->program->function;
    Value *parameters = m->state.registers + 1;
    unsigned count = LLVMCountParams(function);
    if (convention->doubt)
        machine_doubt(m, convention->doubt);
    const Segment *entry = m->program->segments.items;
    for (size_t i = 0; i < entry->live.count; i++)
        if (entry->live.items[i] != m->program->lost)
            m->state.registers[entry->live.items[i]] = UNINITIALIZED;
    for (unsigned i = 0; i < count; i++) {
        m->where = LLVMGetParam(function, i);
        if (passing_at(convention, i)->is_indirect)
            parameters[i] = create_pinned(m, passing_at(convention, i));
    }
    for (unsigned i = 0; i < count; i++) {
        const Passing *passing = passing_at(convention, i);
        m->where = LLVMGetParam(function, i);
        if (m->program->registers.items[i + 1].is_length)
            parameters[i] = value_number(ASSUMED_LENGTH);
        else if (!passing->is_indirect)
            parameters[i] = receive(m, passing, m->where, EVENT_PARAMETER);
        else if (passing->enters)
            receive_slots(m, parameters[i], &passing->slots, EVENT_PARAMETER);
        if (find_attribute(function, i + 1, "nonnull"))
            ledger_mark(m, parameters[i], NODE_RECEIVER);
    }
    const Slots *copied = &passing_at(convention, 1)->slots;
    for (size_t i = 0; convention->starts_as_copy && i < copied->list.count; i++)
        memory_poke(m, value_displace(parameters[0], copied->list.items[i].offset),
                    m->program->word,
                    memory_load(m, value_displace(parameters[1], copied->list.items[i].offset)));
    if (convention->has_receiver && count > first_declared_argument(function))
        guard_by_receiver(m, parameters[first_declared_argument(function)]);
}

static void check_emptied(Machine *m, Value memory, const Slots *slots) {
    for (size_t i = 0; i < slots->list.count; i++) {
        Value left = memory_peek(m, value_displace(memory, slots->list.items[i].offset));
        if (machine_node(m, left))
            machine_report(m, FAULT_HELPER_MISMATCH, machine_node(m, left), 0,
                           "a struct that is moved from keeps its object, to release it again");
    }
}

void function_return(Machine *m) {
    const Convention *convention = m->exploration->convention;
    if (m->step->operand_count) {
        Value result = machine_operand(m, 0);
        ledger_use(m, result);
        block_check_escape(m, result);
        hand_over(m, &convention->result, LLVMGetOperand(m->where, 0), result, EVENT_RETURN);
    }
    NodeId pinned = 0;
    for (unsigned i = 0; i < convention->argument_count; i++) {
        const Passing *passing = &convention->arguments[i];
        Value memory = value_pointer(pinned += passing->is_indirect, 0);
        if (passing->leaves)
            hand_over_slots(m, memory, &passing->slots, EVENT_RETURN);
        if (passing->is_emptied)
            check_emptied(m, memory, &passing->slots);
    }
    function_leave(m, false);
}

void function_leave(Machine *m, bool is_unwinding) {
    if (is_unwinding && m->exploration->convention->is_helper)
        return;
    for (NodeId id = 1; id < m->state.node_count; id++) {
        if (m->state.nodes[id].kind == NODE_LOCAL)
            memory_check_unregistered(m, value_pointer(id, 0), INT32_MAX,
                                      "a weak slot dies without destroyWeak");
        if (ledger_settle(m, id) && (!is_unwinding || m->licence->releases_on_unwind))
            ledger_report_leak(m, id);
    }
}

static void discover(Machine *m, int64_t offset, SlotKind kind) {
    Slots *slots = m->exploration->discovered;
    if (slots_kind_at(slots, offset) == SLOT_PLAIN)
        slots_add(m->program->arena, slots, offset, kind);
}

void discover_slot(Machine *m, Value slot, SlotKind kind) {
    if (m->exploration->discovered && slot.node == 1)
        discover(m, slot.number, kind);
}

void discover_object(Machine *m, Value object, SlotKind kind) {
    const Node *node = m->exploration->discovered ? machine_node(m, object) : NULL;
    const Event *origin = node && node->history ? event_origin(node->history) : NULL;
    if (origin && origin->kind == EVENT_LOAD)
        discover(m, origin->offset, kind);
}

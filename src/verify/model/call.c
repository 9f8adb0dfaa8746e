/* A call is one of three things. An operation of the runtime is performed exactly (runtime.c). So
 * is a function whose effect the table of runtime calls or its name gives, such as memcpy or a
 * struct's helper. Any other is judged by its convention: each argument must be alive, the consumed
 * ones are given up, a local whose address is passed escapes, and the result is a new object at +0
 * or +1. */
#include "verify/model/call.h"

#include "support/words.h"
#include "tree/type.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/passing.h"
#include "verify/model/runtime.h"
#include "verify/model/step.h"
#include "verify/model/subobjects.h"
#include "verify/model/unmanaged.h"

/* An optimiser may have merged two sends, so that the selector depends on the path. */
static const char *selector_on_path(Machine *m) {
    Value selector = machine_operand(m, m->step->operation.receiver + 1);
    machine_check_unblurred(m, selector);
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
    const Operation *operation = &m->step->operation;
    bool is_selector = operation->kind == OP_MESSAGE && index == operation->receiver + 1 &&
                       operation->traits & CALL_SENDS;
    bool is_in_record = operation->has_super_record && index == operation->receiver;
    object_use(m, value,
               is_selector                                           ? USE_AS_DATA
               : !ir_type_is_pointer(machine_operand_type(m, index)) ? USE_AS_NUMBER
               : is_in_record                                        ? USE_INDIRECT
                                                                     : USE_PASS);
    unmanaged_note_use_as(m, value, passing->type);
    passing_note_data(m, passing, value);
    if (operation->traits & CALL_IS_CXX_RUNTIME)
        memory_note_access(m, value);
    if (machine_node(m, value) && !machine_local(m, value) &&
        find_attribute(m->where, index + 1, "nonnull"))
        machine_node(m, value)->flags |= NODE_RECEIVER;
    Node *local = machine_local(m, value);
    if (local && !find_attribute(m->where, index + 1, "sret"))
        lifetime_note_contents(m, value);
    if (!local || only_reads(m->where))
        return;
    if (passing->is_indirect || find_attribute(m->where, index + 1, "byval")) {
        if (!passing->leaves && !m->facts->has_cxx)
            memory_expose_contents(m, value);
        return;
    }
    if (passing->is_open) {
        object_maybe_give_up(m, value);
        local->flags |= NODE_OPEN;
    }
    const Type *pointee = passing->type && passing->type->kind == TYPE_POINTER
                              ? passing->type->pointee
                              : passing->object;
    bool is_read_only = find_attribute(m->where, index + 1, "readonly") ||
                        find_attribute(m->where, index + 1, "readnone");
    memory_lend(m, value, pointee, is_read_only);
}

static void pass_arguments(Machine *m, const Convention *convention) {
    for (unsigned i = 0; i < m->step->operand_count; i++)
        lend_argument(m, passing_at(convention, i), i);
    bool may_be_nil = receiver_may_be_nil(m, convention);
    for (unsigned i = 0; i < m->step->operand_count; i++) {
        Passing passing = *passing_at(convention, i);
        Value value = argument_value(m, i);
        if (passing.is_destroyed)
            subobject_destroy(m, &passing, value);
        if (passing.is_destroyed || (passing.is_indirect && !passing.enters))
            continue;
        if (may_be_nil && i > first_declared_argument(m->where)) {
            check_nil_receiver(m, &passing, value);
            passing.is_open = false;
        }
        passing_hand_over(m, &passing, LLVMGetOperand(m->where, i), value, EVENT_CONSUME);
    }
}

static void transfer_bytes(Machine *m, bool is_fill) {
    Value to = machine_operand(m, 0), from = machine_operand(m, 1), size = machine_operand(m, 2);
    if (size.kind != VALUE_NUMBER || size.number < 0 || size.number > INT32_MAX) {
        object_mark(m, to, NODE_OBSCURED);
        memory_expose(m, to);
        memory_invalidate(m);
        return;
    }
    if (m->facts->has_raw_copies && machine_local(m, to))
        object_mark(m, to, NODE_OBSCURED);
    if (m->facts->has_raw_copies && machine_local(m, from))
        object_mark(m, from, NODE_OBSCURED);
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
    subobjects_forget(m, pointer);
}

static void use_arguments(Machine *m) {
    for (unsigned i = 0; i < m->step->operand_count; i++)
        object_use(m, machine_operand(m, i), USE_COUNT);
}

/* Returns false unless the callee is one whose effect is known exactly. */
static bool call_known_function(Machine *m, const char *callee) {
    Step *step = m->step;
    unsigned traits = step->operation.traits;
    if (!step->helper && string_starts_with(callee, "__") && !step->convention)
        step->helper = struct_helper_parse(m->program->arena, callee);
    if (traits & CALL_APPLIES_HELPER) {
        LLVMValueRef helper = machine_constant(m, machine_operand(m, 2));
        step->helper = helper ? struct_helper_parse(m->program->arena, value_name(helper)) : NULL;
    }
    if (step->helper)
        runtime_apply_helper(m, step->helper, machine_operand(m, 0), machine_operand(m, 1));
    else if (traits & (CALL_FILLS_BYTES | CALL_COPIES_BYTES))
        transfer_bytes(m, traits & CALL_FILLS_BYTES);
    else if (traits & CALL_MARKS_LIFETIME)
        end_lifetime(m);
    else if (traits & CALL_USES_OBJECTS)
        use_arguments(m);
    else if (!(traits & CALL_ONLY_OBSERVES))
        return traits & CALL_IS_INTRINSIC && !(traits & CALL_WRITES_MEMORY);
    return true;
}

/* An exception that leaves a cleanup funclet ends the program. */
static bool is_in_cleanup_funclet(LLVMValueRef call) {
    LLVMValueRef pad = NULL;
    return call_find_bundle(call, "funclet", &pad) && LLVMIsACleanupPadInst(pad);
}

bool call_may_throw(const Step *step) {
    bool is_runtime =
        step->operation.kind != OP_MESSAGE &&
        (step->operation.traits & (CALL_IS_RUNTIME | CALL_MAY_THROW)) == CALL_IS_RUNTIME;
    return step->convention && !is_runtime && !(step->operation.traits & CALL_ENDS_CATCH) &&
           !is_in_cleanup_funclet(step->instruction) &&
           !find_attribute(step->instruction, LLVMAttributeFunctionIndex, "nounwind");
}

static bool counts_by_hand(const Operation *operation) {
    if (operation->selector)
        return words_find_choice("retain|release|autorelease", operation->selector, NULL);
    return operation->kind == OP_RETAIN || operation->kind == OP_RELEASE ||
           operation->kind == OP_AUTORELEASE || operation->kind == OP_STORE_STRONG ||
           operation->kind == OP_RETAIN_RESULT || operation->kind == OP_RETAIN_AUTORELEASE;
}

static void run_unseen_code(Machine *m) {
    lifetime_note_effect(m, EFFECT_CALL, UNKNOWN);
    lifetime_pass_kill_point(m, EVENT_CALL_MAY_FREE);
    for (unsigned i = 0; i < m->step->operand_count; i++)
        block_use_captures(m, machine_operand(m, i));
}

/* A tail call may reuse the caller's frame. A plain retain or release of a block on the stack is
 * the exception, as LLVM always marks those: the runtime does nothing with such a block. */
static void check_tail_call(Machine *m) {
    OperationKind kind = m->step->operation.kind;
    if (!LLVMIsACallInst(m->where) || LLVMGetTailCallKind(m->where) != LLVMTailCallKindTail ||
        kind >= OP_KEEP_ALIVE || kind == OP_RELEASE || operation_returns_argument(kind))
        return;
    for (unsigned i = 0; i < m->step->operand_count; i++) {
        const Node *local = machine_local(m, machine_operand(m, i));
        bool is_slot = local ? local->kind == NODE_LOCAL && LLVMIsAAllocaInst(local->site) &&
                                   ir_type_is_pointer(machine_operand_type(m, i))
                             : m->step->variable && kind == OP_STORE_STRONG;
        if (is_slot && !find_attribute(m->where, i + 1, "byval"))
            machine_report(m, FAULT_TAIL_CALL, local, 0, "a tail call is given a stack slot");
    }
}

void call_begin(Machine *m) {
    Step *step = m->step;
    OperationKind kind = step->operation.kind;
    if (m->facts->is_manual && counts_by_hand(&step->operation))
        machine_doubt(m, "it is not compiled with ARC, and counts references by hand");
    check_tail_call(m);
    m->is_pool_message = kind == OP_MESSAGE && runtime_perform_pool_message(m);
    if (m->is_pool_message)
        return;
    if (operation_is_arc(kind)) {
        m->state.registers[step->result] = runtime_perform(m, kind);
    } else if (kind == OP_KEEP_ALIVE) {
        use_arguments(m);
    } else if (kind == OP_MESSAGE ||
               (kind == OP_CALL &&
                !(step->operation.callee && call_known_function(m, step->operation.callee)))) {
        const Convention *convention = convention_of_call(m);
        machine_check_convention(m, convention);
        pass_arguments(m, convention);
        if (call_may_free(m->where, &step->operation))
            run_unseen_code(m);
        memory_invalidate(m);
        if (m->ended.size)
            cell_put(m, m->ended);
        m->ended.size = 0;
    }
}

/* A nil receiver leaves a result in memory as it was. */
static void receive_indirect(Machine *m, const Passing *passing, Value address, bool may_be_nil) {
    address = memory_locate(m, address, 1);
    if (passing->object && !may_be_nil) {
        subobject_construct(m, passing, address);
        return;
    }
    const Slots *slots = &passing->slots;
    bool stays_garbage =
        may_be_nil && slots->list.count && machine_local(m, address) &&
        !value_is_nil(memory_peek(m, value_displace(address, slots->list.items[0].offset)));
    LLVMAttributeRef result = find_attribute(m->where, 1, "sret");
    if (result && machine_local(m, address))
        memory_fill(m, address,
                    ir_store_size(m->program->layout, LLVMGetTypeAttributeValue(result)), UNKNOWN);
    passing_receive_slots(m, address, slots, EVENT_RESULT);
    for (size_t i = 0; stays_garbage && i < slots->list.count; i++)
        object_mark(m, memory_peek(m, value_displace(address, slots->list.items[i].offset)),
                    NODE_GARBAGE);
}

/* Undefined if it has several, and NULL if it may return anything else. */
static LLVMValueRef returned_constant(LLVMValueRef function) {
    LLVMValueRef found = NULL;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last) || !LLVMGetNumOperands(last))
            continue;
        if (!LLVMIsAConstant(LLVMGetOperand(last, 0)))
            return NULL;
        found = !found || found == LLVMGetOperand(last, 0) ? LLVMGetOperand(last, 0)
                                                           : LLVMGetUndef(LLVMTypeOf(found));
    }
    return found;
}

static Value receive_back(Machine *m, const Passing *passing, Value argument) {
    bool is_aggregate = ir_type_is_aggregate(m->program->layout, LLVMTypeOf(m->where));
    for (size_t i = 0; i < passing->slots.list.count; i++) {
        Value slot = value_displace(argument, passing->slots.list.items[i].offset);
        object_adjust_count(m, is_aggregate ? memory_peek(m, slot) : argument, 1, EVENT_RESULT,
                            NULL);
    }
    object_mark(m, argument, NODE_KEPT);
    return argument;
}

/* An optimiser that sees what the callee returns has the caller use that instead. */
static Value result_of_call(Machine *m, const Passing *passing) {
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(m->where));
    if (m->program->is_optimized && LLVMIsAFunction(callee)) {
        bool is_object = passing->slots.list.count || m->step->operation.attached ||
                         (passing->type && type_is_retainable(passing->type));
        LLVMValueRef constant = is_object ? returned_constant(callee) : NULL;
        if (constant)
            return LLVMIsAConstantPointerNull(constant) ? NIL : UNKNOWN;
        for (unsigned i = 0; i < m->step->operand_count; i++)
            if (find_attribute(m->where, i + 1, "returned"))
                return receive_back(m, passing, machine_operand(m, i));
    }
    Value result = passing_receive(m, passing, m->where, EVENT_RESULT);
    bool is_class = m->step->operation.traits & CALL_RETURNS_CLASS;
    if (!passing->slots.list.count &&
        !ir_type_is_aggregate(m->program->layout, LLVMTypeOf(m->where)))
        object_mark(m, result, is_class ? NODE_RECEIVER : NODE_UNCLAIMED);
    return result;
}

void call_finish(Machine *m) {
    const Step *step = m->step;
    const Convention *convention = step->convention;
    if (operation_is_arc(step->operation.kind) || m->is_pool_message) {
        runtime_claim(m, step->operation.attached, machine_read(m, (Operand){.reg = step->result}));
        return;
    }
    if (!convention) {
        bool is_identity = step->operation.traits & CALL_RETURNS_ARGUMENT;
        if (step->result)
            m->state.registers[step->result] =
                is_identity ? machine_operand(m, 0)
                            : value_unknown(m, LLVMTypeOf(m->where), EVENT_RESULT);
        return;
    }
    for (unsigned i = 0; i < step->operand_count; i++)
        if (passing_at(convention, i)->leaves)
            receive_indirect(m, passing_at(convention, i), machine_operand(m, i),
                             step->operation.kind == OP_MESSAGE &&
                                 receiver_may_be_nil(m, convention));
    /* An atomic getter has the runtime call a copy constructor for its result. */
    const Passing *own_result = passing_at(m->exploration->convention, 0);
    if (step->operation.traits & CALL_APPLIES_HELPER && own_result->leaves &&
        value_equal(machine_operand(m, 0), value_pointer(1, 0)))
        receive_indirect(m, own_result, machine_operand(m, 0), false);
    if (!step->result)
        return;
    Value result = result_of_call(m, &convention->result);
    if (find_attribute(m->where, LLVMAttributeReturnIndex, "nonnull"))
        object_mark(m, result, NODE_RECEIVER);
    if (convention->returns_inner_pointer)
        lifetime_add_dependence(m, result, argument_value(m, first_declared_argument(m->where)));
    runtime_claim(m, step->operation.attached, result);
    m->state.registers[step->result] = result;
}

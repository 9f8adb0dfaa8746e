/* Each operation of the ARC runtime, as the specification defines it in terms of retains, releases,
 * loads and stores. A weak slot's cell holds no object, only whether the slot is registered. A
 * struct's helper is applied field by field, by the layout in its name. */
#include "verify/model/runtime.h"

#include "support/words.h"
#include "verify/model/blocks.h"
#include "verify/model/entry.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/passing.h"
#include "verify/model/pools.h"
#include "verify/model/storage.h"
#include "verify/model/unmanaged.h"

#include <string.h>

static void release(Machine *m, Value object) {
    discover_object(m, object, SLOT_STRONG);
    object_give_up(m, object, EVENT_RELEASE);
}

/* What a slot that is known to be strong holds. Whoever may have changed a local kept it strong. */
static Value load_strong(Machine *m, Value slot) {
    Node *local = machine_local(m, slot);
    Value value = memory_peek(m, slot);
    m->touched_locals |= local != NULL;
    if (local && value.kind && value.kind < VALUE_WEAK)
        return value;
    if (local && local->flags & NODE_ESCAPED && !value.kind)
        return object_owned(m, EVENT_FILL, NULL);
    return memory_load(m, slot);
}

/* The value comes with its retain. */
static void replace_strong(Machine *m, Value slot, Value value) {
    slot = memory_locate(m, slot, m->program->word);
    Value old = load_strong(m, slot);
    memory_store(m, slot, value, STORE_STRONG);
    release(m, old);
    if (value_is_nil(value))
        block_note_destruction(m, slot, SLOT_STRONG);
}

static void store_strong(Machine *m) {
    Value value = machine_operand(m, 1);
    object_retain(m, value);
    if (!m->step->variable) {
        if (value_is_nil(value) && m->facts->lifetimes.ends &&
            !machine_local(m, machine_operand(m, 0)))
            storage_note_possible_end(m);
        replace_strong(m, machine_operand(m, 0), value);
        return;
    }
    release(m, machine_read(m, (Operand){.reg = m->step->variable}));
    m->state.registers[m->step->variable] = value;
}

/* A slot that holds nil needs no registration. Those outside the function are trusted. */
bool weak_check(Machine *m, Value slot) {
    const Node *local = machine_local(m, slot);
    Value state = memory_peek(m, slot);
    m->touched_locals |= local != NULL;
    if (!local || state.kind == VALUE_WEAK || value_is_nil(state) ||
        (!state.kind && local->flags & NODE_FILLED) || local->flags & NODE_OPEN)
        return true;
    machine_report(m, FAULT_WEAK_UNREGISTERED, local, 0,
                   state.kind == VALUE_DESTROYED
                       ? "a weak slot is used after destroyWeak"
                       : "memory is used as a weak slot, but was never registered as one");
    return false;
}

/* A compiler's own calls are intrinsics, or at least lack what a C prototype puts on arguments. */
static bool is_called_by_hand(const Machine *m) {
    const Operation *operation = &m->step->operation;
    return operation_is_arc(operation->kind) && operation->traits & CALL_IS_RUNTIME &&
           !find_attribute(m->where, LLVMAttributeFunctionIndex, "nounwind") &&
           (m->facts->is_manual || find_attribute(m->where, 1, "noundef"));
}

static void set_weak(Machine *m, Value slot, Value state) {
    Node *local = machine_local(m, slot);
    if (state.kind != VALUE_DESTROYED &&
        !(value_is_nil(state) && m->step->operation.kind == OP_INIT_WEAK && !local))
        lifetime_note_effect(m, local ? EFFECT_LOCAL_WEAK_STORE : EFFECT_WEAK_STORE, slot);
    if (!local)
        return;
    if (is_called_by_hand(m))
        local->flags |= NODE_BY_HAND;
    if ((memory_peek(m, slot).kind == VALUE_WEAK) != (state.kind == VALUE_WEAK))
        node_record(m, local, state.kind == VALUE_WEAK ? EVENT_REGISTER : EVENT_UNREGISTER);
    memory_poke(m, slot, m->program->word, state);
}

static Value registration(bool is_nil) {
    return is_nil ? NIL : (Value){.kind = VALUE_WEAK};
}

static bool weak_is_nil(const Machine *m, Value slot) {
    return value_is_nil(memory_peek(m, slot)) && !(machine_node(m, slot)->flags & NODE_ESCAPED);
}

/* Ivars and globals are weak slots from the start. */
static bool is_registered(const Machine *m, Value slot) {
    if (machine_local(m, slot))
        return memory_peek(m, slot).kind == VALUE_WEAK;
    return slot.kind == VALUE_POINTER && !m->facts->lifetimes.begins &&
           slot_kind_of(memory_type_at(m, slot)) == SLOT_WEAK;
}

static void init_weak(Machine *m, Value slot, bool is_nil) {
    slot = memory_locate(m, slot, m->program->word);
    if (is_registered(m, slot) && machine_local(m, slot) &&
        machine_node(m, slot)->flags & NODE_OPEN)
        machine_doubt(m, "a weak slot may be handed over, which only a declaration could tell");
    else if (is_registered(m, slot))
        machine_report(m, FAULT_WEAK_REGISTERED_TWICE, machine_node(m, slot), 0,
                       "a weak slot is initialised while it is registered");
    set_weak(m, slot, registration(is_nil));
}

/* Returns whether the slot is sure to hold nil. */
static bool read_weak(Machine *m, Value slot) {
    slot = memory_locate(m, slot, m->program->word);
    if (!weak_check(m, slot))
        set_weak(m, slot, NIL);
    return weak_is_nil(m, slot);
}

static void store_weak(Machine *m, Value slot, bool is_nil) {
    slot = memory_locate(m, slot, m->program->word);
    weak_check(m, slot);
    set_weak(m, slot, registration(is_nil));
}

static void destroy_weak(Machine *m, Value slot) {
    slot = memory_locate(m, slot, m->program->word);
    discover_slot(m, slot, SLOT_WEAK);
    if (!machine_local(m, slot))
        storage_note_end(m);
    bool was_nil = weak_check(m, slot) && weak_is_nil(m, slot);
    set_weak(m, slot, was_nil ? NIL : (Value){.kind = VALUE_DESTROYED});
    block_note_destruction(m, slot, SLOT_WEAK);
}

static void move_weak(Machine *m, Value to, Value from) {
    init_weak(m, to, read_weak(m, from));
    set_weak(m, memory_locate(m, from, m->program->word), NIL);
}

/* Until it is reclaimed, a result lives in an autorelease pool. */
void runtime_claim(Machine *m, OperationKind kind, Value result) {
    Node *node = machine_node(m, result);
    if (kind == OP_UNSAFE_CLAIM_RESULT)
        object_use(m, result, USE_COUNT);
    if (kind && node && node->flags & NODE_RETURNED) {
        lifetime_set_flag(m, result, NODE_POOLED, false);
        lifetime_set_flag(m, result, NODE_RETURNED, false);
    }
    /* If the callee has handed it over, the claim releases it. */
    if (kind == OP_UNSAFE_CLAIM_RESULT && node && node->count <= 0)
        lifetime_pass_kill_point(m, EVENT_RELEASE_MAY_FREE);
    if (kind != OP_RETAIN_RESULT)
        return;
    object_retain(m, result);
    if (node && node->flags & NODE_UNCLAIMED)
        unmanaged_disown(m, result);
    if (node)
        node->flags &= ~NODE_UNCLAIMED;
}

static int64_t flags_operand(Machine *m, unsigned index) {
    Value flags = machine_operand(m, index);
    if (flags.kind != VALUE_NUMBER)
        machine_doubt(m, "it calls the Blocks runtime with flags that are not constant");
    return flags.number;
}

/* objc_moveWeak may leave its source registered. A struct's move helper, inlined or not, is taken
 * to empty it all the same, as its callers are entitled to assume. */
static bool moves_struct_field(const Machine *m, Value from) {
    const Node *local = machine_local(m, from);
    return passing_at(m->exploration->convention, 1)->is_emptied ||
           (m->program->is_optimized && local && !(local->flags & NODE_BY_HAND) &&
            !(LLVMIsAAllocaInst(local->site) &&
              ir_type_is_pointer(LLVMGetAllocatedType(local->site))));
}

/* An optimiser may initialise a slot to nil by a plain store. */
static void note_outside_weak(Machine *m, OperationKind kind, Value slot, Value second) {
    bool initializes = (kind == OP_INIT_WEAK && !value_is_nil(second)) || kind == OP_COPY_WEAK ||
                       kind == OP_MOVE_WEAK;
    if (!machine_local(m, slot) && (initializes || kind == OP_DESTROY_WEAK))
        lifetime_note_effect(m, initializes ? EFFECT_WEAK_INIT : EFFECT_WEAK_DESTROY, slot);
    if (!machine_local(m, second) && kind == OP_MOVE_WEAK)
        lifetime_note_effect(m, EFFECT_WEAK_MOVE, second);
}

static Value perform_weak(Machine *m, OperationKind kind, Value slot, Value second) {
    if (m->exploration->counts_freely)
        note_outside_weak(m, kind, slot, second);
    switch (kind) {
    case OP_INIT_WEAK:
    case OP_STORE_WEAK:
        object_use(m, second, USE_COUNT);
        (kind == OP_INIT_WEAK ? init_weak : store_weak)(m, slot, value_is_nil(second));
        return second;
    case OP_LOAD_WEAK:
    case OP_LOAD_WEAK_RETAINED: {
        Value object = read_weak(m, slot) ? NIL : object_owned(m, EVENT_RESULT, NULL);
        object_mark(m, object, NODE_SHARED | (is_called_by_hand(m) ? NODE_BY_HAND : 0));
        if (kind == OP_LOAD_WEAK)
            object_autorelease(m, object);
        return object;
    }
    case OP_COPY_WEAK: init_weak(m, slot, read_weak(m, second)); return UNKNOWN;
    case OP_MOVE_WEAK:
        if (moves_struct_field(m, second))
            move_weak(m, slot, second);
        else
            init_weak(m, slot, read_weak(m, second));
        return UNKNOWN;
    default: destroy_weak(m, slot); return UNKNOWN;
    }
}

Value runtime_perform(Machine *m, OperationKind kind) {
    Value first = machine_operand(m, 0), second = machine_operand(m, 1);
    switch (kind) {
    case OP_RETAIN: object_retain(m, first); break;
    case OP_RETAIN_BLOCK: return block_retain(m, first);
    case OP_RETAIN_RESULT:
    case OP_UNSAFE_CLAIM_RESULT: runtime_claim(m, kind, first); break;
    case OP_RELEASE: release(m, first); break;
    case OP_RETAIN_AUTORELEASE:
    case OP_RETAIN_AUTORELEASE_RESULT:
        object_retain(m, first);
        object_autorelease(m, first);
        break;
    case OP_AUTORELEASE:
    case OP_AUTORELEASE_RESULT: object_autorelease(m, first); break;
    case OP_STORE_STRONG: store_strong(m); break;
    case OP_POOL_PUSH: return autorelease_pool_push(m);
    case OP_POOL_POP: autorelease_pool_pop(m, first); break;
    case OP_BLOCK_ASSIGN: block_field_assign(m, first, second, flags_operand(m, 2)); break;
    case OP_BLOCK_DISPOSE: block_field_dispose(m, first, flags_operand(m, 1)); break;
    default: return perform_weak(m, kind, first, second);
    }
    return first;
}

/* A class is loaded from a reference to it or to its name, or is looked up by that name. */
static bool is_pool_class(const Machine *m, LLVMValueRef value) {
    static const char pool_class[] = "NSAutoreleasePool";
    LLVMTargetDataRef layout = m->program->layout;
    value = strip_pointer_casts(value);
    if (!LLVMIsALoadInst(value) && !(operation_of(value).kind && LLVMGetNumArgOperands(value)))
        return false;
    LLVMValueRef reference = strip_pointer_casts(LLVMGetOperand(value, 0));
    LLVMValueRef held = constant_at(layout, (Displaced){reference, 0});
    if (held && ir_type_is_pointer(LLVMTypeOf(held)) && !LLVMIsNull(held))
        reference = strip_pointer_casts(held);
    const char *name = constant_string(layout, reference);
    if (name)
        return string_equal(name, pool_class);
    name = strstr(value_name(reference), "OBJC_") ? strrchr(value_name(reference), '_') : NULL;
    return name && string_equal(name + 1, pool_class);
}

bool runtime_perform_pool_message(Machine *m) {
    const Operation *send = &m->step->operation;
    if (!send->selector || m->facts->is_manual)
        return false;
    Value receiver = machine_operand(m, send->receiver);
    const Node *node = machine_node(m, receiver);
    if (!node || node->kind != NODE_POOL) {
        if (!words_find_choice("alloc|alloc init|new", send->selector, NULL) ||
            !is_pool_class(m, LLVMGetOperand(m->where, send->receiver)))
            return false;
        receiver = autorelease_pool_push(m);
    } else if (words_find_choice("drain|release", send->selector, NULL)) {
        autorelease_pool_pop(m, receiver);
    } else if (!string_equal(send->selector, "init")) {
        return false;
    }
    m->state.registers[m->step->result] = receiver;
    return true;
}

static Value take_strong(Machine *m, Value slot) {
    slot = memory_locate(m, slot, m->program->word);
    Value value = load_strong(m, slot);
    memory_store(m, slot, NIL, STORE_STRONG);
    return value;
}

static Value copy_strong(Machine *m, Value slot) {
    Value value = memory_load(m, slot);
    object_retain(m, value);
    return value;
}

/* Only an unoptimised destructor happens to leave nil. */
static void destroy_strong(Machine *m, Value slot) {
    slot = memory_locate(m, slot, m->program->word);
    bool was_nil = value_is_nil(memory_peek(m, slot));
    replace_strong(m, slot, NIL);
    if (machine_local(m, slot) && !was_nil)
        memory_poke(m, slot, m->program->word, (Value){.kind = VALUE_DESTROYED});
}

static void apply_to_strong(Machine *m, StructOperation operation, Value to, Value from) {
    switch (operation) {
    case STRUCT_DEFAULT_CONSTRUCTOR: memory_store(m, to, NIL, STORE_STRONG); break;
    case STRUCT_DESTRUCTOR: destroy_strong(m, to); break;
    case STRUCT_COPY_CONSTRUCTOR: memory_store(m, to, copy_strong(m, from), STORE_STRONG); break;
    case STRUCT_MOVE_CONSTRUCTOR: memory_store(m, to, take_strong(m, from), STORE_STRONG); break;
    case STRUCT_COPY_ASSIGNMENT: replace_strong(m, to, copy_strong(m, from)); break;
    case STRUCT_MOVE_ASSIGNMENT: replace_strong(m, to, take_strong(m, from)); break;
    }
}

static void apply_to_weak(Machine *m, StructOperation operation, Value to, Value from) {
    switch (operation) {
    case STRUCT_DEFAULT_CONSTRUCTOR: init_weak(m, to, true); break;
    case STRUCT_DESTRUCTOR: destroy_weak(m, to); break;
    case STRUCT_COPY_CONSTRUCTOR: init_weak(m, to, read_weak(m, from)); break;
    case STRUCT_MOVE_CONSTRUCTOR: move_weak(m, to, from); break;
    case STRUCT_COPY_ASSIGNMENT: store_weak(m, to, read_weak(m, from)); break;
    case STRUCT_MOVE_ASSIGNMENT:
        store_weak(m, to, read_weak(m, from));
        set_weak(m, memory_locate(m, from, m->program->word), NIL);
        break;
    }
}

/* The other fields of a local are copied too, which makes them unknown. */
static void forget_plain_fields(Machine *m, const StructHelper *helper, Value to) {
    int64_t done = 0;
    for (size_t i = 0; i <= helper->slots.list.count && machine_local(m, to); i++) {
        int64_t end =
            i < helper->slots.list.count ? helper->slots.list.items[i].offset : helper->size;
        memory_poke(m, value_displace(to, done), end - done, UNKNOWN);
        done = end + m->program->word;
    }
}

void runtime_apply_helper(Machine *m, const StructHelper *helper, Value to, Value from) {
    machine_check_complete(m, &helper->slots);
    to = memory_locate(m, to, 1);
    for (size_t i = 0; i < helper->slots.list.count; i++) {
        Slot slot = helper->slots.list.items[i];
        (slot.kind == SLOT_WEAK ? apply_to_weak : apply_to_strong)(
            m, helper->operation, value_displace(to, slot.offset),
            value_displace(from, slot.offset));
    }
    if (helper->operation < STRUCT_COPY_CONSTRUCTOR)
        return;
    if (machine_local(m, from))
        memory_expose_contents(m, from); /* as the copies of its pointers are not followed */
    forget_plain_fields(m, helper, to);
}

/* A local escapes when code that we cannot see gets its address, and so does every local that it
 * points to. From then on any call may have changed it. Its __strong slots get new objects at once,
 * so that the function must release whatever the callee has left there, even if it stored only nil.
 */
#include "verify/model/memory.h"

#include "tree/type.h"
#include "verify/model/blocks.h"
#include "verify/model/objects.h"
#include "verify/model/storage.h"
#include "verify/model/subobjects.h"

enum { MAX_EXPOSURE_DEPTH = 8 };

/* The locals through which one has been reached. */
typedef struct Route {
    const struct Route *previous;
    NodeId local;
    unsigned depth;
} Route;

static Slots declared_slots(Machine *m, const Node *node) {
    Slots slots = node->slots ? *node->slots : (Slots){0};
    const Type *element = node->type && !node->slots ? type_base_element(node->type) : NULL;
    if (element && element->size && type_is_nontrivial(element))
        for (int64_t at = 0; !at || (at < node->size && !slots.is_truncated); at += element->size)
            slots_add_type(m->arena, &slots, element, at);
    return slots;
}

/* The members of a C++ object begin and end one by one, so only the part that is passed is sure to
 * be alive. */
static bool is_lent(const Node *local, Value pointer, const Type *pointee, int64_t offset) {
    if (!local->type || local->slots || !type_is_cxx_class(type_base_element(local->type)))
        return true;
    return pointee && offset >= pointer.number && offset < pointer.number + (int64_t)pointee->size;
}

/* Every declared slot is filled at once, so that the function must destroy it. */
static void fill_slots(Machine *m, Value pointer, const Type *pointee, const Slots *slots) {
    machine_check_complete(m, slots);
    for (size_t i = 0; i < slots->list.count; i++) {
        Value slot = value_pointer(pointer.node, slots->list.items[i].offset);
        Value value = memory_peek(m, slot);
        if (!is_lent(machine_node(m, pointer), pointer, pointee, slot.number))
            continue;
        if (value.kind == VALUE_DESTROYED && m->facts->lifetimes.ends && !m->facts->has_inlined)
            memory_poke(m, slot, m->program->word, UNKNOWN); /* the callee may begin it again */
        else if (slots->list.items[i].kind == SLOT_WEAK && value_is_nil(value))
            memory_poke(m, slot, m->program->word, (Value){.kind = VALUE_WEAK});
        else if (slots->list.items[i].kind == SLOT_STRONG && value.kind != VALUE_UNINITIALIZED &&
                 value.kind != VALUE_DESTROYED && !memory_is_scaffolding(m, value))
            memory_refresh(m, slot);
    }
}

/* No callee initialises a member for its constructor, nor a variable for the compiler. */
static void mark_filled(Machine *m, Value pointer, const Type *pointee, const Slots *slots) {
    Node *local = machine_node(m, pointer);
    bool was_filled = local->flags & NODE_FILLED;
    local->flags |= NODE_ESCAPED | NODE_FILLED;
    if (!was_filled && !m->program->is_optimized && !m->facts->has_cxx &&
        slot_kind_of(pointee) == SLOT_AUTORELEASING && !cell_at(m, pointer))
        memory_poke(m, pointer, m->program->word, UNINITIALIZED);
    bool stays_garbage = !was_filled && (slots->objects.count || !m->facts->has_cxx);
    for (size_t i = 0; stays_garbage && i < slots->list.count; i++) {
        Value slot = value_pointer(pointer.node, slots->list.items[i].offset);
        if (!cell_at(m, slot))
            memory_poke(m, slot, m->program->word, UNINITIALIZED);
    }
}

static bool is_array_of(const Node *local, const Type *element) {
    return type_is_nontrivial(element) && LLVMIsAAllocaInst(local->site) &&
           LLVMGetTypeKind(LLVMGetAllocatedType(local->site)) == LLVMArrayTypeKind &&
           type_is_retainable(element) &&
           ir_type_is_pointer(LLVMGetElementType(LLVMGetAllocatedType(local->site)));
}

/* A local with no declaration is what the callee takes it for. */
static void adopt_type(Node *local, Value pointer, const Type *pointee) {
    if (!local->type && pointee && !pointer.number && !pointee->qualifiers.is_const &&
        ((int64_t)pointee->size == local->size || is_array_of(local, pointee)))
        local->type = pointee;
}

/* The callee may read what a write-back's temporary, or a literal's array of elements, holds. */
static void check_lent_objects(Machine *m, Value pointer, const Type *element) {
    SlotKind kind = slot_kind_of(element);
    if (kind == SLOT_AUTORELEASING)
        object_use(m, memory_peek(m, pointer), USE_INDIRECT);
    if (kind != SLOT_PLAIN || !element->qualifiers.is_const)
        return;
    for (size_t i = state_find_cell(&m->state, pointer.node, pointer.number);
         cell_overlaps(m, i, pointer, INT32_MAX); i++)
        object_use_unowned(m, state_resolve(&m->state, m->state.cells.items[i].value));
}

static void expose(Machine *m, Value pointer, const Type *pointee, bool is_read_only,
                   const Route *route);

static bool leads_through(const Route *route, NodeId local) {
    return route && (route->local == local || leads_through(route->previous, local));
}

static void expose_contents(Machine *m, NodeId local, const Route *route) {
    Route here = {route, local, route ? route->depth + 1 : 0};
    for (int64_t offset = 0;;) {
        size_t index = state_find_cell(&m->state, local, offset);
        if (!cell_overlaps(m, index, value_pointer(local, 0), INT64_MAX))
            break;
        Cell cell = m->state.cells.items[index];
        offset = cell.offset + cell.size;
        Value value = state_resolve(&m->state, cell.value);
        if (!machine_local(m, value) || leads_through(&here, value.node))
            continue;
        if (here.depth < MAX_EXPOSURE_DEPTH)
            expose(m, value, NULL, false, &here);
        else
            machine_doubt(m, "a callee can reach one of its locals through too many others");
    }
}

static void check_not_destroyed(Machine *m, Value pointer, const Slots *slots) {
    for (size_t i = 0; !m->facts->has_cxx && i < slots->list.count; i++)
        if (memory_peek(m, value_pointer(pointer.node, slots->list.items[i].offset)).kind ==
            VALUE_DESTROYED)
            machine_report(m, FAULT_USE_AFTER_RELEASE, machine_node(m, pointer), 0,
                           "a variable is passed after it is destroyed");
}

static void expose(Machine *m, Value pointer, const Type *pointee, bool is_read_only,
                   const Route *route) {
    Node *local = machine_local(m, pointer);
    if (!local || (local->kind == NODE_LOCAL && block_expose(m, pointer)))
        return;
    expose_contents(m, pointer.node, route);
    if (local->kind != NODE_LOCAL)
        return;
    local->slots = byref_slots(m, pointer);
    adopt_type(local, pointer, pointee);
    check_lent_objects(m, pointer, pointee);
    Slots slots = declared_slots(m, local);
    if (pointee && type_is_nontrivial(pointee) && !local->slots && !(local->flags & NODE_BY_HAND))
        check_not_destroyed(m, pointer, &slots);
    storage_hand_over(m, value_pointer(pointer.node, 0), INT32_MAX, &slots);
    if (m->facts->lifetimes.ends)
        subobjects_note_write(m, value_pointer(pointer.node, 0), INT32_MAX);
    if (!is_read_only && !(pointee && pointee->qualifiers.is_const))
        fill_slots(m, pointer, pointee, &slots);
    mark_filled(m, pointer, pointee, &slots);
}

void memory_expose(Machine *m, Value pointer) {
    expose(m, pointer, NULL, false, NULL);
}

void memory_expose_contents(Machine *m, Value local) {
    expose_contents(m, local.node, NULL);
}

void memory_lend(Machine *m, Value pointer, const Type *pointee, bool is_read_only) {
    expose(m, pointer, pointee, is_read_only, NULL);
}

void memory_invalidate(Machine *m) {
    m->state.call_epoch = ++m->state.epoch;
}

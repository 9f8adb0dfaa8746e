/* A local escapes when code that we cannot see gets its address, and so does every local that it
 * points to. From then on any call may have changed it. Its __strong slots get new objects at once,
 * so that the function must release whatever the callee has left there, even if it stored only nil.
 */
#include "verify/model/memory.h"

#include "tree/type.h"
#include "verify/model/blocks.h"
#include "verify/model/objects.h"

enum { MAX_EXPOSURE_DEPTH = 4 };

/* Every declared slot is filled at once, so that the function must destroy it. */
static void fill_slots(Machine *m, Value local) {
    const Node *node = machine_node(m, local);
    Slots slots = node->slots ? *node->slots : (Slots){0};
    const Type *element = node->type && !node->slots ? type_base_element(node->type) : NULL;
    if (element && element->size && type_is_nontrivial(element))
        for (int64_t at = 0; !at || (at < node->size && !slots.is_truncated); at += element->size)
            slots_add_type(m->arena, &slots, element, at);
    machine_check_complete(m, &slots);
    for (size_t i = 0; i < slots.list.count; i++) {
        Value slot = value_pointer(local.node, slots.list.items[i].offset);
        Value value = memory_peek(m, slot);
        if (slots.list.items[i].kind == SLOT_WEAK && value_is_nil(value))
            memory_poke(m, slot, m->program->word, (Value){.kind = VALUE_WEAK});
        else if (slots.list.items[i].kind == SLOT_STRONG && value.kind != VALUE_UNINITIALIZED &&
                 value.kind != VALUE_DESTROYED && !memory_is_scaffolding(m, value))
            memory_refresh(m, slot);
    }
}

static bool is_array_of(const Node *local, const Type *element) {
    return type_is_nontrivial(element) && LLVMIsAAllocaInst(local->site) &&
           LLVMGetTypeKind(LLVMGetAllocatedType(local->site)) == LLVMArrayTypeKind &&
           type_is_retainable(element) &&
           ir_type_is_pointer(LLVMGetElementType(LLVMGetAllocatedType(local->site)));
}

/* A local with no declaration is what the callee takes it for. */
static void adopt_type(Node *local, Value pointer, const Type *type) {
    const Type *pointee = type && type->kind == TYPE_POINTER ? type->pointee : NULL;
    if (!local->type && pointee && !pointer.number && !pointee->qualifiers.is_const &&
        ((int64_t)pointee->size == local->size || is_array_of(local, pointee)))
        local->type = pointee;
}

/* The callee may read what a write-back's temporary, or a literal's array of elements, holds. */
static void check_lent_objects(Machine *m, Value pointer, const Type *type) {
    const Type *element = type && type->kind == TYPE_POINTER ? type->pointee : NULL;
    SlotKind kind = slot_kind_of(element);
    if (kind == SLOT_AUTORELEASING)
        object_use(m, memory_peek(m, pointer), USE_INDIRECT);
    if (kind != SLOT_PLAIN || !element->qualifiers.is_const)
        return;
    for (size_t i = state_find_cell(&m->state, pointer.node, pointer.number);
         cell_overlaps(m, i, pointer, INT32_MAX); i++)
        object_use_unowned(m, state_resolve(&m->state, m->state.cells.items[i].value));
}

static void expose(Machine *m, Value pointer, const Type *type, unsigned depth) {
    Node *local = machine_local(m, pointer);
    if (!local || depth > MAX_EXPOSURE_DEPTH ||
        (local->kind == NODE_LOCAL && block_expose(m, pointer)))
        return;
    for (int64_t offset = 0;;) {
        size_t index = state_find_cell(&m->state, pointer.node, offset);
        if (!cell_overlaps(m, index, value_pointer(pointer.node, 0), INT64_MAX))
            break;
        Cell cell = m->state.cells.items[index];
        offset = cell.offset + cell.size;
        if (cell.value.node != pointer.node)
            expose(m, state_resolve(&m->state, cell.value), NULL, depth + 1);
    }
    if (local->kind != NODE_LOCAL)
        return;
    local->slots = byref_slots(m, pointer);
    adopt_type(local, pointer, type);
    check_lent_objects(m, pointer, type);
    bool is_const = type && type->kind == TYPE_POINTER && type->pointee->qualifiers.is_const;
    if (!is_const)
        fill_slots(m, pointer);
    local->flags |= NODE_ESCAPED | NODE_FILLED;
}

void memory_expose(Machine *m, Value pointer, const Type *type) {
    expose(m, pointer, type, 0);
}

void memory_invalidate(Machine *m) {
    m->state.call_epoch = ++m->state.epoch;
}

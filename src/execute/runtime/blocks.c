/* The Blocks runtime, as its ABI describes it:
 *
 *     block    { isa, int flags, int reserved, invoke, descriptor, captures... }
 *     __block  { isa, forwarding, int flags, int size, [keep, destroy,] [layout,] variable }
 *
 * Once a __block variable has moved to the heap, its old place is off limits until its scope ends.
 */
#include "execute/runtime/runtime.h"

#include "ir/contents.h"

enum {
    HAS_HELPERS = 1 << 25,
    HAS_LAYOUT = 1 << 28,
    LAYOUT_KINDS = 7 << 28,
    FIELD_IS_BLOCK = 7,
    FIELD_IS_BYREF = 8,
    FIELD_IS_FOR_BYREF = 128,
    TWO_INTS = 8,
};

/* Reads a word without a check, as the memory need not be a block. */
static Region *peek(Machine *m, const Region *region, uint64_t offset) {
    if (offset + m->pointer_size > region->capacity ||
        !bytes_are_defined(region->bytes + offset, m->pointer_size))
        return NULL;
    return region_at(m, bytes_read(region->bytes + offset, m->pointer_size));
}

Symbol *block_function(Machine *m, Address block) {
    const Region *region = object_at(m, block);
    if (!region || region->is_outside)
        return NULL;
    const Region *isa = peek(m, region, block - region->address);
    const Region *code = peek(m, region, block - region->address + m->pointer_size + TWO_INTS);
    /* On Windows a constructor gives a global block its isa. */
    bool is_block =
        isa ? isa->symbol && string_starts_with(isa->symbol->name, "_NSConcrete")
            : region->symbol && code && code->symbol && code->symbol->role == ROLE_BLOCK;
    return is_block && code && code->symbol && code->symbol->is_function ? code->symbol : NULL;
}

static LLVMValueRef descriptor_of(Machine *m, Address block) {
    const Region *descriptor =
        region_at(m, memory_read_pointer(m, block + 2 * m->pointer_size + TWO_INTS));
    LLVMValueRef fields = descriptor && descriptor->symbol && !descriptor->symbol->is_function
                              ? LLVMGetInitializer(descriptor->symbol->value)
                              : NULL;
    if (!LLVMIsAConstantStruct(fields) || LLVMGetNumOperands(fields) < 2 ||
        !LLVMIsAConstantInt(LLVMGetOperand(fields, 1)))
        machine_fault(m, RUN_BAD_ACCESS, region_at(m, block), "a block has no valid descriptor");
    return fields;
}

static void call_block_helper(Machine *m, Address block, Address original) {
    if (!(memory_read(m, block + m->pointer_size, 4) & HAS_HELPERS))
        return;
    BlockHelpers helpers = descriptor_helpers(descriptor_of(m, block));
    const Symbol *helper =
        map_get_pointer(&m->program->symbols, original ? helpers.copy : helpers.dispose);
    machine_call_with(m, helper ? helper->address : 0, (Address[]){block, original},
                      original ? 2 : 1);
}

static Region *new_copy(Machine *m, RegionKind kind, uint64_t size, Key key, int count) {
    Region *copy = region_new(m, kind, size);
    copy->key = key;
    copy->is_counted = true;
    copy->is_immortal = m->mode.is_observed;
    copy->count = count;
    m->outcome.has_copied_block = true;
    machine_note(m, copy, "it is copied to the heap", 1);
    return copy;
}

Address block_copy(Machine *m, Address block) {
    Region *original = object_at(m, block);
    if (original)
        region_check_alive(m, original, "copied");
    const Symbol *function = block_function(m, block);
    if (!function || original->kind != REGION_STACK) {
        retain_region(m, original);
        return block;
    }
    uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(descriptor_of(m, block), 1));
    Region *copy = new_copy(m, REGION_BLOCK, size, key_of_text("block"), 1);
    memory_move(m, copy->address, block, size);
    call_block_helper(m, copy->address, block);
    return copy->address;
}

static Address move_to_heap(Machine *m, Address byref) {
    size_t word = m->pointer_size;
    uint64_t flags = memory_read(m, byref + 2 * word, 4),
             size = memory_read(m, byref + 2 * word + 4, 4);
    uint64_t header = 2 * word + TWO_INTS + (flags & HAS_HELPERS ? 2 * word : 0) +
                      ((flags & LAYOUT_KINDS) == HAS_LAYOUT ? word : 0);
    Region *copy = new_copy(m, REGION_BYREF, size, key_of_text("__block"), 2);
    memory_move(m, copy->address, byref, flags & HAS_HELPERS ? header : size);
    memory_write(m, copy->address + word, word, copy->address);
    memory_write(m, byref + word, word, copy->address);
    if (flags & HAS_HELPERS)
        machine_call_with(m, memory_read_pointer(m, byref + 2 * word + TWO_INTS),
                          (Address[]){copy->address, byref}, 2);
    Region *local = region_at(m, byref);
    local->moved_start = byref - local->address + header;
    local->moved_end = byref - local->address + size;
    machine_note(m, local, "it moves to the heap, as a block is copied", 0);
    return copy->address;
}

static Region *forwarded(Machine *m, Address byref) {
    Region *home = region_at(m, byref);
    if (home && home->is_outside)
        return home;
    if (home)
        region_check_alive(m, home, "used");
    Region *current = region_at(m, memory_read_pointer(m, byref + m->pointer_size));
    if (!current || (current != home && current->kind != REGION_BYREF))
        machine_fault(m, RUN_BAD_ACCESS, home, "a __block variable's header has been overwritten");
    return current;
}

void block_assign_field(Machine *m, Address field, Address value, unsigned flags) {
    if (flags & FIELD_IS_BYREF) {
        Region *current = forwarded(m, value);
        retain_region(m, current);
        value = current->kind == REGION_STACK ? move_to_heap(m, value) : current->address;
    } else if (flags == FIELD_IS_BLOCK) {
        value = block_copy(m, value);
    } else if (!(flags & FIELD_IS_FOR_BYREF)) {
        retain_region(m, object_at(m, value));
    }
    memory_write(m, field, m->pointer_size, value);
}

void block_dispose_field(Machine *m, Address value, unsigned flags) {
    if (flags & FIELD_IS_BYREF) {
        Region *current = forwarded(m, value);
        region_at(m, value)->moved_end = 0;
        release_region(m, current);
    } else if (!(flags & FIELD_IS_FOR_BYREF)) {
        release_region(m, object_at(m, value));
    }
}

void block_destroy(Machine *m, Region *region) {
    Address flags = region->address + 2 * m->pointer_size;
    if (region->kind == REGION_BLOCK)
        call_block_helper(m, region->address, 0);
    else if (memory_read(m, flags, 4) & HAS_HELPERS)
        machine_call_with(m, memory_read_pointer(m, flags + TWO_INTS + m->pointer_size),
                          &region->address, 1);
}

/* An address is a page and an offset, and each page belongs to one region for the whole run. So any
 * pointer, however it was computed, leads to its allocation and to whether that is still alive. */
#include "execute/adversary/adversary.h"

#include <string.h>

enum { BYTES_PER_FUEL = 32, MAX_REGION_SIZE = 1 << 26 };

void region_reserve(Machine *m, Region *region, uint64_t size) {
    if (size <= region->capacity)
        return;
    uint64_t capacity = size < 16 ? 32 : 2 * size;
    capacity = capacity < region->size ? capacity : region->size;
    machine_spend(m, capacity / BYTES_PER_FUEL / 4);
    Byte *bytes = ARENA_ARRAY(m->arena, Byte, capacity);
    if (region->capacity)
        memcpy(bytes, region->bytes, region->capacity * sizeof *bytes);
    if (region->is_outside)
        bytes_fill(bytes + region->capacity, capacity - region->capacity,
                   (Byte){.origin = UNCHOSEN});
    else
        bytes_undefine(bytes + region->capacity, capacity - region->capacity);
    region->bytes = bytes;
    region->capacity = capacity;
}

Region *region_new(Machine *m, RegionKind kind, uint64_t size) {
    if (size > MAX_REGION_SIZE || m->pages.count > MAX_PAGES)
        machine_end(m, END_OUT_OF_FUEL, NULL);
    for (Key gaps = m->program->is_scattered ? 1 + key_mix(m->pages.count, 0) % 3 : 0; gaps; gaps--)
        vec_push(m->arena, &m->pages, NULL);
    Region *region = ARENA_NEW(m->arena, Region);
    region->kind = kind;
    region->address = m->program->first_address + ((Address)m->pages.count << PAGE_BITS);
    region->size = size;
    for (uint64_t page = 0; page <= size >> PAGE_BITS; page++)
        vec_push(m->arena, &m->pages, region);
    return region;
}

Region *region_new_local(Machine *m, uint64_t size) {
    Region *region = region_new(m, REGION_STACK, size);
    if (m->frame)
        vec_push(m->arena, &m->frame->locals, region);
    return region;
}

static void load_symbol(Machine *m, Region *region, Symbol *symbol) {
    const VarDecl *variable = symbol->variable;
    if (symbol->is_function)
        return;
    if (symbol->is_class_reference) {
        region_reserve(m, region, region->size);
        bytes_write(region->bytes, region->size, class_address(m, symbol->class));
        return;
    }
    region->class = symbol->class;
    region->is_class = symbol->class != NULL;
    /* The file's own globals are nobody else's until they are initialised. */
    if (symbol->is_outside && (!m->entry->is_initializer || LLVMIsDeclaration(symbol->value))) {
        region->is_outside = true;
        region->type = variable ? variable->type : NULL;
        region->is_swept =
            !symbol->is_constant && !symbol->class &&
            (variable ? !variable->type->qualifiers.is_const : !m->program->declarations->unit);
        vec_push(m->arena, &m->outside, region);
        return;
    }
    const Byte *contents = symbol_initial_value(m->program, symbol);
    if (!contents)
        machine_end(m, END_UNPLAYABLE,
                    arena_printf(m->arena, "the value of %s cannot be worked out", symbol->name));
    region->capacity = region->size;
    machine_spend(m, symbol->is_constant ? 0 : region->size / BYTES_PER_FUEL / 4);
    region->bytes = symbol->is_constant
                        ? (Byte *)contents
                        : arena_copy(m->arena, contents, region->size * sizeof *contents);
}

Region *region_at(Machine *m, Address address) {
    uint64_t page = (address - m->program->first_address) >> PAGE_BITS;
    if (page >= m->pages.count)
        return NULL;
    if (m->pages.items[page] || page >= m->program->pages.count)
        return m->pages.items[page];
    Symbol *symbol = m->program->pages.items[page];
    Region *region =
        ARENA_BOX(m->arena, Region, REGION_SYMBOL, .address = symbol->address, .size = symbol->size,
                  .key = symbol->key, .name = symbol->name, .symbol = symbol);
    uint64_t first = (symbol->address - m->program->first_address) >> PAGE_BITS;
    for (uint64_t i = 0; i <= symbol->size >> PAGE_BITS; i++)
        m->pages.items[first + i] = region;
    load_symbol(m, region, symbol);
    return region;
}

void region_end(Machine *m, Region *region, RegionState state) {
    if (region->weak_count && region->may_be_consumed)
        weak_forget_slots(m, region);
    if (region->weak_count)
        machine_fault(m, RUN_WEAK_NOT_DESTROYED, region,
                      "memory ends its life while a weak slot in it is still registered");
    if (region->state != state && region->state != REGION_DEAD)
        machine_note(m, region, region->kind == REGION_STACK ? "its scope ends" : "it is freed", 0);
    region->state = state;
    region->moved_end = 0;
}

void region_check_alive(Machine *m, const Region *region, const char *action) {
    if (region->state < REGION_OUT_OF_SCOPE)
        return;
    bool is_object = region->kind == REGION_OBJECT || region->kind == REGION_BUFFER;
    const char *what = region->kind == REGION_STACK    ? "a local"
                       : region->kind == REGION_OBJECT ? "an object"
                       : region->kind == REGION_BLOCK  ? "a block"
                       : region->kind == REGION_BYREF  ? "a __block variable"
                                                       : "memory";
    machine_fault(m,
                  is_object || region->kind == REGION_BLOCK ? RUN_USE_AFTER_RELEASE
                                                            : RUN_USE_AFTER_DISPOSE,
                  region,
                  arena_printf(m->arena, "%s is %s after %s", what, action,
                               region->kind == REGION_STACK ? "its scope" : "it was freed"));
}

static void check_state(Machine *m, Region *region, uint64_t offset, uint64_t size, bool writes) {
    /* An optimiser may read a local ahead of its scope, so only a use of the value is wrong. */
    if (region->state == REGION_OUT_OF_SCOPE && !writes)
        bytes_undefine(region->bytes, region->capacity);
    else if (region->kind != REGION_OBJECT || region->is_known_object)
        region_check_alive(m, region, writes ? "written" : "read");
    if (offset < region->moved_end && offset + size > region->moved_start && !m->mode.is_observed)
        machine_fault(m, RUN_STALE_BYREF, region,
                      writes ? "a __block variable is written where it was before it moved"
                             : "a __block variable is read where it was before it moved");
}

Byte *memory_access(Machine *m, Address address, uint64_t size, Access access) {
    Region *region = region_at(m, address);
    bool writes = access >= ACCESS_WRITE;
    m->outcome.is_through_null = address < PAGE_SIZE;
    if (!region)
        machine_fault(m, RUN_BAD_ACCESS, NULL,
                      address < PAGE_SIZE ? "memory is accessed through a null pointer"
                                          : "memory is accessed through a wild pointer");
    uint64_t offset = address - region->address;
    if (region->state > REGION_DYING || region->moved_end)
        check_state(m, region, offset, size, writes);
    if (offset > region->size || size > region->size - offset) {
        if (region->is_outside && !region->symbol)
            machine_end(m, END_IMPLAUSIBLE, NULL);
        machine_fault(m, RUN_BAD_ACCESS, region, "memory is accessed out of bounds");
    }
    if (writes && region->symbol && region->symbol->is_constant)
        machine_fault(m, RUN_BAD_ACCESS, region, "a constant is written");
    if (size > BYTES_PER_FUEL)
        machine_spend(m, size / BYTES_PER_FUEL);
    region_reserve(m, region, offset + size);
    if (region->is_outside) {
        outside_supply(m, region, offset, size, access);
        region->is_dirty |= writes;
    } else if (writes && size && m->mode.is_observed) {
        observe_write(m, region, offset, size);
    }
    return region->bytes + offset;
}

void memory_fetch(Machine *m, Address address, uint64_t size, Access access, Byte *out) {
    if (!size)
        return;
    memcpy(out, memory_access(m, address, size, access), size * sizeof *out);
    if (!m->mode.is_reference || size != m->pointer_size)
        return;
    const Region *region = region_at(m, address);
    if (region->is_outside || region->kind == REGION_SYMBOL || region->kind == REGION_HEAP)
        origin_begin(m, out);
}

void memory_put(Machine *m, Address address, uint64_t size, const Byte *bytes) {
    if (size)
        memcpy(memory_access(m, address, size, ACCESS_WRITE), bytes, size * sizeof *bytes);
}

void memory_move(Machine *m, Address to, Address from, uint64_t size) {
    if (!size)
        return;
    memory_access(m, from, size, ACCESS_READ);
    Byte *target = memory_access(m, to, size, ACCESS_WRITE);
    memmove(target, memory_access(m, from, size, ACCESS_READ), size * sizeof *target);
}

uint64_t value_of(Machine *m, const Byte *bytes, size_t size) {
    if (!bytes_are_defined(bytes, size))
        machine_fault(m, RUN_UNINITIALIZED, NULL, "an uninitialised value is used");
    return bytes_read(bytes, size < 8 ? size : 8);
}

Address pointer_of(Machine *m, const Byte *bytes) {
    if (bytes->origin)
        origin_use(m, bytes);
    return value_of(m, bytes, m->pointer_size);
}

uint64_t memory_read(Machine *m, Address address, uint64_t size) {
    return value_of(m, memory_access(m, address, size, ACCESS_READ_NUMBER), size);
}

Address memory_read_pointer(Machine *m, Address address) {
    return pointer_of(m, memory_access(m, address, m->pointer_size, ACCESS_READ));
}

void memory_write(Machine *m, Address address, uint64_t size, uint64_t value) {
    bytes_write(memory_access(m, address, size, ACCESS_WRITE), size, value);
}

const char *memory_read_string(Machine *m, Address address) {
    Text text = text_new(m->arena);
    for (uint64_t letter; (letter = memory_read(m, address + text.length, 1));) {
        machine_spend(m, text.length % 8 == 0);
        text_append_char(&text, (char)letter);
    }
    return text.data;
}

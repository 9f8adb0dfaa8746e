/* Memory is a sorted list of cells, each a range of bytes in one node with the value that it holds.
 *
 * A local's cells are exact, and a missing one is uninitialised. Once its address has escaped, a
 * callee may have changed it. The state's epoch advances at each call, and a cell from an earlier
 * epoch is refreshed when it is next read: it gets a new object, which takes over the old one's
 * retain if the slot is strong.
 *
 * Memory outside the function has cells only where the path has read or written. A store to a
 * strong slot there trades the new value's retain for the old value's. Where no declaration says
 * whether a slot is strong, a guess does, and verify.c reverses the guesses that lead to faults. */
#include "verify/model/memory.h"

#include "tree/objc.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/objects.h"
#include "verify/model/storage.h"
#include "verify/model/subobjects.h"
#include "verify/model/unmanaged.h"

enum { MAX_COPIED_WORDS = 256 };

void memory_note_access(Machine *m, Value address) {
    const Node *node = machine_node(m, address);
    if (m->facts->has_cxx && node && !(node->flags & NODE_TYPED) && !node->interface)
        lifetime_note_use(m, address, USE_AS_DATA);
}

const Type *memory_type_at(const Machine *m, Value address) {
    const Node *node = machine_node(m, address);
    if (node)
        return node_type_at(node, address.number);
    const Oracle *oracle = &m->exploration->oracle;
    const Type *type = oracle->variable_type(oracle->context, machine_constant(m, address));
    return type ? scalar_at(type, address.number) : NULL;
}

static SlotKind declared_kind(const Machine *m, Value address) {
    const Node *node = machine_node(m, address);
    return node && node->slots ? slots_kind_at(node->slots, address.number)
                               : slot_kind_of(memory_type_at(m, address));
}

static Guess *guess_for(Machine *m, Displaced key, bool is_likely_strong) {
    Map *guesses = m->exploration->guesses;
    Guess *guess = map_get_bytes(guesses, &key, sizeof key);
    if (!guess) {
        guess = ARENA_BOX(m->arena, Guess, .is_strong = is_likely_strong);
        map_put_bytes(m->arena, guesses, &key, sizeof key, guess);
    }
    return guess;
}

/* The elements of an array are all alike. */
static Guess *guess_for_local(Machine *m, Value address) {
    Displaced place = {machine_node(m, address)->site, address.number};
    if (LLVMIsAAllocaInst(place.base)) {
        LLVMTypeRef type = LLVMGetAllocatedType(place.base);
        while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
            type = LLVMGetElementType(type);
        int64_t size = ir_store_size(m->program->layout, type);
        place.offset = size > m->program->word ? place.offset % size : 0;
    }
    return guess_for(m, place, program_releases_from(m->program, place));
}

static Value object_at(Machine *m, Value address, EventKind origin) {
    const Type *type = memory_type_at(m, address);
    LLVMValueRef global = machine_constant(m, address);
    /* What a constant points to is never freed. */
    bool is_constant = global && (!LLVMIsAGlobalValue(global) ||
                                  (LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global)));
    Value value = object_read(
        m, origin,
        (Origin){ORIGIN_MEMORY, global, type, !address.is_inexact, address.number, !is_constant});
    const Node *base = machine_node(m, address);
    Life *life = machine_node(m, value)->life;
    if (life && base) {
        life->origin.base = base->life;
        life->outlives_call = base->flags & NODE_OWN_BLOCK;
    }
    return value;
}

Value memory_refresh(Machine *m, Value address) {
    Value old = memory_peek(m, address);
    SlotKind kind = declared_kind(m, address);
    bool is_trusted = kind == SLOT_UNKNOWN && storage_is_trusted(m);
    Guess *guess = kind == SLOT_UNKNOWN && !is_trusted ? guess_for_local(m, address) : NULL;
    if (is_trusted)
        storage_may_take(m, old);
    Value value = object_at(m, address, EVENT_FILL);
    lifetime_set_flag(m, old, NODE_IN_ESCAPED, false);
    if (kind == SLOT_STRONG || guess) {
        object_adjust_count(m, old, -1, EVENT_SHARE, guess);
        object_adjust_count(m, value, 1, EVENT_FILL, guess);
    }
    if (kind == SLOT_STRONG || (guess && guess->is_strong)) {
        object_mark(m, old, NODE_KEPT);
        unmanaged_disown(m, value);
        lifetime_set_flag(m, value, NODE_IN_ESCAPED, true);
    }
    if (machine_node(m, address)->flags & NODE_UNWOUND)
        machine_node(m, value)->excused = machine_node(m, value)->count;
    if (machine_node(m, address)->flags & NODE_OPEN)
        object_mark(m, value, NODE_MAYBE_OWNED);
    memory_poke(m, address, m->program->word, value);
    return value;
}

bool memory_is_scaffolding(const Machine *m, Value value) {
    const Node *node = machine_node(m, value);
    LLVMValueRef constant = machine_constant(m, value);
    return node ? node->kind != NODE_OBJECT : constant && LLVMIsAFunction(constant);
}

static Value load_anew(Machine *m, Value address) {
    Value value = object_at(m, address, EVENT_LOAD);
    const Node *base = machine_node(m, address);
    if (base && base->flags & NODE_OPEN)
        object_mark(m, value, NODE_MAYBE_OWNED);
    return value;
}

static Value load_local(Machine *m, Value address) {
    m->touched_locals = true;
    const Cell *cell = cell_at(m, address);
    Value value = memory_peek(m, address);
    if (value.kind == VALUE_DESTROYED) {
        Value remnant = object_borrowed(m, EVENT_REMNANT, NULL);
        machine_node(m, remnant)->flags &= ~NODE_KEPT;
        return remnant;
    }
    if (value.kind == VALUE_WEAK)
        return object_borrowed(m, EVENT_LOAD, NULL);
    bool is_stale = machine_node(m, address)->flags & NODE_ESCAPED && !cell_is_fresh(m, cell);
    if (is_stale && !memory_is_scaffolding(m, value) && value.kind != VALUE_UNINITIALIZED)
        return memory_refresh(m, address);
    /* An unknown index may seem to pick one element twice, where the program picks each once. */
    const Node *element = machine_node(m, value);
    if (address.is_inexact && element && !element->count && !m->facts->has_source &&
        element->history && event_origin(element->history)->kind == EVENT_RESULT &&
        !event_origin(element->history)->count)
        object_mark(m, value, NODE_MAYBE_OWNED);
    if (value.kind == VALUE_UNKNOWN) {
        value = load_anew(m, address);
        ((Event *)machine_node(m, value)->history)->offset = address.number;
        memory_poke(m, address, m->program->word, value);
    }
    return value;
}

static Value load_outside(Machine *m, Value address) {
    const Cell *cell = cell_at(m, address);
    Value old = cell ? state_resolve(&m->state, cell->value) : UNKNOWN;
    if (cell_is_fresh(m, cell) && cell->offset == address.number && old.kind &&
        old.kind != VALUE_DESTROYED && !address.is_inexact)
        return old;
    if (cell && cell->is_holding)
        object_mark(m, old, NODE_KEPT);
    Value value = load_anew(m, address);
    machine_node(m, value)->flags &= ~NODE_KEPT;
    cell_put(m, (Cell){.base = address.node,
                       .offset = address.number,
                       .size = m->program->word,
                       .is_holding = true,
                       .value = value});
    return value;
}

/* The runtime fills in its references to classes and selectors once, before any code runs. */
static bool is_runtime_reference(LLVMValueRef global) {
    static const char *const prefixes[] = {"OBJC_CLASSLIST_", "OBJC_SELECTOR_REFERENCES_",
                                           "OBJC_CLASS_REFERENCES_", "._OBJC_REF_CLASS_",
                                           "$_OBJC_REF_CLASS_"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (string_starts_with(value_name(global), prefixes[i]))
            return true;
    return false;
}

static Value load_constant(Machine *m, Value address) {
    LLVMValueRef base = machine_constant(m, address);
    bool is_reference = base && is_runtime_reference(base);
    if (!base || (LLVMIsAGlobalVariable(base) && !LLVMIsGlobalConstant(base) && !is_reference) ||
        address.is_inexact)
        return UNKNOWN;
    LLVMValueRef held = constant_at(m->program->layout, (Displaced){base, address.number});
    if (!held)
        return is_reference ? address : UNKNOWN;
    if (LLVMIsAGlobalValue(held) && LLVMGetLinkage(held) == LLVMExternalWeakLinkage)
        return UNKNOWN;
    return ir_store_size(m->program->layout, LLVMTypeOf(held)) == m->program->word
               ? program_constant(m->program, held)
               : UNKNOWN;
}

Value memory_load(Machine *m, Value address) {
    address = memory_locate(m, address, m->program->word);
    if (machine_local(m, address))
        return load_local(m, address);
    Value constant = load_constant(m, address);
    return constant.kind ? constant : load_outside(m, address);
}

void memory_assume_holds(Machine *m, Value address, Value value) {
    address = memory_locate(m, address, m->program->word);
    Value seen = memory_load(m, address);
    if (value_equal(seen, value))
        return;
    object_mark(m, seen, NODE_KEPT);
    cell_put(m, (Cell){.base = address.node,
                       .offset = address.number,
                       .size = m->program->word,
                       .is_holding = !machine_local(m, address),
                       .value = value});
}

void memory_check_unregistered(Machine *m, Value address, int64_t size, const char *message) {
    for (size_t i = state_find_cell(&m->state, address.node, address.number);
         cell_overlaps(m, i, address, size); i++)
        if (m->state.cells.items[i].value.kind == VALUE_WEAK) {
            Node *local = machine_node(m, address);
            if (local->flags & NODE_BY_HAND && local->flags & NODE_UNWOUND)
                return;
            if (local->flags & NODE_OPEN)
                machine_doubt(
                    m, "a weak slot may be handed over, which only a declaration could tell");
            else
                machine_report(m, FAULT_WEAK_NOT_DESTROYED, local, 0, message);
            return;
        }
}

static void overwrite_local(Machine *m, Value address, int64_t size, Value value) {
    memory_check_unregistered(m, address, size,
                              "a weak slot is overwritten while it is registered");
    block_note_store(m, address);
    subobjects_note_write(m, address, size);
    if (!address.number)
        machine_node(m, address)->flags &= ~(NODE_DISPOSED | NODE_COPIED | NODE_HELPERLESS);
    memory_poke(m, address, size, value);
}

/* Unoptimised code always reads what it replaces in __strong memory, unless that is new. */
static bool must_read_old_value(const Machine *m, Value address) {
    const Node *base = machine_node(m, address);
    return !m->program->is_optimized && m->facts->has_source && !m->exploration->counts_freely &&
           !(base && (base->kind == NODE_BYREF || base->flags & NODE_OPEN));
}

static Guess *guess_for_store(Machine *m, Value address, const Node *old) {
    /* Free counts need not balance, so memory that is declared as no object's can be taken as that.
     */
    if (m->exploration->counts_freely && memory_type_at(m, address))
        return NULL;
    if (!old && (!(m->program->is_optimized || m->facts->lifetimes.begins) ||
                 m->exploration->counts_freely))
        return NULL;
    bool is_likely = old && old->count < 0;
    if (m->step->opcode == LLVMStore) {
        LLVMValueRef pointer = LLVMGetOperand(m->where, 1);
        is_likely |=
            program_releases_from(m->program, pointer_displacement(m->program->layout, pointer));
    }
    return guess_for(m, (Displaced){m->where, address.number}, is_likely);
}

/* An optimiser turns a short memcpy into a store. */
static void report_raw_weak_store(Machine *m, Value value) {
    if (m->facts->has_raw_copies && (m->step->opcode != LLVMStore || m->program->is_optimized))
        machine_doubt(m, "a weak slot may be copied as raw bytes");
    else
        machine_report(m, FAULT_WEAK_UNREGISTERED, machine_node(m, value), 0,
                       "an object is written to a weak slot without the runtime");
}

/* Unless the source lets an object out of ARC's hands, memory that begins with it is __strong. */
static bool must_be_retained(const Machine *m, Value value) {
    const Node *node = object_counted(m, value);
    return node && node->flags & NODE_TYPED && m->facts->has_source && !m->facts->has_inlined &&
           !node->excuses.unretained && !node->excuses.bridged;
}

static void store_outside(Machine *m, Value address, Value value, StoreKind store) {
    SlotKind kind = store == STORE_STRONG ? SLOT_STRONG : declared_kind(m, address);
    if (store != STORE_STRONG)
        machine_check_unblurred(m, address);
    bool is_raw = storage_may_be_raw(m, cell_at(m, address));
    if (is_raw)
        storage_begin(m, address, m->program->word);
    if (is_raw && kind == SLOT_UNKNOWN && must_be_retained(m, value))
        kind = SLOT_STRONG;
    if (kind == SLOT_STRONG && !is_raw && !cell_at(m, address) && must_read_old_value(m, address)) {
        Value unread = load_outside(m, address);
        if (m->facts->has_raw_copies)
            object_mark(m, unread, NODE_OBSCURED);
    }
    const Cell *cell = cell_at(m, address);
    bool was_holding = cell && cell->is_holding;
    Value old = cell ? state_resolve(&m->state, cell->value) : UNKNOWN;
    const Node *stored = object_counted(m, value);
    bool is_trusted =
        storage_is_trusted(m) &&
        (kind == SLOT_UNKNOWN ||
         (kind == SLOT_STRONG && (m->exploration->ignores_stores ||
                                  (store != STORE_STRONG && stored && stored->count <= 0))));
    if (is_trusted) {
        kind = SLOT_UNKNOWN;
        if (was_holding && (value_is_nil(value) || (stored && stored->count > 0)))
            storage_may_give(m, old);
        storage_may_take(m, value);
    }
    Guess *guess = kind == SLOT_UNKNOWN && !is_trusted
                       ? guess_for_store(m, address, machine_node(m, old))
                       : NULL;
    bool is_strong = guess ? guess->is_strong : kind == SLOT_STRONG;
    const Node *base = machine_node(m, address);
    if (!is_strong && ((base && base->flags & NODE_OPEN) || (!cell && !m->facts->has_source)))
        object_maybe_give_up(m, value);
    if (kind == SLOT_WEAK && machine_node(m, value))
        report_raw_weak_store(m, value);
    if (!is_strong) {
        unmanaged_note_unowned_copy(m, value);
        if (kind == SLOT_UNKNOWN)
            unmanaged_note_use_as(m, value, memory_type_at(m, address));
    }
    if (kind == SLOT_STRONG || kind == SLOT_AUTORELEASING) {
        block_check_escape(m, value);
        object_use(m, value, USE_COUNT);
    }
    object_hand_away_pool(m, value);
    lifetime_note_escape(m, value);
    lifetime_note_use(m, value, is_strong ? USE_STORE : USE_PLAIN_STORE);
    if (!value_equal(old, value) && (!cell || machine_node(m, old)))
        lifetime_note_effect(m,
                             !cell       ? EFFECT_OVERWRITE_UNREAD
                             : is_strong ? EFFECT_REPLACE
                                         : EFFECT_OVERWRITE,
                             address);
    if (kind == SLOT_AUTORELEASING)
        object_mark(m, value, NODE_PROMISED);
    if (is_strong || guess) {
        object_adjust_count(m, value, -1, EVENT_STORE, guess);
        object_adjust_count(m, old, 1, EVENT_OVERWRITE, guess);
    }
    if (was_holding)
        object_mark(m, old, is_strong ? NODE_SHARED : NODE_KEPT);
    cell_put(m, (Cell){.base = address.node,
                       .offset = address.number,
                       .size = m->program->word,
                       .is_holding = is_strong,
                       .value = value});
    memory_expose(m, value);
}

void memory_store(Machine *m, Value address, Value value, StoreKind kind) {
    address = memory_locate(m, address, m->program->word);
    m->touched_locals |= machine_local(m, address) != NULL;
    if (!machine_local(m, address)) {
        store_outside(m, address, value, kind);
        return;
    }
    Node *local = machine_node(m, address);
    if (local->stand_in && !address.is_inexact && object_counted(m, value) &&
        machine_node(m, value)->count > 0)
        local->stand_in = STAND_IN_STALE;
    if (kind != STORE_STRONG &&
        !program_releases_from(m->program, (Displaced){local->site, address.number}))
        unmanaged_note_unowned_copy(m, value);
    if (local->flags & NODE_ESCAPED) {
        lifetime_set_flag(m, memory_peek(m, address), NODE_IN_ESCAPED, false);
        if (declared_kind(m, address) == SLOT_STRONG)
            lifetime_set_flag(m, value, NODE_IN_ESCAPED, true);
    }
    overwrite_local(m, address, m->program->word, value);
    if (local->flags & NODE_ESCAPED && !local->slots && value.node != address.node &&
        machine_local(m, value) && !block_is_literal(m, value) &&
        !block_is_literal(m, value_pointer(address.node, 0)))
        memory_expose(m, value);
}

/* Only its programmer or a constructor may write over __strong memory as bytes. */
static void read_strong_slots(Machine *m, Value address, int64_t size) {
    if (!must_read_old_value(m, address) || m->facts->has_raw_copies || m->facts->has_cxx)
        return;
    int64_t word = m->program->word;
    for (int64_t done = 0; done + word <= size && done < MAX_SLOTS * word; done += word) {
        Value slot = value_displace(address, done);
        if (declared_kind(m, slot) == SLOT_STRONG && !cell_at(m, slot))
            load_outside(m, slot);
    }
}

void memory_fill(Machine *m, Value address, int64_t size, Value value) {
    address = memory_locate(m, address, 1);
    if (machine_local(m, address)) {
        overwrite_local(m, address, size, value);
        return;
    }
    read_strong_slots(m, address, size);
    for (int64_t done = 0; done < size;) {
        size_t index = state_find_cell(&m->state, address.node, address.number + done);
        if (!cell_overlaps(m, index, address, size))
            break;
        int64_t offset = m->state.cells.items[index].offset;
        bool is_whole =
            offset >= address.number && offset + m->program->word <= address.number + size;
        store_outside(m, value_pointer(address.node, offset), is_whole ? value : UNKNOWN,
                      STORE_AS_DECLARED);
        done = offset + m->program->word - address.number;
    }
}

static void copy_cells(Machine *m, Value to, Value from, int64_t size) {
    CellVec cells = {0};
    for (size_t i = state_find_cell(&m->state, from.node, from.number);
         cell_overlaps(m, i, from, size); i++)
        vec_push(m->arena, &cells, m->state.cells.items[i]);
    memory_fill(m, to, size, machine_node(m, from)->flags & NODE_FILLED ? UNKNOWN : UNINITIALIZED);
    for (size_t i = 0; i < cells.count; i++) {
        int64_t start = cells.items[i].offset, end = start + cells.items[i].size;
        Cell cell = cell_part(cells.items[i], start > from.number ? start : from.number,
                              end < from.number + size ? end : from.number + size);
        Value value = state_resolve(&m->state, cell.value);
        /* A weak slot's bytes are not a weak slot. */
        memory_poke(m, value_displace(to, cell.offset - from.number), cell.size,
                    value.kind == VALUE_WEAK ? value_number(-1) : value);
    }
}

static bool is_zero_constant(const Machine *m, Value address) {
    LLVMValueRef global = machine_constant(m, address);
    return global && LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) &&
           LLVMGetInitializer(global) && LLVMIsNull(LLVMGetInitializer(global));
}

/* Unless the source puts it in another kind of field, a struct holds an object in a strong one. */
static bool must_be_strong(const Machine *m, Value field) {
    const SourceFacts *facts = m->facts;
    const Node *node = machine_node(m, field);
    return node && node->kind == NODE_OBJECT && node->count > 0 && facts->has_source &&
           !m->program->is_optimized && !node->excuses.unretained && !node->excuses.bridged &&
           !node->excuses.retains.possible && !facts->has_raw_copies;
}

void memory_copy(Machine *m, Value to, Value from, int64_t size) {
    to = memory_locate(m, to, 1);
    from = memory_locate(m, from, 1);
    const Node *source = machine_local(m, from);
    int64_t word = m->program->word;
    if (is_zero_constant(m, from)) {
        memory_fill(m, to, size, NIL);
    } else if (source && !(source->flags & (NODE_ESCAPED | NODE_FILLED)) && machine_local(m, to)) {
        copy_cells(m, to, from, size);
    } else if (size > MAX_COPIED_WORDS * word) {
        object_mark(m, from, NODE_OBSCURED);
        memory_fill(m, to, size, UNKNOWN);
    } else {
        Value words[MAX_COPIED_WORDS];
        for (int64_t i = 0; i < size / word; i++)
            words[i] = memory_load(m, value_displace(from, i * word));
        for (int64_t i = 0; i < size / word; i++)
            memory_store(m, value_displace(to, i * word), words[i],
                         source && must_be_strong(m, words[i]) ? STORE_STRONG : STORE_AS_DECLARED);
        memory_fill(m, value_displace(to, size - size % word), size % word, UNKNOWN);
    }
}

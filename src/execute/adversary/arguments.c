/* What the adversary does with the arguments that it is given. */
#include "execute/adversary/adversary.h"

enum { MAX_ELEMENTS = 32 };

/* What it does with a block. */
enum { CALLS_FIRST = 1, COPIES = 2, CALLS_LATER = 4, KEEPS = 8, BLOCK_PLANS = 16 };

static bool is_pointer(const Play *play, const Passing *passing) {
    const Type *type = passing->declared.type;
    return passing->count == 1 &&
           play->call->list.operands[passing->first].shape.kind == SHAPE_POINTER &&
           (!type || type_is_pointer(type));
}

/* How many values of its pointee's type a pointer into the program's own memory leads to. Objects
 * may come as an array. */
static uint64_t count_pointees(Machine *m, const Type *type, Address address) {
    const Region *region = object_at(m, address);
    if (!type || type->kind != TYPE_POINTER || !type->pointee->size || !region ||
        region->is_outside || region->state != REGION_ALIVE ||
        address - region->address > region->size)
        return 0;
    uint64_t room = (region->size - (address - region->address)) / type->pointee->size;
    bool is_array = type_is_retainable(type->pointee) && !type_is_nontrivial(type->pointee);
    return room <= 1 ? room : !is_array ? 1 : room < MAX_ELEMENTS ? room : MAX_ELEMENTS;
}

static void check_objects(Machine *m, const Type *type, const Byte *value) {
    if (!type_is_aggregate(type) && !type_is_retainable(type))
        return;
    for (uint64_t offset = 0; offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        if (leaf.type && type_is_retainable(leaf.type) &&
            bytes_are_defined(value + offset, m->pointer_size)) {
            if (type_is_nontrivial(leaf.type))
                origin_use(m, value + offset);
            const Region *object = object_at(m, bytes_read(value + offset, m->pointer_size));
            if (object)
                region_check_alive(m, object, "passed");
        }
        offset += leaf.size;
    }
}

static bool is_made_or_ended(const Play *play, const Passing *passing) {
    return prototype_begins_or_ends(play->signature->prototype) &&
           passing == play->signature->arguments.items;
}

static bool is_only_lent(const Type *pointer) {
    return pointer && pointer->kind == TYPE_POINTER &&
           (pointer->reference || pointer->pointee->qualifiers.is_const);
}

static void receive_pointer(Machine *m, Play *play, const Passing *passing) {
    const Type *type = passing->declared.type;
    const Byte *pointer = play->call->arguments[passing->first];
    if (!type && !bytes_are_defined(pointer, m->pointer_size))
        return;
    Address address = pointer_of(m, pointer);
    Region *region = object_at(m, address);
    if (!address && passing->declared.is_nonnull)
        machine_end(m, END_IMPLAUSIBLE, NULL);
    if (!region)
        return;
    region_check_alive(m, region, "passed");
    object_claim(m, &play->held, region);
    if (passing->declared.is_consumed && region->is_counted) {
        region->count--;
        machine_note(m, region, "the callee takes over a retain", -1);
    }
    if (!is_only_lent(type) && !is_made_or_ended(play, passing))
        keep_allocations(m, pointer, m->pointer_size);
    uint64_t count = is_made_or_ended(play, passing) ? 0 : count_pointees(m, type, address);
    for (uint64_t i = 0; i < count; i++)
        check_objects(
            m, type->pointee,
            memory_access(m, address + i * type->pointee->size, type->pointee->size, ACCESS_READ));
}

static void receive_aggregate(Machine *m, const Type *type, const Byte *value) {
    check_objects(m, type, value);
    if (!type_is_nontrivial(type))
        keep_allocations(m, value, type->size);
}

void arguments_receive(Machine *m, Play *play) {
    for (size_t i = 0; i < play->signature->arguments.count; i++) {
        const Passing *passing = &play->signature->arguments.items[i];
        const Type *type = passing->declared.type;
        if (is_pointer(play, passing))
            receive_pointer(m, play, passing);
        else if (type && type_is_aggregate(type))
            receive_aggregate(m, type, gather_value(m, play->call, passing));
        else if (type && type_is_integer(type) && !passing->is_indirect)
            call_argument(m, play->call, passing->first);
        bool is_receiver = !i && play->callee.kind != CALLEE_FUNCTION;
        if (!play->signature->prototype && !is_receiver)
            doubt_contents(m, play->call->arguments[passing->first],
                           play->call->list.operands[passing->first].shape.size);
    }
}

/* By the attributes that this side's optimiser has gone by. */
static Reach reach_of(const Play *play, const Passing *passing) {
    LLVMValueRef call = play->call->step ? play->call->step->instruction : NULL;
    unsigned index = passing->first + 1;
    if (!call || !is_pointer(play, passing))
        return REACH_LASTING;
    if (find_attribute(call, index, "readnone") || find_attribute(call, index, "writeonly"))
        return REACH_NONE;
    return find_attribute(call, index, "captures") || find_attribute(call, index, "noalias") ||
                   find_attribute(call, index, "dead_on_return")
               ? REACH_BRIEF
               : REACH_LASTING;
}

void arguments_observe(Machine *m, const Play *play, Reach most) {
    const Call *call = play->call;
    for (size_t i = 0; i < play->signature->arguments.count; i++) {
        const Passing *passing = &play->signature->arguments.items[i];
        const Type *type = passing->declared.type;
        if (!passing->count)
            continue;
        const Operand *operand = &call->list.operands[passing->first];
        size_t number = i + (play->callee.kind == CALLEE_FUNCTION);
        const char *name = number ? machine_text(m, "argument %zu", number) : "the receiver";
        Reach reach = reach_of(play, passing);
        reach = reach < most ? reach : most;
        if (play->is_library && reach != REACH_NONE && is_pointer(play, passing))
            expose_pending(m, i, name,
                           bytes_read(call->arguments[passing->first], m->pointer_size));
        if (!type && operand->copied_size)
            expose_bytes(m, i, name,
                         memory_access(m, call_argument(m, call, passing->first),
                                       operand->copied_size, ACCESS_READ),
                         operand->copied_size, reach);
        else
            observe_value(m, i, name, type, operand->shape,
                          type ? gather_value(m, call, passing) : call->arguments[passing->first],
                          reach);
    }
}

static unsigned plan_for_block(Machine *m, const Passing *passing, Key key) {
    unsigned plan = choose_option(m, key_mix(key, 'b'), BLOCK_PLANS);
    if (m->script->temper.call_block == 8)
        plan |= COPIES | CALLS_LATER | KEEPS;
    else if (!choose_whether(m, key_mix(key, 'c'), m->script->temper.call_block))
        plan &= COPIES;
    return passing->declared.is_noescape ? plan & (CALLS_FIRST | CALLS_LATER) : plan;
}

static void use_block(Machine *m, Play *play, size_t position, bool is_after_sweep) {
    const Passing *passing = &play->signature->arguments.items[position];
    const Byte *pointer = play->call->arguments[passing->first];
    Address block = bytes_are_defined(pointer, m->pointer_size) ? pointer_of(m, pointer) : 0;
    if (!block_function(m, block))
        return;
    const Type *type = passing->declared.type;
    Key key = key_mix(play->key, position);
    unsigned plan = plan_for_block(m, passing, key);
    /* Without a declaration the block may be `noescape`, which has no helpers to copy it with. */
    enum { IS_NOESCAPE = 1 << 23 };
    if (memory_read(m, block + m->pointer_size, 4) & IS_NOESCAPE)
        plan &= CALLS_FIRST | CALLS_LATER;
    if (plan & (is_after_sweep ? CALLS_LATER : CALLS_FIRST))
        adversary_call_block(
            m, is_after_sweep && play->copies[position] ? play->copies[position] : block, type,
            key_mix(key, is_after_sweep));
    if (is_after_sweep || !(plan & COPIES))
        return;
    Region *copy = region_at(m, play->copies[position] = block_copy(m, block));
    /* The constructor of a capture has thrown, and the Blocks runtime cannot recover from that. */
    if (m->is_unwinding)
        machine_end(m, END_CUT_SHORT, NULL);
    record_move(m,
                (RunMove){RUN_MOVE_COPY_BLOCK, .position = position,
                          .value = run_value(m, copy->address,
                                             plan & KEEPS ? RUN_OWNER_UNTIL_END : RUN_OWNER_NONE)},
                machine_text(m, "%s copies the block", play->title));
    object_claim(m, plan & KEEPS ? &m->until_end : &play->held, copy);
    copy->count -= copy->is_counted;
    if (plan & KEEPS && !m->quiet)
        vec_push(m->arena, &m->kept_blocks, (KeptBlock){copy, type, key});
}

void arguments_use_blocks(Machine *m, Play *play, bool is_after_sweep) {
    size_t count = play->signature->arguments.count;
    if (!is_after_sweep)
        play->copies = ARENA_ARRAY(m->arena, Address, count);
    for (size_t i = 0; i < count; i++)
        if (is_pointer(play, &play->signature->arguments.items[i]))
            use_block(m, play, i, is_after_sweep);
}

static void assign_leaf(Machine *m, Leaf leaf, Wish wish, Address address) {
    Byte value[2 * sizeof(Address)], old[sizeof(Address)];
    Ownership ownership = leaf_ownership(leaf);
    if (leaf.size > COUNT(value))
        return;
    if (ownership == OWNERSHIP_STRONG)
        memory_fetch(m, address, leaf.size, ACCESS_READ, old);
    wish.owner = ownership == OWNERSHIP_AUTORELEASING ? RUN_OWNER_POOL : RUN_OWNER_UNTIL_SWEEP;
    invent_leaf(m, leaf, wish, 0, value);
    if (ownership == OWNERSHIP_WEAK)
        weak_store(m, address, bytes_read(value, leaf.size));
    else
        memory_put(m, address, leaf.size, value);
    if (ownership == OWNERSHIP_STRONG)
        release_region(m, object_at(m, pointer_of(m, old)));
}

/* Of a C++ class, only what its members own can change without breaking its invariants. Some of
 * those may not be constructed yet. */
static bool may_assign(Machine *m, const Type *whole, Leaf leaf, Address address) {
    if (leaf.type && leaf.type->qualifiers.is_const)
        return false;
    if (!type_is_cxx_class(type_base_element(whole)))
        return true;
    return leaf_ownership(leaf) >= OWNERSHIP_STRONG &&
           bytes_are_defined(memory_access(m, address, leaf.size, ACCESS_READ), leaf.size);
}

static void assign_through(Machine *m, const Play *play, size_t position, Address address) {
    const Type *pointee = play->signature->arguments.items[position].declared.type->pointee;
    Key key = key_mix(key_mix(play->key, position), 'a');
    if (!choose_whether(m, key, 6))
        return;
    for (uint64_t offset = 0; offset < pointee->size;) {
        Leaf leaf = leaf_at(pointee, offset);
        machine_spend(m, 1);
        if (may_assign(m, pointee, leaf, address + offset))
            assign_leaf(m, leaf,
                        (Wish){key_mix(key, offset),
                               machine_text(m, "what %s assigns", play->title),
                               .move = {RUN_MOVE_ASSIGN, .position = position, .offset = offset}},
                        address + offset);
        offset += leaf.size;
    }
}

/* The callee may be there to fill in a local, and the program may rely on that. */
static void define_rest(Machine *m, Region *region, Address address) {
    enum { MAX_FILLED = 4096 };
    uint64_t start = address - region->address;
    uint64_t end = start + MAX_FILLED < region->size ? start + MAX_FILLED : region->size;
    region_reserve(m, region, end);
    for (Byte *byte = region->bytes + start; start < end; start++, byte++)
        if (byte->undefined)
            *byte = (Byte){.value = byte->value & ~byte->undefined, .origin = ARBITRARY};
    region->snapshot = NULL;
}

/* So may a container's own code, which the module has only a part of. */
static void define_managed(Machine *m, const Type *type, Address address) {
    for (uint64_t offset = 0; type_is_cxx_class(type) && offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        if (leaf.is_managed && !leaf.is_padding && !leaf_ownership(leaf) &&
            !bytes_are_defined(memory_access(m, address + offset, leaf.size, ACCESS_READ),
                               leaf.size))
            bytes_fill(memory_access(m, address + offset, leaf.size, ACCESS_WRITE), leaf.size,
                       (Byte){.origin = ARBITRARY});
        offset += leaf.size;
    }
}

void arguments_assign(Machine *m, const Play *play) {
    for (size_t i = 0; i < play->signature->arguments.count; i++) {
        const Passing *passing = &play->signature->arguments.items[i];
        const Type *type = passing->declared.type;
        if (!is_pointer(play, passing) ||
            (is_made_or_ended(play, passing) && type->pointee->kind == TYPE_RECORD) ||
            (type && (type->kind != TYPE_POINTER || type->pointee->qualifiers.is_const)))
            continue;
        Address address = bytes_read(play->call->arguments[passing->first], m->pointer_size);
        Region *region = object_at(m, address);
        if (!region || region->is_outside || region->state != REGION_ALIVE ||
            (region->symbol && (region->symbol->is_constant || region->symbol->is_function)) ||
            block_function(m, address))
            continue;
        if (count_pointees(m, type, address)) {
            assign_through(m, play, i, address);
            define_managed(m, type->pointee, address);
        }
        if (!type || !type_is_nontrivial(type->pointee))
            define_rest(m, region, address);
    }
}

void arguments_give_up(Machine *m, Play *play) {
    const Call *call = play->call;
    for (size_t i = 0; i < play->signature->arguments.count; i++) {
        const Passing *passing = &play->signature->arguments.items[i];
        const Type *type = passing->declared.type;
        if (is_pointer(play, passing))
            origin_use(m, call->arguments[passing->first]);
        else if (type && type_is_consumed_record(type))
            destroy_value(m, type, gather_value(m, call, passing),
                          passing->is_indirect ? call_argument(m, call, passing->first) : 0);
    }
    objects_unclaim_all(m, &play->held);
}

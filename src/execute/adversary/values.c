/* The values that the adversary makes up, by their declared types. An object has as few owners as
 * its declaration allows, so that one release too many, or one call too soon, frees it. */
#include "execute/adversary/adversary.h"

#include "tree/unit.h"

#include <string.h>

enum { MAX_POINTER_DEPTH = 4 };

static Region *find_named(Machine *m, Key key) {
    Region *region = map_get_bytes(&m->named, &key, sizeof key);
    return region && region->state == REGION_ALIVE ? region : NULL;
}

static Region *new_outside(Machine *m, RegionKind kind, Key key, const char *name) {
    Region *region = region_new(m, kind, PAGE_SIZE - 1);
    machine_spend(m, 2);
    region->key = key;
    region->name = name;
    region->is_outside = region->is_swept = region->is_counted = true;
    map_put_bytes(m->arena, &m->named, &key, sizeof key, region);
    vec_push(m->arena, &m->outside, region);
    return region;
}

Region *outside_object(Machine *m, Key key, const char *name, Class *class) {
    Region *object = new_outside(m, REGION_OBJECT, key, name);
    object->class = class;
    object->layout = class ? class->declaration : NULL;
    object->is_known_object = true;
    object->is_immortal = m->mode.is_observed || machine_is_manual(m);
    return object;
}

Region *outside_buffer(Machine *m, Key key, const char *name, const Type *type) {
    Region *buffer = find_named(m, key);
    if (buffer)
        return buffer;
    buffer = new_outside(m, REGION_BUFFER, key, name);
    buffer->is_immortal = true;
    buffer->type = type;
    return buffer;
}

static void give_owner(Machine *m, Region *object, Wish wish) {
    static const char *const owners[] = {
        [RUN_OWNER_RECEIVER] = "with a retain",
        [RUN_OWNER_POOL] = "autoreleased",
        [RUN_OWNER_UNTIL_SWEEP] = "owned by someone else for now",
        [RUN_OWNER_UNTIL_END] = "owned by someone else",
    };
    bool is_slot = wish.is_in_memory && wish.owner == RUN_OWNER_RECEIVER;
    if (wish.owner == RUN_OWNER_UNTIL_SWEEP || wish.owner == RUN_OWNER_UNTIL_END)
        object_claim(m, wish.owner == RUN_OWNER_UNTIL_END ? &m->until_end : &m->until_sweep,
                     object);
    else
        object->count++;
    if (object->address == m->mode.watched)
        machine_note(m, object,
                     machine_text(m, "it is %s, %s", wish.name,
                                  is_slot ? "which owns it" : owners[wish.owner]),
                     wish.owner == RUN_OWNER_RECEIVER && !is_slot);
    if (wish.owner == RUN_OWNER_POOL) {
        object->claims++;
        vec_push(m->arena, &m->pool, object);
    }
}

static bool are_related(const ClassDecl *a, const ClassDecl *b) {
    return a && b && (class_inherits_from(a, b) || class_inherits_from(b, a));
}

static Region *new_instance(Machine *m, Key key, const char *name, Class *class) {
    Region *object = outside_object(m, key, name, class);
    if (class && m->program->methods.count)
        object->is_overridden = choose_whether(m, key_mix(key, 'o'), m->script->temper.override);
    return object;
}

/* Whatever can be of the function's main class shares one object; each other class has its own. */
static Region *common_instance(Machine *m, Class *class) {
    if (!class || are_related(class->declaration, m->main_class))
        class = m->main_class ? program_class(m->program, m->main_class->runtime_name) : NULL;
    Key key = key_mix(class ? class->key : 0, m->epoch);
    Region *object = find_named(m, key);
    if (!object) {
        object = new_instance(m, key, machine_text(m, "shared object %u", m->epoch), class);
        object_claim(m, &m->until_sweep, object);
    }
    return object;
}

static Region *pick_instance(Machine *m, Class *class, Wish wish, Pick pick) {
    if (pick == PICK_LENT && !m->main_class)
        class = NULL; /* the arguments are of no particular class */
    Region *object = pick >= PICK_COMMON ? common_instance(m, class) : find_named(m, wish.key);
    if (!object) {
        object = new_instance(m, wish.key, wish.name, class);
        object->depth = wish.depth;
    }
    give_owner(m, object, wish);
    if (pick == PICK_LENT)
        for (int claims = object->claims; claims > 0; claims--)
            object_unclaim(m, &m->until_sweep, object);
    return object;
}

static Pick pick_for(Machine *m, Wish wish) {
    if (wish.depth > MAX_POINTER_DEPTH)
        return PICK_NIL;
    Pick pick = choose_pointer(m, wish.key, wish.is_in_memory, wish.owner == RUN_OWNER_RECEIVER);
    bool is_fixed = wish.owner == RUN_OWNER_UNTIL_END && wish.move.kind != RUN_MOVE_ARGUMENT;
    return (pick == PICK_NIL && wish.is_nonnull) ||
                   (pick >= PICK_COMMON && (is_fixed || wish.is_unique))
               ? PICK_FRESH
               : pick;
}

static void record_value(Machine *m, Wish wish, RunValue value, const char *text) {
    wish.move.value = value;
    record_move(m, wish.move, text ? machine_text(m, "%s is %s", wish.name, text) : NULL);
}

Region *invent_instance(Machine *m, Class *class, Wish wish) {
    Pick pick = pick_for(m, wish);
    Region *object = pick == PICK_NIL ? NULL : pick_instance(m, class, wish, pick);
    record_value(m, wish, run_value(m, object ? object->address : 0, wish.owner),
                 !object               ? "nil"
                 : pick >= PICK_COMMON ? object->name
                                       : NULL);
    return object;
}

/* With a source this is a C pointer. Without one it may be an object, with or without a retain. */
static Region *invent_unknown(Machine *m, Wish wish) {
    Region *region = find_named(m, wish.key);
    if (m->program->declarations->unit) {
        region = outside_buffer(m, wish.key, wish.name, NULL);
    } else {
        region = region ? region : outside_object(m, wish.key, wish.name, NULL);
        region->is_known_object = false;
        give_owner(m, region, wish);
    }
    region->may_be_owned = wish.owner != RUN_OWNER_RECEIVER;
    region->is_from_memory = wish.is_in_memory;
    return region;
}

/* Others may change it, though the function has promised not to. */
static bool is_owning_record(const Type *type) {
    return type->kind == TYPE_RECORD && type_is_nontrivial(type);
}

static Region *invent_region(Machine *m, const Type *type, Wish wish) {
    if (!type)
        return invent_unknown(m, wish);
    if (type->kind == TYPE_BLOCK_POINTER) {
        Region *block = pick_instance(m, NULL, wish, PICK_FRESH);
        block->type = type;
        block->is_swept = false;
        return block;
    }
    const Type *pointee = type->kind == TYPE_POINTER ? type->pointee : NULL;
    bool is_known = pointee && (pointee->size || type_is_array(pointee));
    Region *buffer = outside_buffer(m, wish.key, wish.name, is_known ? pointee : NULL);
    if (type_callee(type))
        buffer->type = type;
    buffer->is_counted = !type_is_class(type);
    buffer->is_storage = m->entry->body && m->entry->body->manages_storage;
    buffer->is_swept = pointee && (!pointee->qualifiers.is_const || is_owning_record(pointee)) &&
                       !type->qualifiers.is_restrict && !wish.is_unique && !buffer->is_storage;
    return buffer;
}

Address invent_pointer(Machine *m, const Type *type, Wish wish) {
    if (type && type->is_nullptr)
        return 0;
    if (type && type_is_retainable(type) && !type_is_class(type) &&
        type->kind != TYPE_BLOCK_POINTER) {
        const ClassDecl *interface =
            type->kind == TYPE_OBJECT_POINTER ? type->object.interface : NULL;
        const Region *object = invent_instance(
            m, interface ? program_class(m->program, interface->runtime_name) : NULL, wish);
        return object ? object->address : 0;
    }
    /* A null C pointer mostly ends the run, and so hides what a nil object would show. */
    if (type && type->kind == TYPE_POINTER)
        wish.is_nonnull |= type->reference || choose_whether(m, key_mix(wish.key, 'n'), 5);
    Region *region = pick_for(m, wish) == PICK_NIL ? NULL : invent_region(m, type, wish);
    if (region)
        region->depth = wish.depth;
    record_value(m, wish, run_value(m, region ? region->address : 0, wish.owner),
                 region ? NULL : "null");
    return region ? region->address : 0;
}

static void invent_number(Machine *m, Wish wish, bool is_truth, bool is_float, Byte *out,
                          size_t size) {
    int64_t number = choose_number(m, wish.key);
    number = is_truth ? number != 0 : number;
    record_value(m, wish, (RunValue){RUN_VALUE_NUMBER, .number = number},
                 machine_text(m, "%lld", (long long)number));
    if (is_float)
        bytes_write_float(out, size, (double)number);
    else
        bytes_write(out, size, (uint64_t)number);
}

static Address invent_vtable(Machine *m, Wish wish) {
    TypeTable *types = m->program->declarations->unit->types;
    Region *table = outside_buffer(m, wish.key, wish.name, type_void_pointer(types));
    table->is_swept = false;
    table->is_vtable = true;
    return table->address;
}

static Address invent_bound(Machine *m, const Type *element, Wish wish, unsigned part) {
    /* An optimiser may unroll a loop eight times. */
    static const unsigned lengths[] = {0, 1, 1, 2, 2, 3, 5, 10};
    enum { SPARE_ROOMS = 2 };
    if (wish.depth > MAX_POINTER_DEPTH)
        return 0;
    Region *elements = outside_buffer(m, wish.key, wish.name, element);
    elements->is_swept = false;
    elements->is_storage = elements->is_range = true;
    elements->depth = wish.depth;
    uint64_t count =
        part > 1 ? lengths[choose_option(m, key_mix(wish.key, 'n'), COUNT(lengths))] : 0;
    count += part > 2 ? choose_option(m, key_mix(wish.key, 'r'), SPARE_ROOMS) : 0;
    return elements->address + count * element->size;
}

static Address invent_pointee(Machine *m, const Type *type, Wish wish) {
    wish.is_unique = true;
    Address pointer = invent_pointer(m, type, wish);
    if (pointer)
        region_at(m, pointer)->is_storage = true;
    return pointer;
}

void invent_leaf(Machine *m, Leaf leaf, Wish wish, Address home, Byte *out) {
    const Type *type = leaf.type;
    if (leaf_bounds_elements(leaf)) {
        bytes_write(out, leaf.size, invent_bound(m, type->pointee, wish, leaf.range_part));
    } else if (leaf.is_managed && leaf.is_sole_pointer) {
        bytes_write(out, leaf.size, invent_pointee(m, type, wish));
    } else if (leaf.is_padding || (leaf.is_managed && !leaf.is_vptr && !leaf_ownership(leaf))) {
        /* All zeros is what most other containers look like when they are empty. */
        bytes_write(out, leaf.size, 0);
    } else if (leaf.is_vptr) {
        bytes_write(out, leaf.size, invent_vtable(m, wish));
    } else if (!type || !type_is_pointer(type)) {
        invent_number(m, wish, type && (type_is_bool(type) || type->sugar.is_objc_bool),
                      type && type_is_floating(type), out, leaf.size);
    } else {
        Ownership ownership = type->qualifiers.ownership;
        if (ownership == OWNERSHIP_STRONG)
            wish.owner = RUN_OWNER_RECEIVER;
        Address pointer = invent_pointer(m, type, wish);
        bytes_write(out, leaf.size, pointer);
        if (ownership != OWNERSHIP_WEAK || !pointer || !home)
            return;
        weak_register(m, home, pointer);
        region_at(m, pointer)->is_fleeting =
            choose_whether(m, key_mix(wish.key, 'f'), m->script->temper.sweep / 2);
    }
}

void invent_value(Machine *m, const Type *type, Wish wish, Address home, Byte *out) {
    if (type_is_pointer(type)) {
        bytes_write(out, type->size, invent_pointer(m, type, wish));
        origin_begin(m, out);
        return;
    }
    for (uint64_t offset = 0; offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        Wish part = {key_mix(wish.key, leaf_choice_offset(leaf)), wish.name, RUN_OWNER_UNTIL_SWEEP,
                     wish.depth, .move = wish.move};
        if (leaf.size < type->size)
            part.name = machine_text(m, "%s at offset %llu", wish.name, (unsigned long long)offset);
        part.move.offset = offset;
        machine_spend(m, 1);
        invent_leaf(m, leaf, part, home ? home + offset : 0, out + offset);
        if (leaf.type && type_is_pointer(leaf.type))
            origin_begin(m, out + offset);
        offset += leaf.size;
    }
    if (home)
        objects_begin(m, type, wish, home);
}

void invent_words(Machine *m, Wish wish, Byte *out, uint64_t size) {
    enum { WORD = 4 };
    bytes_write(out, size, 0);
    if (!m->mode.is_observed || !choose_whether(m, key_mix(wish.key, 'w'), 3))
        return;
    for (uint64_t at = 0; at < size; at += WORD)
        out[at].value = key_mix(key_mix(m->script->seed, wish.key), at) % 4 == 0;
}

void invent_undeclared(Machine *m, Shape shape, Wish wish, Byte *out) {
    bytes_write(out, shape.size, 0);
    if (shape.kind == SHAPE_POINTER && shape.lanes == 1) {
        bytes_write(out, shape.size, invent_pointer(m, NULL, wish));
        origin_begin(m, out);
    } else if (shape.kind != SHAPE_AGGREGATE) {
        /* A byte may be a _Bool, which an optimiser takes for 0 or 1. */
        invent_number(m, wish, shape.lane_bits <= 8, shape.kind == SHAPE_FLOAT, out,
                      shape.lane_size);
    } else {
        invent_words(m, wish, out, shape.size);
    }
}

void destroy_value(Machine *m, const Type *type, const Byte *bytes, Address home) {
    keep_allocations(m, bytes, type->size);
    if (!type_is_nontrivial(type))
        return;
    objects_end(m, type, bytes, home);
    for (uint64_t offset = 0; offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        Ownership ownership = leaf_ownership(leaf);
        if (ownership == OWNERSHIP_STRONG)
            release_region(m, object_at(m, pointer_of(m, bytes + offset)));
        else if (ownership == OWNERSHIP_WEAK && home)
            weak_destroy(m, home + offset);
        offset += leaf.size;
    }
}

void doubt_contents(Machine *m, const Byte *bytes, uint64_t size) {
    for (uint64_t at = 0; at + m->pointer_size <= size; at += m->pointer_size) {
        Region *region = bytes_are_defined(bytes + at, m->pointer_size)
                             ? object_at(m, bytes_read(bytes + at, m->pointer_size))
                             : NULL;
        if (!region || region->may_be_consumed)
            continue;
        region->may_be_consumed = true;
        if (region->kind == REGION_STACK && !block_function(m, region->address))
            doubt_contents(m, region->bytes, region->capacity);
    }
}

Byte *gather_value(Machine *m, const Call *call, const Passing *passing) {
    uint64_t size = passing->declared.type->size, offset = 0;
    Byte *value = ARENA_ARRAY(m->arena, Byte, size);
    if (passing->is_indirect) {
        memory_fetch(m, call_argument(m, call, passing->first), size, ACCESS_READ, value);
        return value;
    }
    for (unsigned i = passing->first; i < passing->first + passing->count && offset < size; i++) {
        uint64_t piece = call->list.operands[i].shape.size;
        memcpy(value + offset, call->arguments[i],
               (piece < size - offset ? piece : size - offset) * sizeof *value);
        offset = piece_start(m->program, offset + piece);
    }
    return value;
}

void scatter_value(Machine *m, const Byte *value, uint64_t size, const Operand *operands,
                   unsigned count, Byte **pieces) {
    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t piece = operands[i].shape.size;
        bytes_write(pieces[i], piece, 0);
        if (offset < size)
            memcpy(pieces[i], value + offset,
                   (piece < size - offset ? piece : size - offset) * sizeof *value);
        offset = piece_start(m->program, offset + piece);
    }
}

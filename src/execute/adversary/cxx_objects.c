/* C++ objects whose constructors and destructors are the adversary's. Their __strong and __weak
 * members are made up and destroyed as a C struct's are. Such an object may also own others that
 * are no members, so it gets a *token*: an object that only its destructor releases. A destructor
 * call that is missing or doubled then shows as any other count does. */
#include "execute/adversary/adversary.h"

#include "tree/outline.h"

static bool needs_token(const Machine *m, const RecordDecl *record) {
    const Outline *destructor = record->cxx->outlined_destructor;
    return destructor && !destructor->is_defined && record->is_nontrivial &&
           !record->cxx->is_trivial_for_calls && record->cxx->data_size >= m->pointer_size;
}

static void forget_tokens(Machine *m, Address home) {
    for (size_t i = m->constructions.count; i--;)
        if (m->constructions.items[i].address == home &&
            m->constructions.items[i].token->state == REGION_DEAD)
            m->constructions.items[i] = m->constructions.items[--m->constructions.count];
}

void objects_begin(Machine *m, const Type *type, Wish wish, Address home) {
    if (type->kind != TYPE_RECORD || !type->record->cxx || !type_is_nontrivial(type) ||
        type->record->is_union || region_at(m, home)->is_outside || m->mode.is_observed)
        return;
    machine_spend(m, 1 + m->constructions.count / 16);
    const RecordDecl *record = type->record;
    if (needs_token(m, record)) {
        Region *token = outside_object(m, key_mix(wish.key, 'T'), wish.name, NULL);
        token->count++;
        machine_note(m, token,
                     machine_text(m, "a %s is constructed, which owns it until it is destroyed",
                                  record->cxx->full_name),
                     1);
        forget_tokens(m, home);
        vec_push(m->arena, &m->constructions, (Construction){home, token});
        return;
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        wish.key = key_mix(wish.key, i);
        objects_begin(m, record->fields.items[i]->type, wish,
                      home + record->fields.items[i]->offset / 8);
    }
}

/* Inlined code may have made a new object where a destroyed one was. It has then written there. */
static void release_tokens(Machine *m, const Byte *bytes, Address home, uint64_t size) {
    machine_spend(m, m->constructions.count / 16);
    for (size_t i = 0; i < m->constructions.count; i++) {
        Construction made = m->constructions.items[i];
        if (made.address - home < size &&
            (made.token->state != REGION_DEAD || (made.address == home && bytes->undefined)))
            release_region(m, made.token);
    }
}

void objects_end(Machine *m, const Type *type, const Byte *bytes, Address home) {
    const Type *element = type_base_element(type);
    if (!type_is_cxx_class(element))
        return;
    if (home)
        release_tokens(m, bytes, home, type == element ? type->record->cxx->data_size : type->size);
    for (uint64_t at = 0; at + m->pointer_size <= type->size; at += m->pointer_size) {
        Leaf leaf = leaf_at(type, at);
        if (!leaf.is_managed || leaf_ownership(leaf) >= OWNERSHIP_UNRETAINED ||
            !bytes_are_defined(bytes + at, m->pointer_size))
            continue;
        vec_push(m->arena, &m->kept, bytes_read(bytes + at, m->pointer_size));
        if (leaf.is_sole_pointer)
            object_adopt(m, leaf.type, vec_last(&m->kept));
        if (home)
            weak_unregister(m, home + at);
    }
}

/* Another object may lie in its padding. */
static void put_leaves(Machine *m, const Type *type, Address home, const Byte *value) {
    for (uint64_t offset = 0; offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        if (!leaf.is_padding)
            memory_put(m, home + offset, leaf.size, value + offset);
        offset += leaf.size;
    }
}

static uint64_t occupied_size(const Type *type) {
    return type->record->cxx->is_empty ? 0 : type->record->cxx->data_size;
}

void object_construct(Machine *m, const Type *type, Wish wish, Address home) {
    Byte *value = ARENA_ARRAY(m->arena, Byte, type->size);
    memory_access(m, home, occupied_size(type), ACCESS_WRITE);
    invent_value(m, type, wish, home, value);
    put_leaves(m, type, home, value);
}

/* The adversary empties outside memory later, so the object must leave nothing there. */
void object_destruct(Machine *m, const Type *type, Address home) {
    Byte *value = ARENA_ARRAY(m->arena, Byte, type->size);
    Byte *remains = ARENA_ARRAY(m->arena, Byte, type->size);
    memory_fetch(m, home, occupied_size(type), ACCESS_READ, value);
    bool is_outside = region_at(m, home) && region_at(m, home)->is_outside;
    for (uint64_t offset = 0; is_outside && offset < type->size;) {
        Leaf leaf = leaf_at(type, offset);
        if (leaf_ownership(leaf) == OWNERSHIP_STRONG)
            memory_write(m, home + offset, leaf.size, 0);
        offset += leaf.size;
    }
    destroy_value(m, type, value, home);
    bytes_undefine(remains, type->size);
    if (!is_outside)
        put_leaves(m, type, home, remains);
}

void keep_allocations(Machine *m, const Byte *bytes, uint64_t size) {
    for (uint64_t at = 0; at + m->pointer_size <= size; at += m->pointer_size) {
        Region *region = object_at(m, bytes_read(bytes + at, m->pointer_size));
        if (region && region->is_from_new)
            region->is_reachable = true;
    }
}

void object_adopt(Machine *m, const Type *pointer, Address address) {
    const Region *region = object_at(m, address);
    const Type *type = pointer && pointer->kind == TYPE_POINTER ? pointer->pointee : NULL;
    if (!region || !region->is_from_new || address != region->address || !type ||
        pointer->reference || type->kind != TYPE_RECORD || !type_is_nontrivial(type) ||
        type->size > region->size)
        return;
    for (size_t i = 0; i < m->adopted.count; i++)
        if (m->adopted.items[i].home == address)
            return;
    vec_push(m->arena, &m->adopted, (Temporary){type, address});
}

void objects_destroy_adopted(Machine *m) {
    for (size_t i = 0; i < m->adopted.count; i++)
        if (region_at(m, m->adopted.items[i].home)->state == REGION_ALIVE)
            object_destruct(m, m->adopted.items[i].type, m->adopted.items[i].home);
}

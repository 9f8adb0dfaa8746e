/* Retain counts and autorelease pools. Besides its count, an object knows how many of its retains
 * are *claims* of the adversary's or a pool's. If the count reaches zero while a claim stands, the
 * program has released what was never its own. */
#include "execute/adversary/adversary.h"

#include <string.h>

Region *object_at(Machine *m, Address address) {
    return address ? region_at(m, address) : NULL;
}

static void count(Machine *m, Region *object, int change, const char *text) {
    object->count += change;
    machine_note(m, object, text, change);
}

void retain_region(Machine *m, Region *object) {
    if (!object)
        return;
    region_check_alive(m, object, "retained");
    object->is_known_object = true;
    if (object->is_counted)
        count(m, object, 1, "it is retained");
}

static void call_own_method(Machine *m, Symbol *method, const Region *object) {
    if (method)
        machine_call_with(m, method->address, (Address[]){object->address, 0}, 2);
}

void object_dispose(Machine *m, Region *object, const Class *destructed) {
    outside_empty(m, object, destructed);
    objects_unclaim_all(m, &object->parts);
    region_end(m, object, REGION_DEAD);
}

static void destroy(Machine *m, Region *object) {
    Key outer = m->quiet;
    Address exception = m->exception;
    m->quiet = key_mix(object->key, 1) | 1;
    object->state = REGION_DYING;
    vec_push(m->arena, &m->outcome.deaths,
             (Moment){object->key, object->address, m->outcome.clock, object->is_from_storage});
    weak_clear_references(m, object);
    if (object->kind == REGION_BLOCK || object->kind == REGION_BYREF)
        block_destroy(m, object);
    if (object->class && !object->is_overridden)
        call_own_method(m, class_find_method(m->program, object->class, true, "dealloc"), object);
    m->is_unwinding = false;
    for (const Class *class = object->class; class; class = class->superclass)
        call_own_method(m, class_own_method(m->program, class, true, ".cxx_destruct"), object);
    object_dispose(m, object, object->class);
    m->quiet = outer;
    m->exception = exception;
    if (object->kind == REGION_OBJECT)
        outside_sweep_unseen(m);
}

static void release_too_often(Machine *m, const Region *object, const char *message) {
    if (!object->may_be_owned)
        machine_fault(m, RUN_OVER_RELEASE, object, message);
    if (!object->is_from_memory)
        m->outcome.doubt = "it balances only if an argument or a result comes with a retain, "
                           "which only a declaration could tell";
}

static void release(Machine *m, Region *object, const char *text) {
    if (!object->is_counted) {
        region_check_alive(m, object, "released");
        return;
    }
    if (object->state == REGION_DEAD || (!object->count && !object->is_immortal)) {
        release_too_often(m, object, "an object is released more often than it is retained");
        return;
    }
    count(m, object, -1, text);
    if (object->count || object->is_immortal || object->state == REGION_DYING) {
        /* The reference stands for every place at which the object might have died instead. */
        if (m->mode.is_reference)
            outside_sweep_unseen(m);
        return;
    }
    if (object->claims)
        release_too_often(m, object, "an object is freed while another owner still holds it");
    destroy(m, object);
}

void release_region(Machine *m, Region *object) {
    if (object)
        release(m, object, m->frame ? "it is released" : "the caller releases it");
}

void object_let_go(Machine *m, Region *object) {
    if (object)
        release(m, object, "its owner lets go of it");
}

void object_claim(Machine *m, RegionVec *owner, Region *object) {
    if (!object || !object->is_counted)
        return;
    region_check_alive(m, object, "used");
    object->claims++;
    object->count++;
    vec_push(m->arena, owner, object);
}

static void give_up_claim(Machine *m, Region *object, const char *text) {
    if (object->state == REGION_DEAD && object->may_be_owned)
        return;
    object->claims--;
    release(m, object, text);
}

void object_unclaim(Machine *m, RegionVec *owner, Region *object) {
    for (size_t i = owner->count; i--;)
        if (owner->items[i] == object) {
            memmove(&owner->items[i], &owner->items[i + 1], (--owner->count - i) * sizeof object);
            give_up_claim(m, object, "its other owner lets go of it");
            return;
        }
}

void objects_unclaim_all(Machine *m, RegionVec *owner) {
    bool is_lasting = owner == &m->until_sweep || owner == &m->until_end;
    while (owner->count) {
        Region *object = owner->items[--owner->count];
        give_up_claim(m, object,
                      is_lasting || object->count == 1 ? "its other owner lets go of it" : NULL);
    }
}

void autorelease_region(Machine *m, Region *object) {
    if (!object)
        return;
    region_check_alive(m, object, "autoreleased");
    if (!object->is_counted)
        return;
    object->claims++;
    vec_push(m->arena, &m->pool, object);
    machine_note(m, object, "it is autoreleased", 0);
}

void object_settle_handed_back(Machine *m) {
    Region *object = m->handed_back;
    m->handed_back = NULL;
    autorelease_region(m, object);
}

void object_hand_back(Machine *m, Region *object) {
    object_settle_handed_back(m);
    if (object)
        region_check_alive(m, object, "returned");
    m->handed_back = object;
}

bool object_take_back(Machine *m, const Region *object) {
    bool is_waiting = object && m->handed_back == object;
    if (is_waiting) {
        m->handed_back = NULL;
        machine_note(m, object, "the caller takes over its retain", 1);
    }
    object_settle_handed_back(m);
    return is_waiting;
}

Address pool_push(Machine *m) {
    Region *token = region_new(m, REGION_POOL, 0);
    vec_push(m->arena, &m->pool, token);
    return token->address;
}

void pool_drain_to(Machine *m, size_t depth) {
    for (object_settle_handed_back(m); m->pool.count > depth; object_settle_handed_back(m)) {
        Region *entry = m->pool.items[--m->pool.count];
        if (entry->kind == REGION_POOL)
            entry->state = REGION_DEAD;
        else
            give_up_claim(m, entry, "its pool is drained");
    }
}

void pool_pop(Machine *m, Address token) {
    const Region *pool = region_at(m, token);
    if (pool && pool->is_outside)
        return;
    if (!pool || pool->kind != REGION_POOL || pool->state == REGION_DEAD)
        machine_fault(m, RUN_UNBALANCED_POOL, NULL,
                      "an autorelease pool is popped that is not open");
    size_t depth = m->pool.count - 1;
    while (m->pool.items[depth] != pool)
        depth--;
    pool_drain_to(m, depth);
}

/* Fast enumeration. A collection owns its elements and hands them out in batches of any size, in
 * the caller's buffer or in its own. A mutation changes the counter that the loop must watch, and
 * frees the elements. */
#include "execute/adversary/adversary.h"

/* The call's arguments, and the words of the state. */
enum { STATE = 2, BUFFER, CAPACITY };
enum { ITEMS = 1, MUTATIONS };

static Enumeration *start(Machine *m, Region *collection, Key key, Address state) {
    static const unsigned lengths[] = {0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 5, 19};
    Region *storage = region_new(m, REGION_BUFFER, sizeof(uint64_t));
    storage->is_counted = true;
    storage->is_immortal = m->mode.is_observed;
    memory_write(m, storage->address, storage->size, 0);
    object_claim(m, collection && collection->is_counted ? &collection->parts : &m->until_end,
                 storage);
    vec_push(m->arena, &m->enumerations,
             (Enumeration){state, key, collection, storage,
                           .length = lengths[choose_option(m, key_mix(key, 'n'), COUNT(lengths))]});
    return &vec_last(&m->enumerations);
}

static Enumeration *resume(Machine *m, Address state) {
    for (size_t i = m->enumerations.count; i--;)
        if (m->enumerations.items[i].state == state)
            return &m->enumerations.items[i];
    machine_end(m, END_IMPLAUSIBLE, NULL);
}

void enumeration_mutate(Machine *m, Key key) {
    if (!m->enumerations.count || !m->script->temper.mutates)
        return;
    Enumeration *latest = &vec_last(&m->enumerations);
    Region *storage = latest->storage;
    if (!choose_whether(m, key_mix(key, 'm'), 3) || storage->state != REGION_ALIVE)
        return;
    Address collection = latest->collection ? latest->collection->address : 0;
    record_move(m, (RunMove){RUN_MOVE_MUTATE, .value = run_value(m, collection, 0)},
                "the collection is mutated");
    memory_write(m, storage->address, storage->size,
                 memory_read(m, storage->address, storage->size) + 1);
    objects_unclaim_all(m, &storage->parts);
}

static Address next_element(Machine *m, Enumeration *enumeration) {
    unsigned number = ++enumeration->next;
    Region *element = outside_object(m, key_mix(enumeration->key, number),
                                     machine_text(m, "element %u", number), NULL);
    object_claim(m, &enumeration->storage->parts, element);
    machine_note(m, element, "it is an element of the collection, which owns it", 0);
    record_move(m, (RunMove){RUN_MOVE_ELEMENT, .value = run_value(m, element->address, 0)}, NULL);
    return element->address;
}

void enumeration_next_batch(Machine *m, Region *collection, Key key, const Call *call) {
    size_t word = m->pointer_size;
    Address state = call_argument(m, call, STATE), items = call_argument(m, call, BUFFER);
    uint64_t capacity = call_argument(m, call, CAPACITY);
    bool is_first = !memory_read(m, state, sizeof(uint32_t));
    if (!is_first)
        enumeration_mutate(m, key);
    Enumeration *enumeration = is_first ? start(m, collection, key, state) : resume(m, state);
    unsigned left = enumeration->length - enumeration->next;
    unsigned count = left && choose_whether(m, key_mix(key, 'p'), 4)
                         ? 1 + choose_option(m, key_mix(key, 'q'), left)
                         : left;
    if (count > capacity || choose_whether(m, key_mix(key, 'i'), 4))
        items = region_new(m, REGION_BUFFER, count * word)->address;
    record_move(m, (RunMove){RUN_MOVE_RETURN, .value = {RUN_VALUE_NUMBER, .number = count}},
                machine_text(m, "the collection gives a batch of %u", count));
    for (unsigned i = 0; i < count; i++)
        memory_write(m, items + i * word, word, next_element(m, enumeration));
    memory_write(m, state, sizeof(uint32_t), 1);
    memory_write(m, state + ITEMS * word, word, items);
    memory_write(m, state + MUTATIONS * word, word, enumeration->storage->address);
    call_return(call, count);
}

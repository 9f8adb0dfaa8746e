/* Atomic exchanges of a word. Each is a read and a write, which trade retains if the memory is
 * strong. Another thread may have written there since this one last looked. */
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/step.h"

static Value load_latest(Machine *m) {
    memory_invalidate(m);
    return memory_load(m, machine_operand(m, 0));
}

Value atomic_exchange(Machine *m) {
    Value old = load_latest(m);
    memory_store(m, machine_operand(m, 0), machine_operand(m, 1), STORE_AS_DECLARED);
    return old;
}

Value atomic_compare_exchange(Machine *m, bool succeeds) {
    Value address = machine_operand(m, 0), old = succeeds ? machine_operand(m, 1) : load_latest(m);
    if (succeeds) {
        memory_assume_holds(m, address, old);
        if (!m->facts->has_source)
            object_maybe_give_up(m, machine_operand(m, 2));
        memory_store(m, address, machine_operand(m, 2), STORE_AS_DECLARED);
    }
    Value result = node_create(m, NODE_AGGREGATE, EVENT_LOAD);
    memory_poke(m, result, m->program->word, old);
    memory_poke(m, value_displace(result, m->program->word), m->program->word,
                value_number(succeeds));
    return result;
}

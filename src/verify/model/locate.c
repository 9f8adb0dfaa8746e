/* Where an access lands. The search follows paths that the program's own numbers rule out, so an
 * address may be one that no real run has:
 *
 * - nil or garbage, as when `p` is set and used under the same condition. All such accesses go to
 *   one place outside the function, so that a load and the store after it still agree.
 * - before or after an array, by an unknown index and a constant, as in `a[n - 1]`. The index could
 *   as well have been another, so it wraps round.
 * - past the end of an array, in a loop whose bound is unknown. The path ends there.
 *
 * A source may also ask for a wild access, so only its reference can tell whose fault one is. */
#include "verify/model/memory.h"

#include "verify/model/lifetime.h"
#include "verify/model/objects.h"

/* No real access is to the function's own code. */
static Value nowhere(const Machine *m, Value address) {
    return value_displace(program_constant(m->program, m->program->function), address.number);
}

static void note_wild_access(Machine *m) {
    if (!m->program->is_optimized || m->exploration->is_reference)
        lifetime_note_effect(m, EFFECT_WILD_ACCESS, UNKNOWN);
}

static Value locate_beyond(Machine *m, const Node *local, Value address, int64_t size) {
    bool is_sized = local->size && LLVMIsAAllocaInst(local->site);
    bool is_variable_length = is_sized && !LLVMIsAConstant(LLVMGetOperand(local->site, 0));
    bool is_array =
        is_sized && LLVMGetTypeKind(LLVMGetAllocatedType(local->site)) == LLVMArrayTypeKind;
    if ((is_variable_length && address.number > 0) || (is_array && address.is_inexact)) {
        address.number = (address.number % local->size + local->size) % local->size;
        /* An optimiser may know that this element is never meant. */
        m->state.is_approximate |= is_array && m->program->is_optimized;
        return address;
    }
    if (is_sized && !is_variable_length && !address.is_inexact && size == m->program->word &&
        (address.number < 0 || address.number >= local->size)) {
        if (m->facts->has_source)
            note_wild_access(m);
        m->is_at_dead_end = m->state.passes[m->state.loop] > 0;
        if (m->facts->has_source && !m->program->is_optimized)
            return nowhere(m, address);
    }
    bool is_elsewhere =
        m->is_at_dead_end || address.is_inexact || address.number < 0 || address.number > INT32_MAX;
    return is_elsewhere ? nowhere(m, address) : address;
}

Value memory_locate(Machine *m, Value address, int64_t size) {
    if (address.kind == VALUE_UNINITIALIZED) {
        if (m->state.is_approximate)
            machine_need_single_paths(m);
        note_wild_access(m);
    }
    if (address.kind == VALUE_UNINITIALIZED || address.kind == VALUE_NUMBER)
        return nowhere(m, address);
    if (address.kind != VALUE_POINTER)
        return object_borrowed(m, EVENT_LOAD, NULL);
    const Node *local = machine_local(m, address);
    if (local && local->stand_in == STAND_IN_STALE && address.is_inexact)
        machine_doubt(m, "a pointer to an unknown element is used after its array has changed");
    if (local && (address.number < 0 || address.number > INT32_MAX ||
                  (local->size && address.number + size > local->size)))
        address = locate_beyond(m, local, address, size);
    object_use(m, address, USE_ACCESS);
    memory_note_access(m, address);
    if (m->program->is_optimized && !local)
        object_mark(m, address, NODE_RECEIVER);
    return address;
}

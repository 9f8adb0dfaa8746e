#include "verify/model/machine.h"

void machine_report(Machine *m, FaultKind kind, const Node *subject, int surplus,
                    const char *message) {
    const Event *history = subject ? subject->history : NULL;
    const void *key[] = {message, m->where, history ? event_origin(history)->where : NULL,
                         history ? history->where : NULL, m->state.is_approximate ? m : NULL};
    if (map_get_bytes(&m->reported, key, sizeof key))
        return;
    map_put_bytes(m->arena, &m->reported, key, sizeof key, m);
    vec_push(m->arena, &m->result.findings,
             (Finding){kind, message, m->where, history, m->state.path, surplus,
                       m->state.is_approximate, false});
}

void machine_doubt(Machine *m, const char *reason) {
    if (!m->result.doubt)
        m->result.doubt = reason;
}

void machine_check_convention(Machine *m, const Convention *convention) {
    if (convention->doubt && (!m->exploration->counts_freely || m->facts->has_source)) {
        machine_doubt(m, convention->doubt);
        m->result.has_unbound_call = true;
    }
}

void machine_give_up(Machine *m, const char *reason) {
    machine_doubt(m, reason);
    m->result.is_incomplete = true;
}

void machine_need_single_paths(Machine *m) {
    m->state.is_approximate = true;
    if (!m->exploration->is_reference) /* which is explored once */
        machine_report(m, FAULT_UNINITIALIZED, NULL, 0,
                       "a joined state does not say what this does");
}

void machine_check_unblurred(Machine *m, Value value) {
    if (machine_node(m, value) && machine_node(m, value)->flags & NODE_BLURRED)
        machine_need_single_paths(m);
}

void machine_check_complete(Machine *m, const Slots *slots) {
    if (!slots->is_truncated)
        return;
    machine_doubt(m, "a struct has too many owning fields");
    m->state.is_approximate = true;
}

Value machine_read(const Machine *m, Operand operand) {
    return operand.reg ? state_resolve(&m->state, m->state.registers[operand.reg])
                       : operand.constant;
}

Value machine_operand(const Machine *m, unsigned index) {
    return index < m->step->operand_count ? machine_read(m, m->step->operands[index]) : UNKNOWN;
}

Node *machine_node(const Machine *m, Value value) {
    return state_node(&m->state, value);
}

Node *machine_local(const Machine *m, Value value) {
    Node *node = machine_node(m, value);
    return node && node->kind >= NODE_LOCAL ? node : NULL;
}

LLVMValueRef machine_constant(const Machine *m, Value value) {
    return value.kind == VALUE_POINTER && value.node >= FIRST_CONSTANT
               ? m->program->constants.items[value.node - FIRST_CONSTANT]
               : NULL;
}

bool machine_is_word(const Machine *m, LLVMTypeRef type) {
    return ir_type_is_pointer(type) || ir_type_width(type) == 8 * m->program->word;
}

LLVMTypeRef machine_operand_type(const Machine *m, unsigned index) {
    return LLVMTypeOf(LLVMGetOperand(m->where, index));
}

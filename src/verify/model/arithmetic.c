/* Arithmetic, conversions and comparisons, as far as ownership depends on them. */
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/step.h"
#include "verify/model/summary.h"

static uint64_t zero_extend(int64_t number, unsigned width) {
    return width && width < 64 ? (uint64_t)number & ((UINT64_C(1) << width) - 1) : (uint64_t)number;
}

/* Numbers are held sign-extended, but truth is 1. */
static Value normalize(uint64_t number, unsigned width) {
    if (!width || width > 64)
        return UNKNOWN;
    uint64_t sign = width == 1 ? 0 : UINT64_C(1) << (width - 1);
    return value_number((int64_t)((zero_extend((int64_t)number, width) ^ sign) - sign));
}

static Value fold(LLVMOpcode opcode, int64_t a, int64_t b, unsigned width) {
    uint64_t left = zero_extend(a, width), right = zero_extend(b, width);
    switch (opcode) {
    case LLVMAdd: return normalize(left + right, width);
    case LLVMSub: return normalize(left - right, width);
    case LLVMMul: return normalize(left * right, width);
    case LLVMAnd: return normalize(left & right, width);
    case LLVMOr: return normalize(left | right, width);
    case LLVMXor: return normalize(left ^ right, width);
    case LLVMShl: return normalize(left << (right & 63), width);
    case LLVMLShr: return normalize(left >> (right & 63), width);
    case LLVMAShr: return normalize(a >> (right & 63), width);
    case LLVMUDiv: return right ? normalize(left / right, width) : UNKNOWN;
    case LLVMURem: return right ? normalize(left % right, width) : UNKNOWN;
    default: return UNKNOWN;
    }
}

/* On 32-bit targets a struct of two pointers travels as one integer, which is put together and
 * taken apart by shifts of one word. */
static Value halves_of(Machine *m, Value low, Value high) {
    Value pair = node_create(m, NODE_AGGREGATE, EVENT_LOAD);
    memory_poke(m, pair, m->program->word, low);
    memory_poke(m, value_displace(pair, m->program->word), m->program->word, high);
    return pair;
}

static bool is_double_word(const Machine *m, LLVMTypeRef type) {
    return ir_type_width(type) == 16 * m->program->word;
}

static Value half(Machine *m, Value pair, int index) {
    if (pair.kind == VALUE_POINTER)
        return memory_load(m, value_displace(pair, index * m->program->word));
    return value_is_nil(pair) ? NIL : UNKNOWN;
}

static Value double_word_arithmetic(Machine *m, Value a, Value b) {
    LLVMOpcode opcode = m->step->opcode;
    bool is_by_word = b.kind == VALUE_NUMBER && b.number == 8 * m->program->word;
    if (is_by_word && opcode == LLVMShl)
        return halves_of(m, NIL, half(m, a, 0));
    if (is_by_word && opcode == LLVMLShr)
        return halves_of(m, half(m, a, 1), NIL);
    if (opcode == LLVMOr && value_is_nil(half(m, a, 0)) && value_is_nil(half(m, b, 1)))
        return halves_of(m, half(m, b, 0), half(m, a, 1));
    if (opcode == LLVMOr && value_is_nil(half(m, a, 1)) && value_is_nil(half(m, b, 0)))
        return halves_of(m, half(m, a, 0), half(m, b, 1));
    return step_give_up(m);
}

Value step_arithmetic(Machine *m) {
    Value a = machine_operand(m, 0), b = machine_operand(m, 1);
    LLVMOpcode opcode = m->step->opcode;
    unsigned width = ir_type_width(LLVMTypeOf(m->where));
    if (ir_type_is_aggregate(m->program->layout, LLVMTypeOf(m->where)))
        return is_double_word(m, LLVMTypeOf(m->where)) ? double_word_arithmetic(m, a, b)
                                                       : step_give_up(m);
    if (a.kind == VALUE_NUMBER && b.kind == VALUE_NUMBER)
        return fold(opcode, a.number, b.number, width);
    if (a.kind == VALUE_TEST && b.kind == VALUE_NUMBER && b.number == 1 &&
        (opcode == LLVMXor || opcode == LLVMAnd))
        return opcode == LLVMXor ? truth_negate(a) : a;
    if (machine_local(m, a) && b.kind == VALUE_NUMBER && opcode == LLVMAdd)
        return value_displace(a, b.number);
    if (machine_local(m, a) && a.node == b.node && opcode == LLVMSub && !a.is_inexact &&
        !b.is_inexact)
        return normalize(a.number - b.number, width);
    /* The number may become a pointer again. An optimiser's own numbers never do. */
    if (!m->program->is_optimized && !(opcode == LLVMSub && machine_local(m, b))) {
        memory_expose(m, a);
        memory_expose(m, b);
    }
    return width == 1 ? truth_unknown(m) : UNKNOWN;
}

Value step_convert(Machine *m) {
    Value value = machine_operand(m, 0);
    LLVMTypeRef from = machine_operand_type(m, 0), to = LLVMTypeOf(m->where);
    bool is_wide = ir_type_is_aggregate(m->program->layout, from);
    if (is_wide && value.kind == VALUE_POINTER && m->step->opcode == LLVMTrunc && ir_type_width(to))
        return step_load(m, value, to);
    if (m->step->opcode == LLVMZExt && machine_is_word(m, from) && is_double_word(m, to))
        return halves_of(m, value, NIL);
    if (is_wide != ir_type_is_aggregate(m->program->layout, to))
        return value_is_nil(value) ? value : step_give_up(m);
    if (ir_store_size(m->program->layout, from) == ir_store_size(m->program->layout, to) &&
        (is_wide || machine_is_word(m, to)) && value.kind)
        return value;
    if (value.kind == VALUE_TEST && m->step->opcode != LLVMSExt)
        return value;
    if (value.kind != VALUE_NUMBER && ir_type_is_pointer(to) && !m->facts->has_source) {
        /* What the programmer computes may be the operand of a __bridge_transfer. */
        Value computed = value_unknown(m, to, EVENT_LOAD);
        object_mark(m, computed, NODE_MAYBE_OWNED);
        return computed;
    }
    if (value.kind != VALUE_NUMBER || is_wide || !ir_type_width(to) || !ir_type_width(from))
        return ir_type_is_pointer(to) || ir_type_width(to) == 1 ? value_unknown(m, to, EVENT_LOAD)
                                                                : UNKNOWN;
    if (m->step->opcode == LLVMSExt)
        return normalize(ir_type_width(from) == 1 ? -value.number : value.number,
                         ir_type_width(to));
    return normalize(zero_extend(value.number, ir_type_width(from)), ir_type_width(to));
}

static bool holds(LLVMIntPredicate predicate, int64_t a, int64_t b) {
    bool is_unsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
    bool is_less = is_unsigned ? (uint64_t)a < (uint64_t)b : a < b;
    switch (predicate) {
    case LLVMIntEQ: return a == b;
    case LLVMIntNE: return a != b;
    case LLVMIntULT:
    case LLVMIntSLT: return is_less;
    case LLVMIntULE:
    case LLVMIntSLE: return is_less || a == b;
    case LLVMIntUGT:
    case LLVMIntSGT: return !is_less && a != b;
    default: return !is_less;
    }
}

static bool may_be_absent(const Machine *m, Value pointer) {
    LLVMValueRef global = machine_constant(m, pointer);
    return global &&
           (!LLVMIsAGlobalValue(global) || LLVMGetLinkage(global) == LLVMExternalWeakLinkage);
}

/* Only an optimiser makes use of two pointers being equal. */
static Value test_equality(Machine *m, Value a, Value b) {
    if (a.kind == VALUE_TEST && b.kind == VALUE_NUMBER)
        return b.number == 1 ? a : b.number ? NIL : truth_negate(a);
    const Node *node = machine_node(m, a);
    if (a.kind != VALUE_POINTER || may_be_absent(m, a) ||
        (node && !node->count && !ir_type_is_pointer(machine_operand_type(m, 0))))
        return UNKNOWN;
    if (value_is_nil(b) && (machine_local(m, a) || (a.number > 0 && !a.is_inexact)))
        return NIL;
    bool is_pair = b.kind == VALUE_POINTER && m->program->is_optimized && node &&
                   !machine_local(m, a) && !machine_local(m, b);
    const Node *other = is_pair ? machine_node(m, b) : NULL;
    if (is_pair && (node->flags | (other ? other->flags : 0)) & NODE_SUMMARIZED)
        summary_abandon(m);
    if (a.number || b.number || a.is_inexact || b.is_inexact || !(value_is_nil(b) || is_pair))
        return UNKNOWN;
    return state_resolve(&m->state, (Value){.kind = VALUE_TEST, .node = a.node, .number = b.node});
}

Value step_compare(Machine *m) {
    Value a = machine_operand(m, 0), b = machine_operand(m, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(m->where);
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    if (ir_type_width(LLVMTypeOf(m->where)) != 1 ||
        ir_type_is_aggregate(m->program->layout, machine_operand_type(m, 0)))
        return value_unknown(m, LLVMTypeOf(m->where), EVENT_LOAD);
    if (m->program->registers.items[m->step->operands[0].reg].is_length &&
        !m->step->operands[1].reg)
        return value_is_nil(b) ? value_number(holds(predicate, m->exploration->length, 0))
                               : truth_unknown(m);
    bool is_comparable = a.kind == b.kind && a.node == b.node && !a.is_inexact && !b.is_inexact;
    m->touched_locals |= is_comparable && machine_local(m, a);
    if (is_comparable && (a.kind == VALUE_NUMBER || a.kind == VALUE_POINTER))
        return value_number(holds(predicate, a.number, b.number));
    Value equal = UNKNOWN;
    if (is_equality)
        equal = a.kind == VALUE_NUMBER || machine_constant(m, a) ? test_equality(m, b, a)
                                                                 : test_equality(m, a, b);
    if (is_equality && !equal.kind && value_is_nil(b) && machine_constant(m, a))
        equal = test_equality(m, a, b);
    if (!equal.kind)
        return truth_unknown(m);
    return predicate == LLVMIntEQ ? equal : truth_negate(equal);
}

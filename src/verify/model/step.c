/* LLVM's instructions on memory and aggregates, as far as ownership depends on them. */
#include "verify/model/step.h"

#include "tree/objc.h"
#include "verify/model/blocks.h"
#include "verify/model/lifetime.h"
#include "verify/model/memory.h"
#include "verify/model/objects.h"
#include "verify/model/unmanaged.h"

Value value_unknown(Machine *m, LLVMTypeRef type, EventKind origin) {
    if (machine_is_word(m, type))
        return object_borrowed(m, origin, NULL);
    if (!ir_type_is_aggregate(m->program->layout, type))
        return ir_type_width(type) == 1 ? truth_unknown(m) : UNKNOWN;
    Value aggregate = node_create(m, NODE_AGGREGATE, origin);
    machine_node(m, aggregate)->flags |= NODE_FILLED;
    return aggregate;
}

/* The classes of C++ keep a flag or a small tag for what they own, as std::optional does. */
static bool is_flag(const Machine *m, Value address, LLVMTypeRef type) {
    return m->facts->has_cxx && m->facts->has_inlined && machine_local(m, address) &&
           !address.is_inexact && ir_type_width(type) && ir_type_width(type) <= 8;
}

static Value load_flag(const Machine *m, Value address, LLVMTypeRef type) {
    const Cell *cell = is_flag(m, address, type) ? cell_at(m, address) : NULL;
    bool is_known = cell && cell->value.kind == VALUE_NUMBER &&
                    (cell->size == 1 || !cell->value.number) &&
                    (cell_is_fresh(m, cell) ||
                     !(machine_node(m, address)->flags & (NODE_ESCAPED | NODE_COPIED)));
    return is_known ? cell->value : UNKNOWN;
}

Value step_load(Machine *m, Value address, LLVMTypeRef type) {
    if (machine_is_word(m, type))
        return memory_load(m, address);
    if (!ir_type_is_aggregate(m->program->layout, type)) {
        object_use(m, address, USE_ACCESS);
        memory_note_access(m, address);
        Value flag = load_flag(m, address, type);
        return flag.kind ? flag : value_unknown(m, type, EVENT_LOAD);
    }
    Value aggregate = node_create(m, NODE_AGGREGATE, EVENT_LOAD);
    memory_copy(m, aggregate, address, ir_store_size(m->program->layout, type));
    return aggregate;
}

static void store_value(Machine *m, Value address, Value value, LLVMTypeRef type) {
    int64_t size = ir_store_size(m->program->layout, type);
    const Node *local = machine_local(m, address);
    if (size < m->program->word)
        block_note_flags(m, address, value);
    if (local && address.is_inexact && LLVMIsAAllocaInst(local->site) &&
        !ir_type_holds_pointers(LLVMGetAllocatedType(local->site)))
        memory_fill(m, value_pointer(address.node, 0), local->size ? local->size : INT32_MAX,
                    UNKNOWN);
    else if (machine_is_word(m, type))
        memory_store(m, address, value, STORE_AS_DECLARED);
    else if (!ir_type_is_aggregate(m->program->layout, type))
        memory_fill(m, address, size,
                    is_flag(m, address, type) && value.kind == VALUE_NUMBER ? value : UNKNOWN);
    else if (value.kind == VALUE_POINTER)
        memory_copy(m, address, value, size);
    else
        memory_fill(m, address, size,
                    value_is_nil(value) || value.kind == VALUE_UNINITIALIZED ? value : UNKNOWN);
}

/* Unless they steer a cleanup, the program's own numbers only make equal states differ. */
static void store_variable(Machine *m, Value value) {
    Register variable = m->step->variable;
    bool is_number = !ir_type_is_pointer(machine_operand_type(m, 0)) && !machine_node(m, value);
    bool matters = !is_number || m->program->registers.items[variable].is_control ||
                   (value_is_nil(value) && !LLVMIsAConstant(LLVMGetOperand(m->where, 0)));
    if (!m->program->registers.items[variable].is_released)
        unmanaged_note_unowned_copy(m, value);
    m->state.registers[variable] = matters ? value : UNKNOWN;
}

static const IvarDecl *find_ivar(const Machine *m, const char *name) {
    return name ? m->exploration->oracle.ivar(m->exploration->oracle.context, name) : NULL;
}

/* Without a declaration any offset will do that no other ivar has. It goes by the name, so that two
 * modules agree, unless the module has the offset that an optimiser would use. */
static Value ivar_offset(Machine *m, const char *name) {
    enum { SPACING = 1 << 12, PLACES = 1 << 18 };
    const IvarDecl *ivar = find_ivar(m, name);
    if (ivar)
        return value_number((int64_t)ivar->offset / 8);
    LLVMValueRef offset =
        constant_at(m->program->layout, (Displaced){LLVMGetOperand(m->where, 0), 0});
    if (LLVMIsAConstantInt(offset) && LLVMIsGlobalConstant(LLVMGetOperand(m->where, 0)))
        return program_constant(m->program, offset);
    uint64_t hash = 0;
    for (; *name; name++)
        hash = hash * 131 + (unsigned char)*name;
    return value_number((int64_t)(hash % PLACES + 1) * SPACING);
}

/* An optimiser makes such a table of a switch, and counts nothing that comes out of it. */
static bool reads_table_of_constants(const Machine *m) {
    LLVMValueRef element = LLVMIsAGetElementPtrInst(LLVMGetOperand(m->where, 0));
    LLVMValueRef table = element ? LLVMIsAGlobalVariable(LLVMGetOperand(element, 0)) : NULL;
    return m->program->is_optimized && table && LLVMIsGlobalConstant(table) &&
           symbol_is_local(table) && ir_type_is_pointer(LLVMTypeOf(m->where));
}

static Value load(Machine *m) {
    if (m->step->variable)
        return machine_read(m, (Operand){.reg = m->step->variable});
    const char *ivar = loaded_ivar_offset(m->where);
    if (ivar)
        return ivar_offset(m, ivar);
    if (reads_table_of_constants(m)) {
        Value constant = object_borrowed(m, EVENT_LOAD, NULL);
        object_mark(m, constant, NODE_REPORTED);
        return constant;
    }
    if (LLVMGetOrdering(m->where) > LLVMAtomicOrderingUnordered)
        memory_invalidate(m); /* another thread may have written there */
    Value address = machine_operand(m, 0);
    const Node *local = machine_local(m, address);
    if (local && local->flags & NODE_COPIED &&
        program_releases_from(m->program, (Displaced){local->site, address.number}) &&
        memory_peek(m, address).kind == VALUE_POINTER)
        block_note_destruction(m, address, SLOT_STRONG);
    return step_load(m, address, LLVMTypeOf(m->where));
}

static Value allocate(Machine *m) {
    if (m->step->variable)
        return UNINITIALIZED;
    Value count = machine_operand(m, 0), local = node_create(m, NODE_LOCAL, EVENT_LOCAL);
    LLVMTypeRef type = LLVMGetAllocatedType(m->where);
    Node *node = machine_node(m, local);
    node->site = m->where;
    node->type = m->exploration->oracle.variable_type(m->exploration->oracle.context, m->where);
    if (count.kind == VALUE_NUMBER && count.number >= 0 && count.number <= INT32_MAX)
        node->size = count.number * (ir_store_size(m->program->layout, type) & INT32_MAX);
    else if (ir_type_holds_pointers(type))
        m->state.is_approximate = true;
    return local;
}

/* The elements that an unknown index may pick from. */
typedef struct {
    int64_t first, count; /* the first is an offset into the local */
} Elements;

/* The outermost array of that stride in the type that holds the offset; a count of 0 if none. */
static Elements array_around(LLVMTargetDataRef layout, LLVMTypeRef type, int64_t offset,
                             int64_t stride) {
    for (int64_t start = 0; offset - start < (int64_t)LLVMABISizeOfType(layout, type);) {
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = LLVMElementAtOffset(layout, type, offset - start);
            start += (int64_t)LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
        } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            int64_t size = (int64_t)LLVMABISizeOfType(layout, LLVMGetElementType(type));
            if (size == stride)
                return (Elements){start + (offset - start) % size,
                                  (int64_t)LLVMGetArrayLength2(type)};
            start += (offset - start) / size * size;
            type = LLVMGetElementType(type);
        } else {
            break;
        }
    }
    return (Elements){0};
}

static Elements elements_at(const Machine *m, const GepStep *step, LLVMTypeRef parent,
                            Value address) {
    const Node *local = machine_local(m, address);
    if (parent && LLVMGetTypeKind(parent) == LLVMArrayTypeKind && LLVMGetArrayLength2(parent))
        return (Elements){address.number, (int64_t)LLVMGetArrayLength2(parent)};
    Elements one = {address.number, 1};
    if (!LLVMIsAAllocaInst(local->site) || step->scale < m->program->word || address.number < 0)
        return one;
    LLVMTypeRef type = LLVMGetAllocatedType(local->site);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        Elements around = array_around(m->program->layout, type, address.number, step->scale);
        return around.count ? around : one;
    }
    int64_t first = address.number % step->scale;
    return local->size > first
               ? (Elements){first, (local->size - first + step->scale - 1) / step->scale}
               : one;
}

/* An unknown element of outside memory is a place of its own. */
static Value unknown_element(Machine *m, Value base, const GepStep *step) {
    const Node *node = machine_node(m, base);
    const Type *type = node && !base.number ? node->type : NULL;
    const Type *member = memory_type_at(m, base);
    if (step->position > 1 && member && (int64_t)member->size == step->scale)
        type = member;
    Value element = object_borrowed(m, EVENT_LOAD, NULL);
    lifetime_note_use(m, base, USE_ACCESS);
    if (type && (int64_t)type->size == step->scale)
        machine_node(m, element)->type = type;
    if (node)
        machine_node(m, element)->flags |= node->flags & NODE_OPEN;
    return element;
}

static bool is_record_of_c(LLVMTypeRef type) {
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name && !string_starts_with(name, "struct.__block_literal");
}

Value step_address(Machine *m, int64_t choice, int64_t *choices) {
    Value address = machine_operand(m, 0);
    *choices = 1;
    if (LLVMGetTypeKind(LLVMTypeOf(m->where)) != LLVMPointerTypeKind)
        return UNKNOWN;
    if (address.kind == VALUE_UNINITIALIZED ||
        (value_is_nil(address) && pointer_displacement(m->program->layout, m->where).offset < 0))
        return UNINITIALIZED;
    if (address.kind != VALUE_POINTER)
        address = object_borrowed(m, EVENT_LOAD, NULL);
    if (is_record_of_c(LLVMGetGEPSourceElementType(m->where)) && !address.number)
        lifetime_note_use(m, address, USE_AS_DATA);
    LLVMTypeRef parent = NULL;
    for (GepStep step = {.layout = m->program->layout, .gep = m->where}; gep_next_step(&step);
         parent = step.type) {
        Value index = step.index ? machine_operand(m, step.position) : NIL;
        const IvarDecl *ivar = step.index ? find_ivar(m, loaded_ivar_offset(step.index)) : NULL;
        Node *node = machine_node(m, address);
        if (ivar && node &&
            !(node->interface && class_inherits_from(node->interface, ivar->interface)))
            node->interface = ivar->interface;
        if (index.kind == VALUE_NUMBER) {
            address = value_displace(address,
                                     step.offset + (int64_t)((uint64_t)index.number * step.scale));
        } else if (machine_local(m, address)) {
            Elements elements = *choices == 1 ? elements_at(m, &step, parent, address)
                                              : (Elements){address.number, 1};
            *choices *= elements.count;
            address.number = elements.first + choice % elements.count * step.scale;
            address.is_inexact = true;
        } else {
            address = unknown_element(m, address, &step);
        }
    }
    return address;
}

Value step_give_up(Machine *m) {
    Value result = value_unknown(m, LLVMTypeOf(m->where), EVENT_LOAD);
    bool is_wide = machine_local(m, result);
    for (unsigned i = 0; i < m->step->operand_count; i++) {
        Value operand = machine_operand(m, i);
        bool is_aggregate =
            machine_local(m, operand) && machine_node(m, operand)->kind == NODE_AGGREGATE;
        if (is_aggregate || is_wide)
            object_mark(m, operand, NODE_OBSCURED);
        if (is_aggregate && machine_node(m, result))
            machine_node(m, result)->flags |= is_wide ? NODE_OPEN : NODE_OBSCURED;
    }
    return result;
}

/* Where the member that an instruction names is in its aggregate; negative if that is unknown. */
static int64_t member_offset(const Machine *m) {
    LLVMTypeRef type = machine_operand_type(m, 0);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        Value index = machine_operand(m, m->step->operand_count - 1);
        return index.kind == VALUE_NUMBER
                   ? index.number * ir_store_size(m->program->layout, LLVMGetElementType(type))
                   : -1;
    }
    int64_t offset = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(m->where); i++) {
        unsigned index = LLVMGetIndices(m->where)[i];
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        LLVMTypeRef member =
            is_struct ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
        offset += is_struct ? LLVMOffsetOfElement(m->program->layout, type, index)
                            : index * LLVMABISizeOfType(m->program->layout, member);
        type = member;
    }
    return offset;
}

static Value member_at(Machine *m, Value aggregate, int64_t offset, LLVMTypeRef type) {
    if (aggregate.kind == VALUE_POINTER)
        return step_load(m, value_displace(aggregate, offset), type);
    return value_is_nil(aggregate) || aggregate.kind == VALUE_UNINITIALIZED
               ? aggregate
               : value_unknown(m, type, EVENT_LOAD);
}

static Value extract(Machine *m) {
    int64_t offset = member_offset(m);
    if (offset > 0 && program_exchanges_word(m->program, LLVMGetOperand(m->where, 0)))
        return memory_peek(m, value_displace(machine_operand(m, 0), offset));
    return offset < 0 ? step_give_up(m)
                      : member_at(m, machine_operand(m, 0), offset, LLVMTypeOf(m->where));
}

static Value insert(Machine *m) {
    int64_t offset = member_offset(m);
    if (offset < 0)
        return step_give_up(m);
    Value aggregate = node_create(m, NODE_AGGREGATE, EVENT_LOAD);
    store_value(m, aggregate, machine_operand(m, 0), machine_operand_type(m, 0));
    store_value(m, value_displace(aggregate, offset), machine_operand(m, 1),
                machine_operand_type(m, 1));
    return aggregate;
}

static Value shuffle(Machine *m) {
    LLVMTypeRef element = LLVMGetElementType(machine_operand_type(m, 0));
    if (!machine_is_word(m, element))
        return step_give_up(m);
    Value aggregate = node_create(m, NODE_AGGREGATE, EVENT_LOAD);
    int length = (int)LLVMGetVectorSize(machine_operand_type(m, 0));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(m->where); i++) {
        int from = LLVMGetMaskValue(m->where, i);
        if (from >= 0)
            store_value(m, value_displace(aggregate, i * m->program->word),
                        member_at(m, machine_operand(m, from >= length),
                                  from % length * m->program->word, element),
                        element);
    }
    return aggregate;
}

/* Other atomics, va_arg and a catchpad write to what their operands point to. */
static Value write_unknown(Machine *m) {
    for (unsigned i = 0; i < m->step->operand_count; i++)
        memory_expose(m, machine_operand(m, i));
    memory_invalidate(m);
    return value_unknown(m, LLVMTypeOf(m->where), EVENT_RESULT);
}

static Value evaluate(Machine *m) {
    LLVMOpcode opcode = m->step->opcode;
    switch (opcode) {
    case LLVMAlloca: return allocate(m);
    case LLVMLoad: return load(m);
    case LLVMStore:
        if (m->step->variable)
            store_variable(m, machine_operand(m, 0));
        else
            store_value(m, machine_operand(m, 1), machine_operand(m, 0),
                        machine_operand_type(m, 0));
        return UNKNOWN;
    case LLVMGetElementPtr: return step_address(m, 0, &(int64_t){0});
    case LLVMICmp: return step_compare(m);
    case LLVMFreeze: return machine_operand(m, 0);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast: return step_convert(m);
    case LLVMExtractValue:
    case LLVMExtractElement: return extract(m);
    case LLVMInsertValue:
    case LLVMInsertElement: return insert(m);
    case LLVMShuffleVector: return shuffle(m);
    case LLVMAtomicRMW:
        return program_exchanges_word(m->program, m->where) ? atomic_exchange(m) : write_unknown(m);
    case LLVMAtomicCmpXchg:
    case LLVMVAArg:
    case LLVMCatchPad: return write_unknown(m);
    default:
        return opcode >= LLVMAdd && opcode <= LLVMXor
                   ? step_arithmetic(m)
                   : value_unknown(m, LLVMTypeOf(m->where), EVENT_LOAD);
    }
}

void step_perform(Machine *m) {
    Value value = evaluate(m);
    if (m->step->is_length && value.kind != VALUE_NUMBER)
        value = value_number(m->exploration->length);
    m->state.registers[m->step->result] = value;
}

/* The interpreter's loop: control flow, memory and calls. A call of the program's own functions is
 * a call of this loop, and an exception is a flag that each frame sees when its call returns. */
#include "execute/adversary/adversary.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 200, REGISTERS_PER_FUEL = 128 };

uint64_t call_argument(Machine *m, const Call *call, unsigned position) {
    if (position >= call->list.count)
        machine_end(m, END_UNPLAYABLE, "a function of the runtime's is given too few arguments");
    const Shape *shape = &call->list.operands[position].shape;
    return shape->kind == SHAPE_POINTER ? pointer_of(m, call->arguments[position])
                                        : value_of(m, call->arguments[position], shape->size);
}

void call_return(const Call *call, uint64_t value) {
    bytes_write(call->result, call->list.result.size, value);
}

Call call_of_pointers(Machine *m, const Address *pointers, unsigned count) {
    Shape shape = {SHAPE_POINTER, m->pointer_size, 1, m->pointer_size, m->pointer_size * 8};
    Operand *operands = ARENA_ARRAY(m->arena, Operand, count);
    Byte *bytes = ARENA_ARRAY(m->arena, Byte, (count + 1) * shape.size);
    Call call = {.list = {operands, count, .result = shape},
                 .arguments = ARENA_ARRAY(m->arena, const Byte *, count),
                 .result = bytes + count * shape.size};
    for (unsigned i = 0; i < count; i++, bytes += shape.size) {
        operands[i].shape = shape;
        bytes_write(bytes, shape.size, pointers[i]);
        call.arguments[i] = bytes;
    }
    return call;
}

void machine_call_with(Machine *m, Address callee, const Address *pointers, unsigned count) {
    Call call = call_of_pointers(m, pointers, count);
    machine_call(m, callee, &call);
}

static const Builtin *builtin_of(Symbol *symbol) {
    static const Builtin *(*const finders[])(const char *) = {
        runtime_find, unwind_find,      intrinsic_find,    mathematics_find,
        library_find, cxx_library_find, cxx_exception_find};
    for (size_t i = 0; !symbol->has_sought_builtin && !symbol->builtin && i < COUNT(finders); i++)
        symbol->builtin = finders[i](symbol->name);
    symbol->has_sought_builtin = true;
    return symbol->builtin;
}

/* The adversary can give such an intrinsic a result, unless another module might have folded it. */
static bool only_computes(const Machine *m, const Call *call) {
    return call->step && call->step->call->is_pure && call->list.result.size &&
           !m->mode.is_observed;
}

/* An optimiser may have changed how a local function is called. */
static bool is_isolated(const Machine *m, const Symbol *symbol) {
    return m->program->isolates && symbol->role == ROLE_FUNCTION && symbol->body &&
           !(m->program->is_optimized && symbol_is_local(symbol->value));
}

static void check_promise(Machine *m, const Operand *operand, const Byte *value) {
    if (operand->is_nonnull && bytes_are_defined(value, operand->shape.size) &&
        !bytes_read(value, m->pointer_size))
        m->outcome.breaks_promise = true;
}

static void call_symbol(Machine *m, Symbol *symbol, const Call *call) {
    const RuntimeCall *row = &symbol->runtime;
    if (row->kind >= OP_RETAIN && call->list.count >= row->argument_count) {
        runtime_operate(m, row->kind, call);
        return;
    }
    if (row->traits & CALL_ONLY_OBSERVES && !call->list.result.size &&
        !find_attribute(symbol->value, LLVMAttributeFunctionIndex, "noreturn"))
        return;
    if (!(row->traits & CALL_IS_INTRINSIC))
        object_settle_handed_back(m);
    if (symbol->is_defined && !is_isolated(m, symbol))
        machine_execute(m, symbol, call);
    else if (!symbol->is_defined && m->program->subject &&
             (symbol->body || program_counterpart(m->program->subject, symbol)))
        machine_end(m, END_UNPLAYABLE, "it calls a function that could not be lowered");
    else if (row->traits & CALL_SENDS || row->kind == OP_MESSAGE)
        message_send(m, symbol, call);
    else if (row->kind == OP_LOOKUP)
        message_look_up(m, symbol, call);
    else if (builtin_of(symbol))
        symbol->builtin->perform(m, call, symbol->builtin->variant);
    else if ((row->traits & CALL_IS_INTRINSIC && !only_computes(m, call)) ||
             find_attribute(symbol->value, LLVMAttributeFunctionIndex, "returns_twice"))
        machine_end(m, END_UNPLAYABLE,
                    arena_printf(m->arena, "it calls %s, which cannot be played", symbol->name));
    else if (symbol->selector)
        adversary_play(m, (Callee){CALLEE_METHOD, .name = symbol->selector}, call);
    else
        adversary_play(m, (Callee){CALLEE_FUNCTION, symbol->name, .symbol = symbol}, call);
}

/* The adversary's blocks and functions are regions whose address serves as their code. */
static void call_outside(Machine *m, Region *code, const Call *call) {
    unsigned first = call->list.has_result_slot;
    Region *block = NULL;
    if (first < call->list.count && call->list.operands[first].shape.kind == SHAPE_POINTER)
        block = region_at(m, bytes_read(call->arguments[first], m->pointer_size));
    bool is_block = code->type ? code->type->kind == TYPE_BLOCK_POINTER
                               : block && block->is_outside && block->depth + 1 == code->depth;
    adversary_play(m,
                   (Callee){is_block ? CALLEE_BLOCK : CALLEE_FUNCTION, "",
                            code->type && type_callee(code->type) ? code->type : NULL, code,
                            .identity = code->key},
                   call);
}

void machine_call(Machine *m, Address callee, const Call *call) {
    Region *code = region_at(m, callee);
    if (code && code->symbol && code->symbol->is_function) {
        call_symbol(m, code->symbol, call);
        return;
    }
    object_settle_handed_back(m);
    m->outcome.is_through_null = !callee;
    if (code && code->kind == REGION_METHOD)
        message_call_method(m, code, call);
    else if (code && code->is_outside)
        call_outside(m, code, call);
    else
        machine_fault(m, RUN_BAD_ACCESS, NULL, "something that is no function is called");
}

static void perform_call(Machine *m, Frame *frame, const Step *step) {
    enum { USUAL_ARGUMENTS = 8 };
    const CallSite *site = step->call;
    unsigned count = step->operand_count - 1;
    const Byte *usual[USUAL_ARGUMENTS];
    Call call = {step,
                 {step->operands, count, site->has_result_slot, step->result.shape},
                 count > USUAL_ARGUMENTS ? ARENA_ARRAY(m->arena, const Byte *, count) : usual,
                 frame->registers + step->result.offset};
    for (unsigned i = 0; i < count; i++) {
        call.arguments[i] = frame_value(frame, &step->operands[i]);
        check_promise(m, &step->operands[i], call.arguments[i]);
    }
    if (frame->funclets.count || site->funclet)
        unwind_check_funclet(m, frame, step);
    if (site->is_assembly)
        observe_assembly(m, step);
    if (site->callee)
        call_symbol(m, site->callee, &call);
    else if (!site->is_assembly)
        machine_call(m, pointer_of(m, frame_value(frame, &step->operands[count])), &call);
    else if (count || call.list.result.size)
        adversary_play(m, (Callee){CALLEE_FUNCTION, .name = "asm"}, &call);
    if (!m->is_unwinding)
        check_promise(m, &step->result, call.result);
    if (site->operation.attached && !m->is_unwinding && call.list.result.kind == SHAPE_POINTER)
        runtime_claim_result(m, site->operation.attached, call.result);
}

static void perform_gep(Machine *m, const Frame *frame, const Step *step, Byte *result) {
    const Byte *base = frame_value(frame, step->operands);
    Address address = bytes_read(base, m->pointer_size);
    bool is_defined = bytes_are_defined(base, m->pointer_size);
    if (step->ivar_class && is_defined)
        outside_assume_class(m, region_at(m, address), step->ivar_class);
    address += step->number;
    for (unsigned i = 1; i < step->operand_count; i++) {
        const Shape *shape = &step->operands[i].shape;
        const Byte *index = frame_value(frame, &step->operands[i]);
        is_defined &= bytes_are_defined(index, shape->size);
        uint64_t number =
            sign_extended(bytes_read(index, shape->size < 8 ? shape->size : 8), shape->lane_bits);
        address += (uint64_t)step->scales[i] * number;
        /* Beyond an array lies memory of another ownership. */
        m->outcome.is_unchecked |= step->lengths[i] && number >= step->lengths[i];
    }
    uint16_t origin = base->origin;
    bytes_write(result, m->pointer_size, address);
    result->origin = origin;
    if (!is_defined)
        bytes_undefine(result, m->pointer_size);
}

static void perform_atomic_update(Machine *m, const Frame *frame, const Step *step, Byte *result) {
    static const unsigned opcodes[] = {
        [LLVMAtomicRMWBinOpAdd] = LLVMAdd,   [LLVMAtomicRMWBinOpSub] = LLVMSub,
        [LLVMAtomicRMWBinOpAnd] = LLVMAnd,   [LLVMAtomicRMWBinOpNand] = LLVMAnd,
        [LLVMAtomicRMWBinOpOr] = LLVMOr,     [LLVMAtomicRMWBinOpXor] = LLVMXor,
        [LLVMAtomicRMWBinOpFAdd] = LLVMFAdd, [LLVMAtomicRMWBinOpFSub] = LLVMFSub};
    Shape shape = step->result.shape;
    const Byte *operand = frame_value(frame, &step->operands[1]);
    Byte *cell = memory_access(m, pointer_of(m, frame_value(frame, step->operands)), shape.size,
                               shape.kind == SHAPE_POINTER ? ACCESS_WRITE : ACCESS_WRITE_NUMBER);
    memcpy(result, cell, shape.size * sizeof *cell);
    Wide old = wide_read(cell, shape.size), given = wide_read(operand, shape.size);
    bool is_less = wide_signed(old, shape.lane_bits) < wide_signed(given, shape.lane_bits);
    bool replaces = true;
    switch (step->number) {
    case LLVMAtomicRMWBinOpXchg: break;
    case LLVMAtomicRMWBinOpMax: replaces = is_less; break;
    case LLVMAtomicRMWBinOpMin: replaces = !is_less; break;
    case LLVMAtomicRMWBinOpUMax: replaces = old < given; break;
    case LLVMAtomicRMWBinOpUMin: replaces = old > given; break;
    default:
        if ((size_t)step->number >= COUNT(opcodes))
            machine_end(m, END_UNPLAYABLE, "it has an atomic operation that cannot be executed");
        compute_binary(m, opcodes[step->number], shape, result, operand, cell);
        if (step->number == LLVMAtomicRMWBinOpNand)
            wide_write(cell, shape, ~wide_read(cell, shape.size));
        return;
    }
    if (replaces)
        memcpy(cell, operand, shape.size * sizeof *cell);
}

static void perform_compare_exchange(Machine *m, const Frame *frame, const Step *step,
                                     Byte *result) {
    Shape shape = step->operands[1].shape;
    Byte *cell = memory_access(m, pointer_of(m, frame_value(frame, step->operands)), shape.size,
                               shape.kind == SHAPE_POINTER ? ACCESS_WRITE : ACCESS_WRITE_NUMBER);
    bool is_equal = wide_read(cell, shape.size) ==
                    wide_read(frame_value(frame, &step->operands[1]), shape.size);
    memcpy(result, cell, shape.size * sizeof *cell);
    bytes_write(result + shape.size, 1, is_equal);
    if (is_equal)
        memcpy(cell, frame_value(frame, &step->operands[2]), shape.size * sizeof *cell);
}

/* The list is a plain pointer on each target that leaves this instruction to the back end. */
static void perform_va_arg(Machine *m, const Frame *frame, const Step *step, Byte *result) {
    Address list = pointer_of(m, frame_value(frame, step->operands));
    Address next = memory_read_pointer(m, list);
    Shape shape = step->result.shape;
    memory_fetch(m, next, shape.size,
                 shape.kind == SHAPE_POINTER ? ACCESS_READ : ACCESS_READ_NUMBER, result);
    memory_write(m, list, m->pointer_size, next + piece_start(m->program, shape.size));
}

static void perform_store(Machine *m, const Frame *frame, const Step *step) {
    Shape shape = step->operands[0].shape;
    const Byte *value = frame_value(frame, step->operands);
    Address address = pointer_of(m, frame_value(frame, &step->operands[1]));
    if (!shape.size)
        return;
    memcpy(memory_access(m, address, shape.size,
                         shape.kind == SHAPE_POINTER ? ACCESS_WRITE : ACCESS_WRITE_NUMBER),
           value, shape.size * sizeof *value);
    if (!m->mode.is_reference || shape.kind != SHAPE_POINTER ||
        !bytes_are_defined(value, shape.size))
        return;
    /* Another compilation may retain what this one only copies, as a block does with `self`. */
    const Region *object = object_at(m, pointer_of(m, value));
    if (object && object->kind == REGION_OBJECT)
        region_check_alive(m, object, "stored");
}

static void perform_alloca(Machine *m, const Frame *frame, const Step *step, Byte *result) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(
            value_of(m, frame_value(frame, step->operands), step->operands->shape.size),
            (uint64_t)step->number, &size))
        machine_end(m, END_IMPLAUSIBLE, NULL);
    Region *local = region_new_local(m, size);
    bytes_write(result, m->pointer_size, local->address);
    machine_note(m, local, "it is a local", 0);
}

static void perform(Machine *m, Frame *frame, const Step *step) {
    Byte *result = frame->registers + step->result.offset;
    switch (step->opcode) {
    case LLVMAlloca: perform_alloca(m, frame, step, result); break;
    case LLVMLoad:
        memory_fetch(m, pointer_of(m, frame_value(frame, step->operands)), step->result.shape.size,
                     step->result.shape.kind == SHAPE_POINTER ? ACCESS_READ : ACCESS_READ_NUMBER,
                     result);
        check_promise(m, &step->result, result);
        break;
    case LLVMStore: perform_store(m, frame, step); break;
    case LLVMGetElementPtr: perform_gep(m, frame, step, result); break;
    case LLVMAtomicRMW: perform_atomic_update(m, frame, step, result); break;
    case LLVMAtomicCmpXchg: perform_compare_exchange(m, frame, step, result); break;
    case LLVMVAArg: perform_va_arg(m, frame, step, result); break;
    case LLVMFence: break;
    case LLVMLandingPad:
    case LLVMCatchPad:
    case LLVMCleanupPad: unwind_land(m, frame, step); break;
    default:
        if (!compute_step(m, frame, step))
            machine_end(m, END_UNPLAYABLE, "it has an instruction that cannot be executed");
    }
}

/* The position of the successor that a branch takes. */
static unsigned choose_edge(Machine *m, const Frame *frame, const Step *step) {
    if (!step->operand_count)
        return 0;
    const Byte *tested = frame_value(frame, step->operands);
    uint32_t size = step->operands->shape.size;
    if (!bytes_are_defined(tested, size))
        machine_fault(m, RUN_UNINITIALIZED, NULL, "a branch depends on an uninitialised value");
    if (step->opcode == LLVMBr)
        return !(tested->value & 1);
    Wide value = wide_read(tested, size);
    for (unsigned i = step->opcode == LLVMSwitch; i < step->block_count; i++)
        if (value == (step->opcode == LLVMSwitch
                          ? wide_read(step->operands[i].constant, size)
                          : block_label(frame->code->blocks[step->blocks[i]].block)))
            return i;
    if (step->opcode != LLVMSwitch)
        machine_fault(m, RUN_BAD_ACCESS, NULL, "a computed goto has no such label");
    return 0;
}

/* All of a block's phis read their inputs before any is written. */
static void enter_block(Machine *m, Frame *frame, const CodeBlock *block, unsigned from) {
    enum { USUAL_SIZE = 128 };
    size_t size = 0;
    for (unsigned i = 0; i < block->phi_count; i++)
        size += block->steps[i].result.shape.size;
    Byte usual[USUAL_SIZE], *inputs = size > USUAL_SIZE ? ARENA_ARRAY(m->arena, Byte, size) : usual;
    Byte *next = inputs;
    machine_spend(m, size / USUAL_SIZE);
    bytes_undefine(inputs, size);
    for (const Step *phi = block->steps; phi < block->steps + block->phi_count; phi++) {
        for (unsigned i = 0; i < phi->block_count; i++)
            if (phi->blocks[i] == from)
                memcpy(next, frame_value(frame, &phi->operands[i]),
                       phi->result.shape.size * sizeof *next);
        next += phi->result.shape.size;
    }
    for (const Step *phi = block->steps; phi < block->steps + block->phi_count; phi++) {
        memcpy(frame->registers + phi->result.offset, inputs,
               phi->result.shape.size * sizeof *next);
        inputs += phi->result.shape.size;
    }
}

static void copy_value(Byte *to, uint32_t room, const Byte *from, uint32_t size) {
    bytes_undefine(to, room);
    if (room && size)
        memcpy(to, from, (size < room ? size : room) * sizeof *to);
}

/* Returns the next block, or NO_BLOCK once the function is over. */
static int run_block(Machine *m, Frame *frame, const CodeBlock *block) {
    machine_spend(m, block->step_count);
    for (const Step *step = block->steps + block->phi_count;; step++) {
        frame->step = step;
        switch (step->opcode) {
        case LLVMCall:
        case LLVMInvoke:
            perform_call(m, frame, step);
            if (m->is_unwinding)
                return unwind_from_call(m, frame, step);
            if (step->opcode == LLVMInvoke)
                return (int)step->blocks[0];
            break;
        case LLVMBr:
        case LLVMSwitch:
        case LLVMIndirectBr: return (int)step->blocks[choose_edge(m, frame, step)];
        case LLVMRet:
            check_promise(m, step->operands, frame_value(frame, step->operands));
            copy_value(frame->call->result, frame->call->list.result.size,
                       frame_value(frame, step->operands), step->operands->shape.size);
            return NO_BLOCK;
        case LLVMUnreachable:
            machine_fault(m, RUN_BAD_ACCESS, NULL, "code that is marked unreachable is reached");
        case LLVMResume:
        case LLVMCatchSwitch:
        case LLVMCatchRet:
        case LLVMCleanupRet: return unwind_step(m, frame, step);
        default: perform(m, frame, step);
        }
    }
}

static void cover(Machine *m, unsigned *mark) {
    m->outcome.has_new_coverage |= *mark != m->program->search;
    *mark = m->program->search;
}

static void run_blocks(Machine *m, Frame *frame) {
    for (int current = 0, next; current != NO_BLOCK; current = next) {
        CodeBlock *block = &frame->code->blocks[current];
        if (m->mode.marks_coverage)
            cover(m, &block->covered_by);
        next = run_block(m, frame, block);
        for (unsigned i = 0; m->mode.marks_coverage && i < frame->step->block_count; i++)
            if ((int)frame->step->blocks[i] == next)
                cover(m, &block->edges_covered_by[i]);
        if (next != NO_BLOCK && frame->code->blocks[next].phi_count)
            enter_block(m, frame, &frame->code->blocks[next], current);
    }
}

static void pass_arguments(Machine *m, Frame *frame, const Call *call) {
    const Code *code = frame->code;
    for (unsigned i = 0; i < code->parameter_count && i < call->list.count; i++) {
        const Operand *parameter = &code->parameters[i];
        Byte *value = frame->registers + parameter->offset;
        copy_value(value, parameter->shape.size, call->arguments[i],
                   call->list.operands[i].shape.size);
        check_promise(m, parameter, value);
        if (!parameter->copied_size)
            continue;
        Address copy = region_new_local(m, parameter->copied_size)->address;
        memory_move(m, copy, pointer_of(m, value), parameter->copied_size);
        bytes_write(value, m->pointer_size, copy);
    }
}

static void note_entry(Machine *m, Code *code) {
    const Symbol *symbol = code->symbol;
    m->outcome.is_unchecked |= symbol->body && symbol->body->is_unchecked;
    for (size_t i = 0; i < m->outcome.entered.count; i++)
        if (m->outcome.entered.items[i] == code)
            return;
    vec_push(m->arena, &m->outcome.entered, code);
}

void machine_execute(Machine *m, Symbol *function, const Call *call) {
    Code *code = symbol_code(m->program, function);
    Frame frame = {m->frame, code, .call = call, .depth = m->frame ? m->frame->depth + 1 : 0};
    if (m->program->obstacle)
        machine_end(m, END_UNPLAYABLE, m->program->obstacle);
    if (frame.depth > MAX_CALL_DEPTH)
        machine_end(m, END_OUT_OF_FUEL, NULL);
    machine_spend(m, 1 + code->frame_size / REGISTERS_PER_FUEL);
    note_entry(m, code);
    frame.registers = ARENA_ARRAY(m->arena, Byte, code->frame_size);
    bytes_undefine(frame.registers, code->frame_size);
    m->frame = &frame;
    pass_arguments(m, &frame, call);
    run_blocks(m, &frame);
    for (size_t i = 0; i < frame.locals.count; i++)
        region_end(m, frame.locals.items[i], REGION_DEAD);
    m->frame = frame.caller;
    if (m->is_unwinding && code->is_nounwind)
        machine_end(m, END_CUT_SHORT, NULL);
}

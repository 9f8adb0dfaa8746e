#include "flow/program.h"

typedef struct {
    Program *program;
    Arena *scratch; /* for the maps */
    bool has_variables;
    Map registers; /* value -> Register */
    Map segments;  /* block -> the index of its first segment, plus 1 */
} Decoder;

bool program_is_aggregate(const Program *program, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 8 * program->word);
}

int64_t program_size_of(const Program *program, LLVMTypeRef type) {
    return LLVMTypeIsSized(type) && LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind
               ? (int64_t)LLVMStoreSizeOfType(program->layout, type)
               : 0;
}

static Value constant_address(Program *program, LLVMValueRef base, int64_t offset) {
    NodeId id = (uintptr_t)map_get_pointer(&program->constant_ids, base);
    if (!id) {
        id = FIRST_CONSTANT + program->constants.count;
        vec_push(program->arena, &program->constants, base);
        map_put_pointer(program->arena, &program->constant_ids, base, (void *)(uintptr_t)id);
    }
    return value_pointer(id, offset);
}

Value program_constant(Program *program, LLVMValueRef constant) {
    if (!LLVMIsAConstant(constant))
        return UNKNOWN;
    if (LLVMIsUndef(constant))
        return UNINITIALIZED;
    if (LLVMIsNull(constant))
        return NIL;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMIsAConstantInt(constant)) {
        unsigned width = LLVMGetIntTypeWidth(type);
        return width > 64 ? UNKNOWN
                          : value_number(width == 1 ? 1 : LLVMConstIntGetSExtValue(constant));
    }
    LLVMOpcode opcode = value_opcode(constant);
    if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || LLVMIsAConstantPtrAuth(constant))
        return program_constant(program, LLVMGetOperand(constant, 0));
    if (ir_type_is_pointer(type)) {
        Displaced address = pointer_displacement(program->layout, constant);
        return constant_address(program, address.base, address.offset);
    }
    return constant_is_aggregate(constant) ? constant_address(program, constant, 0) : UNKNOWN;
}

bool program_releases_from(const Program *program, Displaced place) {
    return map_get_bytes(&program->released_places, &place, sizeof place) != NULL;
}

static bool is_lifetime_marker(const Operation *operation) {
    return operation->callee && string_starts_with(operation->callee, "llvm.lifetime.");
}

static bool is_unoptimized(const Program *program) {
    return find_attribute(program->function, LLVMAttributeFunctionIndex, "optnone");
}

static bool has_only_whole_accesses(const Program *program, LLVMValueRef pointer, int64_t size) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = value_opcode(user);
        bool fits = false;
        if (opcode == LLVMBitCast) {
            fits = has_only_whole_accesses(program, user, size);
        } else if (opcode == LLVMLoad || opcode == LLVMStore) {
            LLVMValueRef value = opcode == LLVMLoad ? user : LLVMGetOperand(user, 0);
            fits = value != pointer && (!LLVMGetVolatile(user) || is_unoptimized(program)) &&
                   program_size_of(program, LLVMTypeOf(value)) == size &&
                   !program_is_aggregate(program, LLVMTypeOf(value));
        } else if (opcode == LLVMCall) {
            Operation operation = operation_of(user);
            fits = is_lifetime_marker(&operation) ||
                   (operation.kind == OP_STORE_STRONG && LLVMGetOperand(user, 1) != pointer);
        }
        if (!fits)
            return false;
    }
    return true;
}

static bool has_fixed_size(LLVMValueRef alloca) {
    return LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)) != NULL;
}

static bool is_variable(const Program *program, LLVMValueRef alloca) {
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    return has_fixed_size(alloca) && LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)) == 1 &&
           has_only_whole_accesses(program, alloca, program_size_of(program, type));
}

static Register register_of(Decoder *decoder, LLVMValueRef value) {
    Program *program = decoder->program;
    Register reg = (uintptr_t)map_get_pointer(&decoder->registers, value);
    if (!reg) {
        reg = program->registers.count;
        RegisterFacts facts = {
            .value = value, .is_variable = LLVMIsAAllocaInst(value) && is_variable(program, value)};
        vec_push(program->arena, &program->registers, facts);
        map_put_pointer(decoder->scratch, &decoder->registers, value, (void *)(uintptr_t)reg);
        decoder->has_variables |= facts.is_variable;
    }
    return reg;
}

static Operand operand_of(Decoder *decoder, LLVMValueRef value) {
    value = strip_pointer_casts(value);
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value))
        return (Operand){.reg = register_of(decoder, value)};
    return (Operand){.constant = program_constant(decoder->program, value)};
}

static bool indexes_local_pointers(const Program *program, LLVMValueRef gep) {
    LLVMValueRef base = pointer_displacement(program->layout, LLVMGetOperand(gep, 0)).base;
    return pointer_displacement(program->layout, gep).base == gep && LLVMIsAAllocaInst(base) &&
           ir_type_holds_pointers(LLVMGetAllocatedType(base));
}

bool program_exchanges_word(const Program *program, LLVMValueRef instruction) {
    bool is_exchange = LLVMIsAAtomicCmpXchgInst(instruction) ||
                       (LLVMIsAAtomicRMWInst(instruction) &&
                        LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
    return is_exchange &&
           program_size_of(program, LLVMTypeOf(LLVMGetOperand(instruction, 1))) == program->word;
}

/* Not a terminator, but it may split a path, so it ends its segment. */
static bool is_fork(const Program *program, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSelect: return true;
    case LLVMAtomicCmpXchg: return program_exchanges_word(program, instruction);
    case LLVMAnd:
    case LLVMOr: return ir_type_is_truth(type);
    case LLVMGetElementPtr: return indexes_local_pointers(program, instruction);
    default: return false;
    }
}

static Step decode_step(Decoder *decoder, LLVMValueRef instruction) {
    Program *program = decoder->program;
    Step step = {.instruction = instruction,
                 .opcode = LLVMGetInstructionOpcode(instruction),
                 .operation = operation_of(instruction)};
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
        step.result = register_of(decoder, instruction);
    step.operand_count = step.operation.kind ? LLVMGetNumArgOperands(instruction)
                                             : (unsigned)LLVMGetNumOperands(instruction);
    step.operands = ARENA_ARRAY(program->arena, Operand, step.operand_count);
    for (unsigned i = 0; i < step.operand_count; i++) {
        Operand operand = operand_of(decoder, LLVMGetOperand(instruction, i));
        if (program->registers.items[operand.reg].is_variable)
            step.variable = operand.reg;
        else
            step.operands[i] = operand;
    }
    if (program->registers.items[step.result].is_variable)
        step.variable = step.result;
    return step;
}

static unsigned successor_count(LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    return terminator ? LLVMGetNumSuccessors(terminator) : 0;
}

typedef VEC(LLVMBasicBlockRef) BlockVec;

static BlockVec blocks_in_postorder(Program *program) {
    typedef struct {
        LLVMBasicBlockRef block;
        unsigned remaining;
    } Visit;
    VEC(Visit) stack = {0};
    BlockVec order = {0};
    Map seen = {0};
    LLVMBasicBlockRef next = LLVMGetEntryBasicBlock(program->function);
    do {
        if (next && !map_get_pointer(&seen, next)) {
            map_put_pointer(program->arena, &seen, next, next);
            vec_push(program->arena, &stack, (Visit){next, successor_count(next)});
        }
        Visit *top = &vec_last(&stack);
        next = top->remaining
                   ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->remaining)
                   : NULL;
        if (!next)
            vec_push(program->arena, &order, stack.items[--stack.count].block);
    } while (stack.count);
    return order;
}

/* Long straight code is cut, so that what it has finished with can be dropped. After a call
 * nothing is known of memory that a stored state would forget. */
static bool is_place_to_rest(const Segment *segment, const Step *step) {
    enum { LONG_SEGMENT = 1024 };
    const Operation *operation = &step->operation;
    LLVMValueRef next = LLVMGetNextInstruction(step->instruction);
    return segment->steps.count >= LONG_SEGMENT && step->opcode == LLVMCall && next &&
           !LLVMIsATerminatorInst(next) &&
           (operation->kind == OP_MESSAGE ||
            (operation->kind == OP_CALL &&
             !(operation->callee && string_starts_with(operation->callee, "llvm."))));
}

static void decode_block(Decoder *decoder, LLVMBasicBlockRef block) {
    Program *program = decoder->program;
    vec_push(program->arena, &program->segments, (Segment){.block = block});
    map_put_pointer(decoder->scratch, &decoder->segments, block, (void *)program->segments.count);
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        if (LLVMIsAPHINode(instruction) || strip_pointer_casts(instruction) != instruction)
            continue;
        Step step = decode_step(decoder, instruction);
        Segment *segment = &vec_last(&program->segments);
        vec_push(program->arena, &segment->steps, step);
        bool forks = is_fork(program, instruction);
        if (forks || is_place_to_rest(segment, &step)) {
            vec_push(program->arena, &segment->edges, (Edge){.target = program->segments.count});
            vec_push(program->arena, &program->segments,
                     (Segment){.block = block, .is_merge = forks});
        }
    }
}

static Edge decode_edge(Decoder *decoder, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    Edge edge = {.target = (uintptr_t)map_get_pointer(&decoder->segments, to) - 1};
    LLVMValueRef phi = LLVMGetFirstInstruction(to);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        Move move = {.to = register_of(decoder, phi)};
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == from)
                move.from = operand_of(decoder, LLVMGetIncomingValue(phi, i));
        vec_push(decoder->program->arena, &edge.moves, move);
    }
    return edge;
}

static void decode_edges(Decoder *decoder, Segment *segment) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(segment->block);
    for (unsigned i = 0; i < successor_count(segment->block); i++) {
        Edge edge = decode_edge(decoder, segment->block, LLVMGetSuccessor(terminator, i));
        edge.is_unwind = LLVMIsAInvokeInst(terminator) && i == 1;
        vec_push(decoder->program->arena, &segment->edges, edge);
    }
}

/* Helpers carry no optnone even at -O0, but no optimiser leaves an argument in an alloca. */
static bool is_optimized(const Decoder *decoder) {
    return !is_unoptimized(decoder->program) && !decoder->has_variables;
}

Program *program_decode(Arena *arena, LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    Program *program =
        ARENA_BOX(arena, Program, .arena = arena, .function = function, .module = module,
                  .layout = layout, .word = LLVMPointerSize(layout));
    Decoder decoder = {.program = program, .scratch = arena_create()};
    vec_push(arena, &program->registers, (RegisterFacts){0});
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        register_of(&decoder, LLVMGetParam(function, i));

    BlockVec order = blocks_in_postorder(program);
    while (order.count)
        decode_block(&decoder, order.items[--order.count]);
    for (size_t i = 0; i < program->segments.count; i++)
        if (!program->segments.items[i].edges.count)
            decode_edges(&decoder, &program->segments.items[i]);
    program->is_optimized = is_optimized(&decoder);
    arena_destroy(decoder.scratch);
    program_analyze(program);
    return program;
}

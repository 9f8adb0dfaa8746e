/* Decoding. The blocks are taken in reverse postorder, and each is cut into segments after every
 * instruction at which a path may split, such as a select. Pointer casts are dropped, and a phi
 * becomes a move on each edge into its block. An alloca that is only loaded and stored whole
 * becomes a register, as mem2reg would make it, so that unoptimised code needs little memory in its
 * states. */
#include "verify/program/program.h"

typedef struct {
    Program *program;
    Arena *scratch; /* for the maps */
    bool has_variables;
    Map registers; /* value -> Register */
    Map segments;  /* block -> the index of its first segment, plus 1 */
    Map phi_inputs;
} Decoder;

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

static bool is_unoptimized(const Program *program) {
    return find_attribute(program->function, LLVMAttributeFunctionIndex, "optnone");
}

static bool is_variable(const Program *program, LLVMValueRef alloca) {
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
    unsigned forbidden = LOCAL_IN_PIECES | LOCAL_MANAGED | LOCAL_ESCAPES |
                         (is_unoptimized(program) ? 0 : LOCAL_VOLATILE);
    return count && LLVMConstIntGetZExtValue(count) == 1 && !(local_uses(alloca).kinds & forbidden);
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

/* Where its base comes from a variable or a phi, only a path can tell. */
static bool may_index_local_pointers(const Program *program, LLVMValueRef gep) {
    LLVMValueRef base = pointer_displacement(program->layout, LLVMGetOperand(gep, 0)).base;
    if (pointer_displacement(program->layout, gep).base != gep)
        return false;
    return LLVMIsAAllocaInst(base) ? ir_type_holds_pointers(LLVMGetAllocatedType(base))
                                   : LLVMIsAInstruction(base) &&
                                         ir_type_holds_pointers(LLVMGetGEPSourceElementType(gep));
}

bool program_exchanges_word(const Program *program, LLVMValueRef instruction) {
    bool is_exchange = LLVMIsAAtomicCmpXchgInst(instruction) ||
                       (LLVMIsAAtomicRMWInst(instruction) &&
                        LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
    return is_exchange &&
           ir_store_size(program->layout, LLVMTypeOf(LLVMGetOperand(instruction, 1))) ==
               program->word;
}

/* Not a terminator, but it may split a path, so it ends its segment. */
static bool is_fork(const Program *program, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSelect: return true;
    case LLVMAtomicCmpXchg: return program_exchanges_word(program, instruction);
    case LLVMAnd:
    case LLVMOr: return ir_type_is_truth(type);
    case LLVMGetElementPtr: return may_index_local_pointers(program, instruction);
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

/* Long straight code is cut, so that what it has finished with can be dropped. After a call
 * nothing is known of memory that a stored state would forget. */
static bool is_place_to_cut(const Segment *segment, const Step *step) {
    enum { LONG_SEGMENT = 1024 };
    const Operation *operation = &step->operation;
    LLVMValueRef next = LLVMGetNextInstruction(step->instruction);
    return segment->steps.count >= LONG_SEGMENT && step->opcode == LLVMCall && next &&
           !LLVMIsATerminatorInst(next) &&
           (operation->kind == OP_MESSAGE ||
            (operation->kind == OP_CALL && !(operation->traits & CALL_IS_INTRINSIC)));
}

static void decode_block(Decoder *decoder, LLVMBasicBlockRef block) {
    Program *program = decoder->program;
    vec_push(program->arena, &program->segments, (Segment){.block = block});
    size_t length = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        length++;
    vec_reserve(program->arena, &vec_last(&program->segments).steps, length);
    map_put_pointer(decoder->scratch, &decoder->segments, block, (void *)program->segments.count);
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        if (LLVMIsAPHINode(instruction) || strip_pointer_casts(instruction) != instruction)
            continue;
        Step step = decode_step(decoder, instruction);
        Segment *segment = &vec_last(&program->segments);
        vec_push(program->arena, &segment->steps, step);
        bool forks = is_fork(program, instruction);
        if (forks || is_place_to_cut(segment, &step)) {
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
        LLVMValueRef input = ir_phi_input(decoder->scratch, &decoder->phi_inputs, phi, from);
        Move move = {.to = register_of(decoder, phi)};
        if (input)
            move.from = operand_of(decoder, input);
        vec_push(decoder->program->arena, &edge.moves, move);
    }
    return edge;
}

static void decode_edges(Decoder *decoder, Segment *segment) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(segment->block);
    vec_reserve(decoder->program->arena, &segment->edges,
                terminator ? LLVMGetNumSuccessors(terminator) : 0);
    for (unsigned i = 0; block_successor(segment->block, i); i++) {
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

    Cfg blocks = cfg_of_function(decoder.scratch, function, (CfgView){0});
    vec_reserve(arena, &program->segments, blocks.nodes.count + blocks.nodes.count / 2);
    for (size_t i = 0; i < blocks.nodes.count; i++)
        decode_block(&decoder, blocks.nodes.items[i].block);
    for (size_t i = 0; i < program->segments.count; i++)
        if (!program->segments.items[i].edges.count)
            decode_edges(&decoder, &program->segments.items[i]);
    program->is_optimized = is_optimized(&decoder);
    arena_destroy(decoder.scratch);
    program_analyze(program);
    return program;
}

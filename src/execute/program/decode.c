/* Decoding asks LLVM everything once, so that a run only copies and computes bytes. */
#include "execute/program/program.h"

#include "ir/address.h"
#include "ir/attribute.h"
#include "ir/cfg.h"

enum { MAX_VALUE_SIZE = 1 << 16 };

typedef struct {
    Program *program;
    Arena *arena;
    Code *code;
    Cfg cfg;
    Map operands; /* by value */
    bool has_failed;
} Decoder;

static Operand operand_of(Decoder *decoder, LLVMValueRef value) {
    const Operand *known = map_get_pointer(&decoder->operands, value);
    if (known)
        return *known;
    Operand operand = {.shape = shape_of(decoder->program, LLVMTypeOf(value))};
    if (operand.shape.size > MAX_VALUE_SIZE) {
        decoder->has_failed = true;
        return (Operand){0};
    }
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value)) {
        operand.offset = decoder->code->frame_size;
        decoder->code->frame_size += operand.shape.size;
    } else {
        Byte *bytes = ARENA_ARRAY(decoder->arena, Byte, operand.shape.size + 1);
        operand.constant = bytes;
        if (operand.shape.size && LLVMIsAConstant(value) &&
            !constant_evaluate(decoder->program, value, bytes)) {
            decoder->has_failed = true;
            return operand;
        }
    }
    map_put_pointer(decoder->arena, &decoder->operands, value,
                    arena_copy(decoder->arena, &operand, sizeof operand));
    return operand;
}

static void add_operand(Decoder *decoder, Step *step, LLVMValueRef value) {
    step->operands[step->operand_count++] = operand_of(decoder, value);
}

static uint32_t copied_size(const Decoder *decoder, LLVMValueRef holder, unsigned position) {
    LLVMAttributeRef byval = find_attribute(holder, position + 1, "byval");
    return byval ? LLVMABISizeOfType(decoder->program->layout, LLVMGetTypeAttributeValue(byval))
                 : 0;
}

static bool is_nonnull(LLVMValueRef holder, unsigned index, const Operand *operand) {
    return operand->shape.kind == SHAPE_POINTER && operand->shape.lanes == 1 &&
           (find_attribute(holder, index, "nonnull") ||
            find_attribute(holder, index, "dereferenceable"));
}

static bool has_function_attribute(LLVMValueRef holder, const char *name) {
    return find_attribute(holder, LLVMAttributeFunctionIndex, name) != NULL;
}

bool writes_nothing(LLVMValueRef function_or_call) {
    LLVMAttributeRef memory =
        find_attribute(function_or_call, LLVMAttributeFunctionIndex, "memory");
    return memory && !(LLVMGetEnumAttributeValue(memory) & IR_MEMORY_WRITE_ALL);
}

static bool is_reclaimed(LLVMValueRef call) {
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use)) {
        OperationKind kind = operation_of(LLVMGetUser(use)).kind;
        if (kind == OP_RETAIN_RESULT || kind == OP_UNSAFE_CLAIM_RESULT)
            return true;
    }
    return false;
}

/* LLVM tells variables of one name apart by a number. */
static bool releases_precise_variable(const Decoder *decoder, LLVMValueRef release) {
    const StringVec *names = &decoder->program->declarations->precise_variables;
    LLVMValueRef object = LLVMGetOperand(release, 0);
    if (!LLVMIsALoadInst(object) || !LLVMIsAAllocaInst(LLVMGetOperand(object, 0)))
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (string_starts_with(value_name(LLVMGetOperand(object, 0)), names->items[i]))
            return true;
    return false;
}

static void decode_call(Decoder *decoder, Step *step) {
    LLVMValueRef call = step->instruction, callee = LLVMGetCalledValue(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        add_operand(decoder, step, LLVMGetOperand(call, i));
        step->operands[i].copied_size = copied_size(decoder, call, i);
        step->operands[i].is_nonnull = is_nonnull(call, i + 1, &step->operands[i]);
    }
    step->result.is_nonnull = is_nonnull(call, LLVMAttributeReturnIndex, &step->result);
    add_operand(decoder, step, callee);
    CallSite *site = step->call = ARENA_BOX(
        decoder->arena, CallSite, operation_of(call),
        map_get_pointer(&decoder->program->symbols, called_function(call)),
        .has_result_slot = LLVMGetNumArgOperands(call) && first_declared_argument(call),
        .is_nounwind = has_function_attribute(call, "nounwind"),
        .is_noreturn = has_function_attribute(call, "noreturn"),
        .is_assembly = LLVMIsAInlineAsm(callee) != NULL, .is_pure = writes_nothing(call),
        .returns_unaliased = find_attribute(call, LLVMAttributeReturnIndex, "noalias") != NULL);
    site->is_reclaimed = site->operation.attached || is_reclaimed(call);
    site->ends_precise_variable = site->operation.kind == OP_RELEASE &&
                                  site->operation.is_precise &&
                                  releases_precise_variable(decoder, call);
    call_find_bundle(call, "funclet", &site->funclet);
}

static void decode_gep(Decoder *decoder, Step *step) {
    LLVMValueRef gep = step->instruction;
    step->scales = ARENA_ARRAY(decoder->arena, int64_t, LLVMGetNumOperands(gep));
    step->lengths = ARENA_ARRAY(decoder->arena, uint64_t, LLVMGetNumOperands(gep));
    add_operand(decoder, step, LLVMGetOperand(gep, 0));
    LLVMTypeRef outer = NULL;
    for (GepStep index = {.layout = decoder->program->layout, .gep = gep}; gep_next_step(&index);
         outer = index.type) {
        step->number += index.offset;
        if (!index.index)
            continue;
        step->scales[step->operand_count] = index.scale;
        if (outer && LLVMGetTypeKind(outer) == LLVMArrayTypeKind && !LLVMIsAConstant(index.index))
            step->lengths[step->operand_count] = LLVMGetArrayLength2(outer);
        add_operand(decoder, step, index.index);
        const char *name = loaded_ivar_offset(index.index);
        const IvarDecl *ivar = name ? program_ivar(decoder->program, name) : NULL;
        step->ivar_class = ivar ? ivar->interface : step->ivar_class;
    }
    decoder->has_failed |= step->result.shape.lanes > 1;
}

static int64_t member_offset(LLVMTargetDataRef layout, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    uint64_t offset = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        unsigned index = LLVMGetIndices(instruction)[i];
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += LLVMOffsetOfElement(layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
        } else {
            type = LLVMGetElementType(type);
            offset += index * LLVMABISizeOfType(layout, type);
        }
    }
    return (int64_t)offset;
}

static void decode_operands(Decoder *decoder, Step *step) {
    LLVMValueRef instruction = step->instruction;
    if (step->opcode == LLVMSwitch) {
        add_operand(decoder, step, LLVMGetOperand(instruction, 0));
        for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++)
            add_operand(decoder, step, LLVMGetSwitchCaseValue(instruction, i));
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMValueIsBasicBlock(LLVMGetOperand(instruction, i)))
            add_operand(decoder, step, LLVMGetOperand(instruction, i));
}

static void decode_blocks(Decoder *decoder, Step *step) {
    LLVMValueRef instruction = step->instruction;
    bool is_phi = step->opcode == LLVMPHI;
    if (!is_phi && !LLVMIsATerminatorInst(instruction))
        return;
    step->block_count = is_phi ? LLVMCountIncoming(instruction) : LLVMGetNumSuccessors(instruction);
    step->blocks = ARENA_ARRAY(decoder->arena, unsigned, step->block_count + 1);
    for (unsigned i = 0; i < step->block_count; i++)
        step->blocks[i] = cfg_node_of(&decoder->cfg, is_phi ? LLVMGetIncomingBlock(instruction, i)
                                                            : LLVMGetSuccessor(instruction, i));
}

static void note_landmarks(Decoder *decoder, const Step *step) {
    for (unsigned i = 0; i < step->operand_count; i++) {
        const Operand *operand = &step->operands[i];
        if (operand->constant && operand->shape.kind == SHAPE_INTEGER && operand->shape.size <= 8)
            vec_push(decoder->arena, &decoder->code->landmarks,
                     sign_extended(bytes_read(operand->constant, operand->shape.size),
                                   operand->shape.lane_bits));
    }
}

static void decode_details(Decoder *decoder, Step *step) {
    LLVMValueRef instruction = step->instruction;
    LLVMTargetDataRef layout = decoder->program->layout;
    switch (step->opcode) {
    case LLVMAlloca:
        step->number = (int64_t)LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction));
        break;
    case LLVMLoad: step->result.is_nonnull = has_metadata(instruction, "nonnull"); break;
    case LLVMRet:
        step->operands->is_nonnull =
            is_nonnull(decoder->code->symbol->value, LLVMAttributeReturnIndex, step->operands);
        break;
    case LLVMICmp:
        step->number = LLVMGetICmpPredicate(instruction);
        note_landmarks(decoder, step);
        break;
    case LLVMSwitch:
    case LLVMAnd: note_landmarks(decoder, step); break;
    case LLVMFCmp: step->number = LLVMGetFCmpPredicate(instruction); break;
    case LLVMAtomicRMW: step->number = LLVMGetAtomicRMWBinOp(instruction); break;
    case LLVMExtractValue:
    case LLVMInsertValue: step->number = member_offset(layout, instruction); break;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul: step->has_no_signed_wrap = LLVMGetNSW(instruction); break;
    case LLVMShuffleVector:
        step->scales = ARENA_ARRAY(decoder->arena, int64_t, step->result.shape.lanes + 1);
        for (unsigned i = 0; i < step->result.shape.lanes; i++)
            step->scales[i] = LLVMGetMaskValue(instruction, i);
        break;
    default: break;
    }
}

static Step decode_step(Decoder *decoder, LLVMValueRef instruction) {
    decoder->has_failed = false;
    Step step = {instruction, LLVMGetInstructionOpcode(instruction),
                 .result = operand_of(decoder, instruction)};
    size_t room = LLVMGetNumOperands(instruction) + 1;
    step.operands = ARENA_ARRAY(decoder->arena, Operand, room);
    if (ir_is_call(instruction))
        decode_call(decoder, &step);
    else if (step.opcode == LLVMGetElementPtr)
        decode_gep(decoder, &step);
    else
        decode_operands(decoder, &step);
    decode_blocks(decoder, &step);
    decode_details(decoder, &step);
    if (decoder->has_failed)
        step.opcode = LLVMUserOp1;
    return step;
}

static CodeBlock decode_block(Decoder *decoder, LLVMBasicBlockRef source) {
    VEC(Step) steps = {0};
    CodeBlock block = {.block = source};
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(source); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        vec_push(decoder->arena, &steps, decode_step(decoder, instruction));
        decoder->code->has_return |= vec_last(&steps).opcode == LLVMRet;
        block.phi_count += vec_last(&steps).opcode == LLVMPHI && block.phi_count + 1 == steps.count;
    }
    block.step_count = steps.count;
    vec_push(decoder->arena, &steps,
             (Step){.opcode = LLVMUserOp1}); /* in case it has no terminator */
    block.steps = steps.items;
    unsigned edges = block.step_count ? block.steps[block.step_count - 1].block_count : 0;
    block.edges_covered_by = ARENA_ARRAY(decoder->arena, unsigned, edges + 1);
    return block;
}

Code *symbol_code(Program *program, Symbol *symbol) {
    if (symbol->code)
        return symbol->code;
    Arena *arena = program->arena;
    LLVMValueRef function = symbol->value;
    Code *code = symbol->code =
        ARENA_BOX(arena, Code, symbol, .parameter_count = LLVMCountParams(function),
                  .result = shape_of(program, LLVMGetReturnType(LLVMGlobalGetValueType(function))),
                  .has_result_slot = LLVMCountParams(function) && first_declared_argument(function),
                  .is_nounwind = has_function_attribute(function, "nounwind"));
    Decoder decoder = {program, arena, code, .cfg = cfg_of_function(arena, function, (CfgView){0})};
    code->parameters = ARENA_ARRAY(arena, Operand, code->parameter_count + 1);
    for (unsigned i = 0; i < code->parameter_count; i++) {
        code->parameters[i] = operand_of(&decoder, LLVMGetParam(function, i));
        code->parameters[i].copied_size = copied_size(&decoder, function, i);
        code->parameters[i].is_nonnull = is_nonnull(function, i + 1, &code->parameters[i]);
    }
    code->block_count = decoder.cfg.nodes.count;
    code->blocks = ARENA_ARRAY(arena, CodeBlock, code->block_count);
    for (unsigned i = 0; i < code->block_count; i++)
        code->blocks[i] = decode_block(&decoder, decoder.cfg.nodes.items[i].block);
    return code;
}

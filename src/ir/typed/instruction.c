/* Instructions. */
#include "ir/typed/writer.h"

#include <inttypes.h>

static const IrTypeNote *note_of(const Writer *w, LLVMValueRef instruction) {
    static const IrTypeNote none;
    const IrTypeNote *note = map_get_pointer(&w->ir->notes, instruction);
    return note ? note : &none;
}

static const IrType *type_of(Writer *w, LLVMValueRef value) {
    return ir_recall(w->ir, value).type;
}

/* A constant has the type that the instruction was given it at. */
static IrValue operand(Writer *w, LLVMValueRef instruction, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    if (!LLVMIsConstant(value))
        return ir_recall(w->ir, value);
    const IrTypeNote *note = note_of(w, instruction);
    bool is_noted = index < note->operand_count && note->operands[index]->llvm == LLVMTypeOf(value);
    return (IrValue){value, is_noted ? note->operands[index]
                                     : ir_type_from_llvm(w->ir, LLVMTypeOf(value))};
}

static void write_operands(Writer *w, LLVMValueRef instruction) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        put(w, "%s", i ? ", " : " ");
        write_typed_value(w, operand(w, instruction, i));
    }
}

static void write_pair(Writer *w, LLVMValueRef instruction) {
    put(w, " ");
    write_typed_value(w, operand(w, instruction, 0));
    put(w, ", ");
    write_value(w, operand(w, instruction, 1));
}

static void write_label(Writer *w, const char *before, IrBlock block) {
    put(w, "%s", before);
    write_typed_value(w, (IrValue){LLVMBasicBlockAsValue(block), NULL});
}

static void write_binary(Writer *w, LLVMValueRef instruction, LLVMOpcode opcode) {
    bool may_wrap =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    bool may_round =
        opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMAShr || opcode == LLVMLShr;
    put(w, "%s%s%s%s", opcode_name(opcode), may_wrap && LLVMGetNUW(instruction) ? " nuw" : "",
        may_wrap && LLVMGetNSW(instruction) ? " nsw" : "",
        may_round && LLVMGetExact(instruction) ? " exact" : "");
    write_pair(w, instruction);
}

static void write_comparison(Writer *w, LLVMValueRef instruction) {
    static const char *const integer[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                          "ule", "sgt", "sge", "slt", "sle"};
    static const char *const real[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    if (LLVMIsAICmpInst(instruction))
        put(w, "icmp %s", integer[LLVMGetICmpPredicate(instruction) - LLVMIntEQ]);
    else
        put(w, "fcmp %s", real[LLVMGetFCmpPredicate(instruction)]);
    write_pair(w, instruction);
}

static void write_ordering(Writer *w, LLVMAtomicOrdering ordering) {
    static const char *const names[] = {
        [LLVMAtomicOrderingNotAtomic] = "",
        [LLVMAtomicOrderingUnordered] = " unordered",
        [LLVMAtomicOrderingMonotonic] = " monotonic",
        [LLVMAtomicOrderingAcquire] = " acquire",
        [LLVMAtomicOrderingRelease] = " release",
        [LLVMAtomicOrderingAcquireRelease] = " acq_rel",
        [LLVMAtomicOrderingSequentiallyConsistent] = " seq_cst",
    };
    put(w, "%s", names[ordering]);
}

static const char *volatility(LLVMValueRef access) {
    return LLVMGetVolatile(access) ? " volatile" : "";
}

static void write_alignment(Writer *w, LLVMValueRef instruction) {
    if (!note_of(w, instruction)->is_alignment_unstated)
        put(w, ", align %u", LLVMGetAlignment(instruction));
}

static void write_access(Writer *w, LLVMValueRef access) {
    bool is_load = LLVMIsALoadInst(access);
    put(w, "%s%s%s", is_load ? "load" : "store",
        LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic ? "" : " atomic",
        volatility(access));
    if (is_load) {
        put(w, " ");
        write_type(w, type_of(w, access));
        put(w, ",");
    }
    write_operands(w, access);
    write_ordering(w, LLVMGetOrdering(access));
    write_alignment(w, access);
}

static void write_atomic_update(Writer *w, LLVMValueRef update) {
    static const char *const operations[] = {"xchg", "add", "sub", "and",  "nand", "or",
                                             "xor",  "max", "min", "umax", "umin"};
    if (LLVMIsAAtomicCmpXchgInst(update)) {
        put(w, "cmpxchg%s%s", LLVMGetWeak(update) ? " weak" : "", volatility(update));
        write_operands(w, update);
        write_ordering(w, LLVMGetCmpXchgSuccessOrdering(update));
        write_ordering(w, LLVMGetCmpXchgFailureOrdering(update));
    } else if ((size_t)LLVMGetAtomicRMWBinOp(update) < COUNT(operations) &&
               type_of(w, update)->kind == IR_INTEGER) {
        put(w, "atomicrmw%s %s", volatility(update), operations[LLVMGetAtomicRMWBinOp(update)]);
        write_operands(w, update);
        write_ordering(w, LLVMGetOrdering(update));
    } else {
        cannot_express(w, "this atomic operation");
    }
}

static void write_alloca(Writer *w, LLVMValueRef slot) {
    put(w, "alloca ");
    write_type(w, type_of(w, slot)->element);
    IrValue count = operand(w, slot, 0);
    if (count.ref != ir_const_int(w->ir->i32, 1).ref) {
        put(w, ", ");
        write_typed_value(w, count);
    }
    write_alignment(w, slot);
}

static void write_arguments(Writer *w, LLVMValueRef call) {
    bool is_block_move = takes_alignment_argument(LLVMGetCalledValue(call));
    put(w, "(");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        IrValue argument = operand(w, call, i);
        text_append(w->out, separator(i));
        if (is_block_move && i == 3)
            put(w, "i32 %" PRIu64 ", ", alignment_argument(call));
        write_type(w, argument.type);
        if (!is_block_move)
            write_attributes(w, call, i + 1, argument.type);
        put(w, " ");
        write_value(w, argument);
    }
    put(w, ")");
}

static void write_call(Writer *w, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    const IrType *type = note_of(w, call)->subject;
    if (!type)
        type = ir_type_from_llvm(w->ir, LLVMGetCalledFunctionType(call));
    if (LLVMGetNumOperandBundles(call) || LLVMIsAInlineAsm(callee))
        cannot_express(w, "an operand bundle or inline assembly");
    bool is_invoke = LLVMIsAInvokeInst(call);
    static const char *const calls[] = {"call", "tail call", "musttail call", "notail call"};
    put(w, "%s", is_invoke ? "invoke" : calls[LLVMGetTailCallKind(call)]);
    write_attributes(w, call, IR_RESULT_ATTRIBUTES, type->element);
    put(w, " ");
    write_type(w, type->is_variadic ? type : type->element);
    put(w, " ");
    write_value(w, (IrValue){callee, ir_pointer_to(w->ir, type)});
    write_arguments(w, call);
    write_attribute_group(w, call);
    if (is_invoke) {
        write_label(w, "\n          to ", LLVMGetNormalDest(call));
        write_label(w, " unwind ", LLVMGetUnwindDest(call));
    }
}

static void write_phi(Writer *w, LLVMValueRef phi) {
    put(w, "phi ");
    write_type(w, type_of(w, phi));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        put(w, "%s[ ", i ? ", " : " ");
        write_value(w, (IrValue){LLVMGetIncomingValue(phi, i), type_of(w, phi)});
        put(w, ", ");
        write_value(w, (IrValue){LLVMBasicBlockAsValue(LLVMGetIncomingBlock(phi, i)), NULL});
        put(w, " ]");
    }
}

static void write_landing_pad(Writer *w, LLVMValueRef pad) {
    put(w, "landingpad ");
    write_type(w, type_of(w, pad));
    if (LLVMIsCleanup(pad))
        put(w, "\n          cleanup");
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++) {
        LLVMValueRef type_info = LLVMGetClause(pad, i);
        put(w, "\n          catch ");
        write_typed_value(w, (IrValue){type_info, type_of(w, type_info)});
    }
}

static void write_branch(Writer *w, LLVMValueRef branch) {
    put(w, "br ");
    if (LLVMIsConditional(branch)) {
        write_typed_value(w, (IrValue){LLVMGetCondition(branch), w->ir->i1});
        put(w, ", ");
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        write_label(w, separator(i), LLVMGetSuccessor(branch, i));
}

static void write_switch(Writer *w, LLVMValueRef branch) {
    IrValue value = operand(w, branch, 0);
    put(w, "switch ");
    write_typed_value(w, value);
    write_label(w, ", ", LLVMGetSuccessor(branch, 0));
    put(w, " [");
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
        put(w, "\n    ");
        write_typed_value(w, (IrValue){LLVMGetSwitchCaseValue(branch, i), value.type});
        write_label(w, ", ", LLVMGetSuccessor(branch, i));
    }
    put(w, "\n  ]");
}

static void write_indirect_branch(Writer *w, LLVMValueRef branch) {
    put(w, "indirectbr ");
    write_typed_value(w, operand(w, branch, 0));
    put(w, ", [");
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        write_label(w, separator(i), LLVMGetSuccessor(branch, i));
    put(w, "]");
}

static void write_shuffle_mask(Writer *w, LLVMValueRef shuffle) {
    unsigned count = LLVMGetNumMaskElements(shuffle);
    IrValue *lanes = ARENA_ARRAY(w->ir->arena, IrValue, count);
    for (unsigned i = 0; i < count; i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        lanes[i] = lane < 0 ? ir_const_undef(w->ir->i32) : ir_const_int(w->ir->i32, lane);
    }
    put(w, ", ");
    write_typed_value(w, ir_const_vector(w->ir, lanes, count));
}

/* The opcode, then every operand with its type, then what is particular to the instruction. */
static void write_regular(Writer *w, LLVMValueRef instruction, LLVMOpcode opcode) {
    if (!opcode_name(opcode) || (opcode == LLVMFreeze && !ir_converted_pointer(instruction))) {
        cannot_express(w, "an instruction that it did not have");
        return;
    }
    put(w, "%s", opcode_name(opcode));
    write_operands(w, instruction);
    if (LLVMIsACastInst(instruction) || opcode == LLVMFreeze) {
        put(w, " to ");
        write_type(w, type_of(w, instruction));
    } else if (opcode == LLVMExtractValue || opcode == LLVMInsertValue) {
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            put(w, ", %u", LLVMGetIndices(instruction)[i]);
    } else if (opcode == LLVMShuffleVector) {
        write_shuffle_mask(w, instruction);
    }
}

static void write_operation(Writer *w, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMAlloca: write_alloca(w, instruction); break;
    case LLVMLoad:
    case LLVMStore: write_access(w, instruction); break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: write_atomic_update(w, instruction); break;
    case LLVMCall:
    case LLVMInvoke: write_call(w, instruction); break;
    case LLVMICmp:
    case LLVMFCmp: write_comparison(w, instruction); break;
    case LLVMPHI: write_phi(w, instruction); break;
    case LLVMLandingPad: write_landing_pad(w, instruction); break;
    case LLVMBr: write_branch(w, instruction); break;
    case LLVMSwitch: write_switch(w, instruction); break;
    case LLVMIndirectBr: write_indirect_branch(w, instruction); break;
    case LLVMRet:
        put(w, "ret%s", LLVMGetNumOperands(instruction) ? "" : " void");
        write_operands(w, instruction);
        break;
    case LLVMFence:
        put(w, "fence%s",
            LLVMIsAtomicSingleThread(instruction) ? " syncscope(\"singlethread\")" : "");
        write_ordering(w, LLVMGetOrdering(instruction));
        break;
    case LLVMGetElementPtr:
        put(w, "getelementptr %s", LLVMIsInBounds(instruction) ? "inbounds " : "");
        write_type(w, operand(w, instruction, 0).type->element);
        put(w, ",");
        write_operands(w, instruction);
        break;
    default:
        if (LLVMIsABinaryOperator(instruction))
            write_binary(w, instruction, opcode);
        else
            write_regular(w, instruction, opcode);
    }
}

void write_instruction(Writer *w, LLVMValueRef instruction) {
    put(w, "  ");
    if (LLVMTypeOf(instruction) != w->ir->void_type->llvm) {
        write_value(w, (IrValue){instruction, NULL});
        put(w, " = ");
    }
    write_operation(w, instruction);
    write_attachments(w, instruction);
    put(w, "\n");
}

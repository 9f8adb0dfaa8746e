/* Instructions. */
#include "ir/writer/parts.h"

static const IrTypeNote *note_of(const Writer *w, LLVMValueRef instruction) {
    static const IrTypeNote none;
    const IrTypeNote *note = ir_find_note(w->ir, instruction);
    return note ? note : &none;
}

IrValue operand_of(Writer *w, LLVMValueRef instruction, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(instruction, index);
    if (!w->dialect->typed_pointers || !LLVMIsConstant(value))
        return (IrValue){value, type_of(w, value)};
    const IrTypeNote *note = note_of(w, instruction);
    bool is_noted = index < note->operand_count && note->operands[index]->llvm == LLVMTypeOf(value);
    return (IrValue){value, is_noted ? note->operands[index] : plain_type(w, LLVMTypeOf(value))};
}

static void write_operands(Writer *w, LLVMValueRef instruction) {
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++) {
        put(w, i ? ", " : " ");
        write_typed_value(w, operand_of(w, instruction, i));
    }
}

static void write_pair(Writer *w, LLVMValueRef instruction) {
    put(w, " ");
    write_typed_value(w, operand_of(w, instruction, 0));
    put(w, ", ");
    write_value(w, operand_of(w, instruction, 1));
}

void write_label(Writer *w, const char *before, IrBlock block) {
    put(w, before);
    put(w, "label ");
    write_value(w, (IrValue){LLVMBasicBlockAsValue(block), NULL});
}

void write_fast_math_flags(Writer *w, LLVMValueRef instruction) {
    LLVMFastMathFlags flags =
        LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
    if (flags & ~(LLVMFastMathFlags)LLVMFastMathNoSignedZeros)
        cannot_express(w, "these fast-math flags");
    put_if(w, flags, " nsz");
}

static void write_binary(Writer *w, LLVMValueRef instruction, LLVMOpcode opcode) {
    bool may_wrap =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    bool may_round =
        opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMAShr || opcode == LLVMLShr;
    put(w, opcode_name(opcode));
    write_fast_math_flags(w, instruction);
    put_if(w, may_wrap && LLVMGetNUW(instruction), " nuw");
    put_if(w, may_wrap && LLVMGetNSW(instruction), " nsw");
    put_if(w, may_round && LLVMGetExact(instruction), " exact");
    put_if(w, opcode == LLVMOr && LLVMGetIsDisjoint(instruction), " disjoint");
    write_pair(w, instruction);
}

static void write_comparison(Writer *w, LLVMValueRef instruction, LLVMOpcode opcode) {
    static const char *const integer[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                          "ule", "sgt", "sge", "slt", "sle"};
    static const char *const real[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    put(w, opcode == LLVMICmp ? "icmp" : "fcmp");
    write_fast_math_flags(w, instruction);
    put(w, " ");
    put(w, opcode == LLVMICmp ? integer[LLVMGetICmpPredicate(instruction) - LLVMIntEQ]
                              : real[LLVMGetFCmpPredicate(instruction)]);
    write_pair(w, instruction);
}

static const char *ordering_name(LLVMAtomicOrdering ordering) {
    static const char *const names[] = {
        [LLVMAtomicOrderingUnordered] = " unordered",
        [LLVMAtomicOrderingMonotonic] = " monotonic",
        [LLVMAtomicOrderingAcquire] = " acquire",
        [LLVMAtomicOrderingRelease] = " release",
        [LLVMAtomicOrderingAcquireRelease] = " acq_rel",
        [LLVMAtomicOrderingSequentiallyConsistent] = " seq_cst",
    };
    return names[ordering];
}

static void write_ordering(Writer *w, LLVMValueRef instruction, LLVMAtomicOrdering ordering) {
    put_if(w, LLVMIsAtomicSingleThread(instruction), " syncscope(\"singlethread\")");
    put(w, ordering_name(ordering));
}

static void write_alignment(Writer *w, LLVMValueRef instruction) {
    if (!note_of(w, instruction)->is_alignment_unstated)
        put_number(w, ", align ", LLVMGetAlignment(instruction));
}

static void write_access(Writer *w, LLVMValueRef access, LLVMOpcode opcode) {
    LLVMAtomicOrdering ordering = LLVMGetOrdering(access);
    put(w, opcode == LLVMLoad ? "load" : "store");
    put_if(w, ordering != LLVMAtomicOrderingNotAtomic, " atomic");
    put_if(w, LLVMGetVolatile(access), " volatile");
    if (opcode == LLVMLoad) {
        put(w, " ");
        write_type(w, type_of(w, access));
        put(w, ",");
    }
    write_operands(w, access);
    if (ordering != LLVMAtomicOrderingNotAtomic)
        write_ordering(w, access, ordering);
    write_alignment(w, access);
}

static void write_atomic_update(Writer *w, LLVMValueRef update, LLVMOpcode opcode) {
    static const char *const operations[] = {" xchg", " add",  " sub",  " and",  " nand",
                                             " or",   " xor",  " max",  " min",  " umax",
                                             " umin", " fadd", " fsub", " fmax", " fmin"};
    bool compares = opcode == LLVMAtomicCmpXchg, is_old = w->dialect->omits_atomic_alignment;
    if (!compares && ((size_t)LLVMGetAtomicRMWBinOp(update) >= COUNT(operations) ||
                      (is_old && type_of(w, update)->kind != IR_INTEGER))) {
        cannot_express(w, "this atomic operation");
        return;
    }
    put(w, !compares ? "atomicrmw" : LLVMGetWeak(update) ? "cmpxchg weak" : "cmpxchg");
    put_if(w, LLVMGetVolatile(update), " volatile");
    put(w, compares ? "" : operations[LLVMGetAtomicRMWBinOp(update)]);
    write_operands(w, update);
    write_ordering(w, update,
                   compares ? LLVMGetCmpXchgSuccessOrdering(update) : LLVMGetOrdering(update));
    put(w, compares ? ordering_name(LLVMGetCmpXchgFailureOrdering(update)) : "");
    if (!is_old)
        write_alignment(w, update);
}

static void write_alloca(Writer *w, LLVMValueRef slot) {
    put(w, "alloca ");
    write_type(w, w->dialect->typed_pointers ? type_of(w, slot)->element
                                             : plain_type(w, LLVMGetAllocatedType(slot)));
    IrValue count = operand_of(w, slot, 0);
    if (count.type != w->ir->i32 || !ir_is_const_int(count) ||
        LLVMConstIntGetZExtValue(count.ref) != 1) {
        put(w, ", ");
        write_typed_value(w, count);
    }
    write_alignment(w, slot);
}

static void write_address(Writer *w, LLVMValueRef gep) {
    put(w, "getelementptr");
    write_address_flags(w, gep);
    put(w, " ");
    write_type(w, w->dialect->typed_pointers ? operand_of(w, gep, 0).type->element
                                             : plain_type(w, LLVMGetGEPSourceElementType(gep)));
    put(w, ",");
    write_operands(w, gep);
}

static void write_phi(Writer *w, LLVMValueRef phi) {
    const IrType *type = type_of(w, phi);
    put(w, "phi");
    write_fast_math_flags(w, phi);
    put(w, " ");
    write_type(w, type);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        put(w, i ? ", [ " : " [ ");
        write_value(w, (IrValue){LLVMGetIncomingValue(phi, i), type});
        put(w, ", ");
        write_value(w, (IrValue){LLVMBasicBlockAsValue(LLVMGetIncomingBlock(phi, i)), NULL});
        put(w, " ]");
    }
}

static void write_landing_pad(Writer *w, LLVMValueRef pad) {
    put(w, "landingpad ");
    write_type(w, type_of(w, pad));
    put_if(w, LLVMIsCleanup(pad), "\n          cleanup");
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++) {
        LLVMValueRef clause = LLVMGetClause(pad, i);
        const IrType *type = type_of(w, clause);
        put(w, type->kind == IR_ARRAY ? "\n          filter " : "\n          catch ");
        write_typed_value(w, (IrValue){clause, type});
    }
}

/* The last operand is the pad or the catchswitch that it is within. */
static void write_funclet_pad(Writer *w, LLVMValueRef pad, LLVMOpcode opcode) {
    unsigned last = (unsigned)LLVMGetNumOperands(pad) - 1;
    put(w, opcode == LLVMCatchPad ? "catchpad within " : "cleanuppad within ");
    write_value(w, operand_of(w, pad, last));
    put(w, " [");
    for (unsigned i = 0; i < last; i++) {
        put_separator(w, i);
        write_typed_value(w, operand_of(w, pad, i));
    }
    put(w, "]");
}

static void write_funclet_exit(Writer *w, LLVMValueRef exit, LLVMOpcode opcode) {
    put(w, opcode == LLVMCatchSwitch ? "catchswitch within "
           : opcode == LLVMCatchRet  ? "catchret from "
                                     : "cleanupret from ");
    write_value(w, operand_of(w, exit, 0));
    if (opcode == LLVMCatchRet) {
        write_label(w, " to ", LLVMGetSuccessor(exit, 0));
        return;
    }
    IrBlock unwind = LLVMGetUnwindDest(exit);
    if (opcode == LLVMCatchSwitch) {
        for (unsigned i = 0; i < LLVMGetNumHandlers(exit); i++)
            write_label(w, i ? ", " : " [", LLVMGetSuccessor(exit, i + (unwind != NULL)));
        put(w, "]");
    }
    if (unwind)
        write_label(w, " unwind ", unwind);
    else
        put(w, " unwind to caller");
}

static void write_successors(Writer *w, LLVMValueRef branch) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        write_label(w, i ? ", " : "", LLVMGetSuccessor(branch, i));
}

static void write_branch(Writer *w, LLVMValueRef branch) {
    put(w, "br ");
    if (LLVMIsConditional(branch)) {
        write_typed_value(w, (IrValue){LLVMGetCondition(branch), w->ir->i1});
        put(w, ", ");
    }
    write_successors(w, branch);
}

static void write_switch(Writer *w, LLVMValueRef branch) {
    IrValue value = operand_of(w, branch, 0);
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
    write_typed_value(w, operand_of(w, branch, 0));
    put(w, ", [");
    write_successors(w, branch);
    put(w, "]");
}

/* A mask is never written as a splat. */
static void write_shuffle_mask(Writer *w, LLVMValueRef shuffle) {
    unsigned count = LLVMGetNumMaskElements(shuffle);
    IrValue *lanes = ARENA_ARRAY(w->arena, IrValue, count);
    for (unsigned i = 0; i < count; i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        lanes[i] = lane < 0 ? ir_const_poison(w->ir->i32) : ir_const_int(w->ir->i32, lane);
    }
    IrValue mask = ir_const_vector(w->ir, lanes, count);
    put(w, ", ");
    if (ir_is_null(mask) || LLVMIsPoison(mask.ref)) {
        write_typed_value(w, mask);
        return;
    }
    write_type(w, mask.type);
    for (unsigned i = 0; i < count; i++) {
        put(w, i ? ", " : " <");
        write_typed_value(w, lanes[i]);
    }
    put(w, ">");
}

/* The opcode, then every operand with its type, then what is particular to the instruction. */
static void write_regular(Writer *w, LLVMValueRef instruction, LLVMOpcode opcode) {
    bool is_typed = w->dialect->typed_pointers;
    bool is_conversion = is_typed && ir_converted_pointer(instruction);
    if (!opcode_name(opcode) ||
        (is_typed && !is_conversion && (opcode == LLVMFreeze || opcode == LLVMFNeg))) {
        cannot_express(w, "an instruction that it did not have");
        return;
    }
    put(w, is_conversion ? "bitcast" : opcode_name(opcode));
    write_fast_math_flags(w, instruction);
    put_if(w, (opcode == LLVMZExt || opcode == LLVMUIToFP) && LLVMGetNNeg(instruction), " nneg");
    write_operands(w, instruction);
    if (is_conversion || opcode == LLVMVAArg || LLVMIsACastInst(instruction)) {
        put(w, opcode == LLVMVAArg ? ", " : " to ");
        write_type(w, type_of(w, instruction));
    } else if (opcode == LLVMExtractValue || opcode == LLVMInsertValue) {
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            put_number(w, ", ", LLVMGetIndices(instruction)[i]);
    } else if (opcode == LLVMShuffleVector) {
        write_shuffle_mask(w, instruction);
    }
}

static void write_operation(Writer *w, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMAlloca: write_alloca(w, instruction); break;
    case LLVMLoad:
    case LLVMStore: write_access(w, instruction, opcode); break;
    case LLVMGetElementPtr: write_address(w, instruction); break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: write_atomic_update(w, instruction, opcode); break;
    case LLVMCall:
    case LLVMInvoke: write_call(w, instruction); break;
    case LLVMICmp:
    case LLVMFCmp: write_comparison(w, instruction, opcode); break;
    case LLVMPHI: write_phi(w, instruction); break;
    case LLVMLandingPad: write_landing_pad(w, instruction); break;
    case LLVMCatchPad:
    case LLVMCleanupPad: write_funclet_pad(w, instruction, opcode); break;
    case LLVMCatchSwitch:
    case LLVMCatchRet:
    case LLVMCleanupRet: write_funclet_exit(w, instruction, opcode); break;
    case LLVMBr: write_branch(w, instruction); break;
    case LLVMSwitch: write_switch(w, instruction); break;
    case LLVMIndirectBr: write_indirect_branch(w, instruction); break;
    case LLVMRet:
        put(w, LLVMGetNumOperands(instruction) ? "ret" : "ret void");
        write_operands(w, instruction);
        break;
    case LLVMFence:
        put(w, "fence");
        write_ordering(w, instruction, LLVMGetOrdering(instruction));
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

/* Terminators, arithmetic, conversions and calls. */
#include "ir/builder.h"

#include <string.h>

static void add_fast_math_flags(const IrBuilder *b, LLVMValueRef value) {
    if (b->ignores_signed_zeros && LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, LLVMFastMathNoSignedZeros);
}

IrValue ir_adopt(IrBuilder *b, LLVMValueRef instruction, const IrType *type,
                 const IrValue *operands, size_t count) {
    IrValue value = {instruction, type};
    add_fast_math_flags(b, instruction);
    if (b->ir->typed_pointers && LLVMIsAInstruction(instruction))
        ir_note(b->ir, value, NULL, operands, count);
    return value;
}

IrValue ir_recall(Ir *ir, LLVMValueRef value) {
    if (ir->typed_pointers && LLVMIsAArgument(value)) {
        LLVMValueRef function = LLVMGetParamParent(value);
        unsigned index = 0;
        while (LLVMGetParam(function, index) != value)
            index++;
        return (IrValue){value, ir_symbol_contents(ir, function)->members[index]};
    }
    const IrTypeNote *note = ir_find_note(ir, value);
    return (IrValue){value, note ? note->type : ir_type_from_llvm(ir, LLVMTypeOf(value))};
}

LLVMValueRef ir_br(IrBuilder *b, IrBlock target) {
    return ir_adopt(b, LLVMBuildBr(b->llvm, target), b->ir->void_type, NULL, 0).ref;
}

LLVMValueRef ir_cond_br(IrBuilder *b, IrValue condition, IrBlock yes, IrBlock no) {
    LLVMValueRef branch = LLVMBuildCondBr(b->llvm, condition.ref, yes, no);
    return ir_adopt(b, branch, b->ir->void_type, NULL, 0).ref;
}

void ir_cond_br_rarely(IrBuilder *b, IrValue condition, IrBlock yes, IrBlock no) {
    static const uint32_t weights[] = {1, (1 << 20) - 1};
    ir_set_branch_weights(b->ir, ir_cond_br(b, condition, yes, no), weights, COUNT(weights));
}

LLVMValueRef ir_switch(IrBuilder *b, IrValue value, IrBlock otherwise) {
    LLVMValueRef branch = LLVMBuildSwitch(b->llvm, value.ref, otherwise, 4);
    return ir_adopt(b, branch, b->ir->void_type, NULL, 0).ref;
}

LLVMValueRef ir_ret(IrBuilder *b, IrValue value) {
    if (!value.ref)
        return ir_adopt(b, LLVMBuildRetVoid(b->llvm), b->ir->void_type, NULL, 0).ref;
    value = ir_bitcast(b, value, b->function.type->element, "");
    return ir_adopt(b, LLVMBuildRet(b->llvm, value.ref), b->ir->void_type, &value, 1).ref;
}

LLVMValueRef ir_unreachable(IrBuilder *b) {
    return ir_adopt(b, LLVMBuildUnreachable(b->llvm), b->ir->void_type, NULL, 0).ref;
}

IrValue ir_binary(IrBuilder *b, LLVMOpcode opcode, IrArithmeticFlags flags, IrValue left,
                  IrValue right, const char *name) {
    LLVMValueRef result = LLVMBuildBinOp(b->llvm, opcode, left.ref, right.ref, name);
    if (LLVMIsAInstruction(result)) {
        if (flags & IR_NSW)
            LLVMSetNSW(result, true);
        if (flags & IR_NUW)
            LLVMSetNUW(result, true);
        if (flags & IR_EXACT)
            LLVMSetExact(result, true);
    }
    return ir_adopt(b, ir_fold(b, result), left.type, IR_VALUES(left, right));
}

IrValue ir_fneg(IrBuilder *b, IrValue value, const char *name) {
    return ir_adopt(b, LLVMBuildFNeg(b->llvm, value.ref, name), value.type, &value, 1);
}

static const IrType *comparison_type(Ir *ir, const IrType *operand) {
    return operand->kind == IR_VECTOR ? ir_vector(ir, ir->i1, operand->count) : ir->i1;
}

IrValue ir_icmp(IrBuilder *b, LLVMIntPredicate test, IrValue left, IrValue right,
                const char *name) {
    right = ir_bitcast(b, right, left.type, "");
    return ir_adopt(b, ir_fold(b, LLVMBuildICmp(b->llvm, test, left.ref, right.ref, name)),
                    comparison_type(b->ir, left.type), IR_VALUES(left, right));
}

IrValue ir_fcmp(IrBuilder *b, LLVMRealPredicate test, IrValue left, IrValue right,
                const char *name) {
    return ir_adopt(b, LLVMBuildFCmp(b->llvm, test, left.ref, right.ref, name),
                    comparison_type(b->ir, left.type), IR_VALUES(left, right));
}

IrValue ir_test_null(IrBuilder *b, IrValue value, const char *name) {
    return ir_icmp(b, LLVMIntEQ, value, ir_const_null(value.type), name);
}

IrValue ir_test_not_null(IrBuilder *b, IrValue value, const char *name) {
    return ir_icmp(b, LLVMIntNE, value, ir_const_null(value.type), name);
}

IrValue ir_select(IrBuilder *b, IrValue condition, IrValue yes, IrValue no, const char *name) {
    no = ir_bitcast(b, no, yes.type, "");
    return ir_adopt(b, LLVMBuildSelect(b->llvm, condition.ref, yes.ref, no.ref, name), yes.type,
                    IR_VALUES(condition, yes, no));
}

IrValue ir_phi(IrBuilder *b, const IrType *type, const char *name) {
    return ir_adopt(b, LLVMBuildPhi(b->llvm, type->llvm, name), type, NULL, 0);
}

void ir_add_incoming(IrValue phi, IrValue value, IrBlock from) {
    LLVMAddIncoming(phi.ref, &value.ref, &from, 1);
}

IrValue ir_cast(IrBuilder *b, LLVMOpcode opcode, IrValue value, const IrType *to,
                const char *name) {
    if (value.type == to)
        return value;
    return ir_adopt(b, ir_fold(b, LLVMBuildCast(b->llvm, opcode, value.ref, to->llvm, name)), to,
                    &value, 1);
}

IrValue ir_bitcast(IrBuilder *b, IrValue value, const IrType *to, const char *name) {
    if (value.type == to)
        return value;
    if (value.type->llvm != to->llvm)
        return ir_cast(b, LLVMBitCast, value, to, name);
    if (LLVMIsConstant(value.ref))
        return ir_const_cast(value, to);
    return ir_adopt(b, LLVMBuildFreeze(b->llvm, value.ref, name), to, &value, 1);
}

static uint64_t element_bits(const IrType *type) {
    return type->kind == IR_VECTOR ? type->element->count : type->count;
}

IrValue ir_int_cast(IrBuilder *b, IrValue value, const IrType *to, bool is_signed,
                    const char *name) {
    LLVMOpcode widen = is_signed ? LLVMSExt : LLVMZExt;
    return ir_cast(b, element_bits(to) < element_bits(value.type) ? LLVMTrunc : widen, value, to,
                   name);
}

LLVMValueRef ir_converted_pointer(LLVMValueRef value) {
    bool converts =
        LLVMIsAFreezeInst(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    return converts ? LLVMGetOperand(value, 0) : NULL;
}

LLVMValueRef ir_strip_conversions(LLVMValueRef value) {
    while (ir_converted_pointer(value))
        value = ir_converted_pointer(value);
    return value;
}

IrValue ir_extract_value(IrBuilder *b, IrValue aggregate, unsigned index, const char *name) {
    return ir_adopt(b, LLVMBuildExtractValue(b->llvm, aggregate.ref, index, name),
                    ir_member_type(aggregate.type, index), &aggregate, 1);
}

IrValue ir_insert_value(IrBuilder *b, IrValue aggregate, IrValue member, unsigned index,
                        const char *name) {
    member = ir_bitcast(b, member, ir_member_type(aggregate.type, index), "");
    return ir_adopt(b, LLVMBuildInsertValue(b->llvm, aggregate.ref, member.ref, index, name),
                    aggregate.type, IR_VALUES(aggregate, member));
}

IrValue ir_extract_element(IrBuilder *b, IrValue vector, IrValue index, const char *name) {
    return ir_adopt(b, LLVMBuildExtractElement(b->llvm, vector.ref, index.ref, name),
                    vector.type->element, IR_VALUES(vector, index));
}

IrValue ir_insert_element(IrBuilder *b, IrValue vector, IrValue element, IrValue index,
                          const char *name) {
    return ir_adopt(b, LLVMBuildInsertElement(b->llvm, vector.ref, element.ref, index.ref, name),
                    vector.type, IR_VALUES(vector, element, index));
}

IrValue ir_shuffle(IrBuilder *b, IrValue first, IrValue second, IrValue mask, const char *name) {
    return ir_adopt(b, LLVMBuildShuffleVector(b->llvm, first.ref, second.ref, mask.ref, name),
                    ir_vector(b->ir, first.type->element, mask.type->count),
                    IR_VALUES(first, second));
}

IrValue ir_call(IrBuilder *b, IrCallee callee, const IrValue *arguments, size_t count,
                const char *name) {
    return ir_call_at(b, (IrCallSite){0}, callee, arguments, count, name);
}

IrValue ir_call_at(IrBuilder *b, IrCallSite site, IrCallee callee, const IrValue *arguments,
                   size_t count, const char *name) {
    const IrType *type = callee.type;
    IrValue *converted = ARENA_ARRAY(b->ir->arena, IrValue, count);
    LLVMValueRef *refs = ARENA_ARRAY(b->ir->arena, LLVMValueRef, count);
    LLVMValueRef target = ir_bitcast(b, callee.pointer, ir_pointer_to(b->ir, type), "").ref;
    for (size_t i = 0; i < count; i++) {
        converted[i] =
            i < type->count ? ir_bitcast(b, arguments[i], type->members[i], "") : arguments[i];
        refs[i] = converted[i].ref;
    }

    LLVMOperandBundleRef bundles[2];
    unsigned bundle_count = 0;
    if (site.funclet)
        bundles[bundle_count++] =
            LLVMCreateOperandBundle("funclet", strlen("funclet"), &site.funclet, 1);
    if (site.bundle)
        bundles[bundle_count++] = site.bundle;
    if (type->element->kind == IR_VOID)
        name = "";
    IrValue call = {
        site.unwind ? LLVMBuildInvokeWithOperandBundles(b->llvm, type->llvm, target, refs,
                                                        (unsigned)count, site.normal, site.unwind,
                                                        bundles, bundle_count, name)
                    : LLVMBuildCallWithOperandBundles(b->llvm, type->llvm, target, refs,
                                                      (unsigned)count, bundles, bundle_count, name),
        type->element};
    if (site.funclet)
        LLVMDisposeOperandBundle(bundles[0]);
    if (!site.unwind)
        add_fast_math_flags(b, call.ref);
    ir_note(b->ir, call, type, converted, count);
    return call;
}

void ir_assume_aligned(IrBuilder *b, const IrValue *operands, size_t count) {
    LLVMValueRef *refs = ir_value_refs(b->ir, operands, count);
    IrCallSite site = {
        .bundle = LLVMCreateOperandBundle("align", strlen("align"), refs, (unsigned)count)};
    ir_call_at(b, site, ir_intrinsic(b->ir, "llvm.assume", NULL, 0),
               IR_VALUES(ir_const_int(b->ir->i1, 1)), "");
    LLVMDisposeOperandBundle(site.bundle);
}

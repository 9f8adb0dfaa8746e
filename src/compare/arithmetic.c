#include "compare/arithmetic.h"

#include "compare/relevance.h"
#include "ir/operation.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static const char *const opcode_names[] = {
    [LLVMAdd] = "add",
    [LLVMSub] = "sub",
    [LLVMMul] = "mul",
    [LLVMUDiv] = "udiv",
    [LLVMSDiv] = "sdiv",
    [LLVMURem] = "urem",
    [LLVMSRem] = "srem",
    [LLVMShl] = "shl",
    [LLVMLShr] = "lshr",
    [LLVMAShr] = "ashr",
    [LLVMAnd] = "and",
    [LLVMOr] = "or",
    [LLVMXor] = "xor",
    [LLVMFNeg] = "fneg",
    [LLVMFAdd] = "fadd",
    [LLVMFSub] = "fsub",
    [LLVMFMul] = "fmul",
    [LLVMFDiv] = "fdiv",
    [LLVMFRem] = "fmod",
    [LLVMTrunc] = "trunc",
    [LLVMZExt] = "zext",
    [LLVMSExt] = "sext",
    [LLVMFPToUI] = "fptoui",
    [LLVMFPToSI] = "fptosi",
    [LLVMUIToFP] = "uitofp",
    [LLVMSIToFP] = "sitofp",
    [LLVMFPTrunc] = "fptrunc",
    [LLVMFPExt] = "fpext",
    [LLVMPtrToInt] = "ptrtoint",
    [LLVMBitCast] = "bitcast",
    [LLVMSelect] = "select",
    [LLVMExtractElement] = "element",
    [LLVMInsertElement] = "withelement",
    [LLVMShuffleVector] = "shuffle",
    [LLVMExtractValue] = "field",
    [LLVMInsertValue] = "withfield",
};

/* In the order of LLVMIntPredicate and LLVMRealPredicate. */
static const char *const integer_tests[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                            "ule", "sgt", "sge", "slt", "sle"};
static const char *const real_tests[] = {"false", "oeq",  "ogt", "oge", "olt",  "ole",
                                         "one",   "ord",  "uno", "ueq", "fugt", "fuge",
                                         "fult",  "fule", "une", "true"};

const char *arithmetic_type_name(Arena *arena, LLVMValueRef instruction, LLVMTypeRef type) {
    if (ir_type_width(type))
        return arena_printf(arena, "i%u", ir_type_width(type));
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || !LLVMTypeIsSized(type))
        return "unsized";
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(instruction)), type);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return arena_printf(arena, "%ux%s", LLVMGetVectorSize(type),
                            arithmetic_type_name(arena, instruction, LLVMGetElementType(type)));
    return arena_printf(arena, "%s%" PRIu64, ir_type_is_pointer(type) ? "p" : "f", bits);
}

/* An intrinsic's name ends in its types, each of which holds a digit. */
static const char *callee_name(Arena *arena, const char *callee) {
    if (!string_starts_with(callee, "llvm."))
        return mathematical_name(callee);
    const char *name = callee + strlen("llvm."), *end = name + strcspn(name, ".");
    while (*end && strcspn(end + 1, ".0123456789") == strcspn(end + 1, "."))
        end += 1 + strcspn(end + 1, ".");
    if (string_starts_with(name, "minnum.") || string_starts_with(name, "maxnum."))
        return arena_printf(arena, "f%.3s", name);
    return arena_strndup(arena, name, (size_t)(end - name));
}

const char *arithmetic_name(Arena *arena, LLVMValueRef value) {
    LLVMOpcode opcode = value_opcode(value);
    if (LLVMIsAICmpInst(value))
        return integer_tests[LLVMGetICmpPredicate(value) - LLVMIntEQ];
    if (LLVMIsAFCmpInst(value))
        return real_tests[LLVMGetFCmpPredicate(value)];
    if (LLVMIsACallInst(value) || LLVMIsAInvokeInst(value))
        return callee_name(arena, operation_of(value).callee);
    if (opcode == LLVMOr && LLVMIsAInstruction(value) && LLVMGetIsDisjoint(value))
        opcode = LLVMAdd;
    Text name = text_new(arena);
    if (opcode < COUNT(opcode_names) && opcode_names[opcode])
        text_append(&name, opcode_names[opcode]);
    else if (opcode)
        text_printf(&name, "opcode%u", (unsigned)opcode);
    if (LLVMIsACastInst(value))
        text_printf(&name, ".%s", arithmetic_type_name(arena, value, LLVMTypeOf(value)));
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(value) && i < LLVMGetNumMaskElements(value); i++)
        text_printf(&name, ".%d", LLVMGetMaskValue(value, i));
    bool has_indices = LLVMIsAExtractValueInst(value) || LLVMIsAInsertValueInst(value);
    for (unsigned i = 0; has_indices && i < LLVMGetNumIndices(value); i++)
        text_printf(&name, ".%u", LLVMGetIndices(value)[i]);
    return name.data;
}

bool arithmetic_is_idle(LLVMValueRef instruction) {
    if (LLVMIsAIntrinsicInst(instruction))
        return string_starts_with(value_name(LLVMGetCalledValue(instruction)), "llvm.expect.");
    return LLVMIsAZExtInst(instruction) &&
           ir_type_is_truth(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
}

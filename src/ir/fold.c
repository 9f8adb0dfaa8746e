/* From release 23 clang's builder folds constants with the data layout: an address becomes a global
 * and a number of bytes, and addresses within one global can be compared and subtracted. LLVM-C's
 * builder folds without it. But instcombine begins by folding in that very way, so it is run on a
 * function that only returns the value. */
#include "ir/builder.h"
#include "options/edition.h"

#include <llvm-c/Transforms/PassBuilder.h>

static bool has_constant_operands(LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsConstant(LLVMGetOperand(instruction, (unsigned)i)))
            return false;
    return true;
}

/* NULL if it is no constant. */
static LLVMValueRef fold_in_function(Ir *ir, LLVMValueRef value) {
    LLVMValueRef function =
        LLVMAddFunction(ir->module, "", LLVMFunctionType(LLVMTypeOf(value), NULL, 0, false));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    IrBlock body = LLVMAppendBasicBlockInContext(ir->context, function, "");
    LLVMPositionBuilderAtEnd(builder, body);
    if (LLVMIsAInstruction(value)) {
        value = LLVMInstructionClone(value);
        LLVMInsertIntoBuilder(builder, value);
    }
    LLVMBuildRet(builder, value);
    LLVMDisposeBuilder(builder);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMRunPassesOnFunction(function, "instcombine<no-verify-fixpoint>", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMValueRef result = LLVMIsAConstant(LLVMGetOperand(LLVMGetBasicBlockTerminator(body), 0));
    LLVMDeleteFunction(function);
    return result;
}

static LLVMValueRef converted_by(LLVMValueRef value, LLVMOpcode opcode) {
    return value && LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == opcode
               ? LLVMGetOperand(value, 0)
               : NULL;
}

/* Without the data layout, a pointer is taken to have 64 bits. */
static LLVMValueRef without_round_trip(const Ir *ir, LLVMValueRef made) {
    LLVMValueRef number = converted_by(converted_by(made, LLVMPtrToInt), LLVMIntToPtr);
    if (number && LLVMTypeOf(number) == LLVMTypeOf(made))
        return number;
    LLVMValueRef bits = converted_by(made, LLVMIntToPtr),
                 pointer = converted_by(bits, LLVMPtrToInt);
    return pointer && LLVMTypeOf(bits) == ir->i64->llvm ? pointer : made;
}

LLVMValueRef ir_fold(IrBuilder *b, LLVMValueRef made) {
    if (b->ir->edition->folds_round_trips)
        return without_round_trip(b->ir, made);
    if (!b->ir->edition->folds_with_data_layout)
        return made;
    if (LLVMIsAConstantExpr(made))
        return fold_in_function(b->ir, made);
    LLVMValueRef folded = LLVMIsAInstruction(made) && has_constant_operands(made)
                              ? fold_in_function(b->ir, made)
                              : NULL;
    if (!folded)
        return made;
    LLVMInstructionEraseFromParent(made);
    return folded;
}

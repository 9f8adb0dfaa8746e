/* A call's operand bundles are fixed when it is made, so adding one means making it again. */
#include "ir/builder.h"

#include <string.h>

static void copy_attributes(Arena *arena, LLVMValueRef to, LLVMValueRef from,
                            LLVMAttributeIndex index) {
    unsigned count = LLVMGetCallSiteAttributeCount(from, index);
    if (!count)
        return;
    LLVMAttributeRef *attributes = ARENA_ARRAY(arena, LLVMAttributeRef, count);
    LLVMGetCallSiteAttributes(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCallSiteAttribute(to, index, attributes[i]);
}

static void copy_decorations(Ir *ir, LLVMValueRef to, LLVMValueRef from) {
    copy_attributes(ir->arena, to, from, IR_FUNCTION_ATTRIBUTES);
    for (unsigned index = 0; index <= LLVMGetNumArgOperands(from); index++)
        copy_attributes(ir->arena, to, from, index);
    LLVMSetInstructionCallConv(to, LLVMGetInstructionCallConv(from));
    if (LLVMIsACallInst(from))
        LLVMSetTailCallKind(to, LLVMGetTailCallKind(from));

    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(
            to, LLVMValueMetadataEntriesGetKind(entries, i),
            LLVMMetadataAsValue(ir->context, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    LLVMDisposeValueMetadataEntries(entries);
}

LLVMValueRef ir_add_bundle(IrBuilder *b, LLVMValueRef call, const char *tag, LLVMValueRef operand) {
    Arena *arena = b->ir->arena;
    unsigned count = LLVMGetNumArgOperands(call), bundle_count = LLVMGetNumOperandBundles(call);
    LLVMValueRef *arguments = ARENA_ARRAY(arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMOperandBundleRef *bundles = ARENA_ARRAY(arena, LLVMOperandBundleRef, bundle_count + 1);
    for (unsigned i = 0; i < bundle_count; i++)
        bundles[i] = LLVMGetOperandBundleAtIndex(call, i);
    bundles[bundle_count++] = LLVMCreateOperandBundle(tag, strlen(tag), &operand, 1);

    IrPosition position = ir_position(b);
    ir_position_before(b, call);
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef callee = LLVMGetCalledValue(call);
    LLVMValueRef remade =
        LLVMIsAInvokeInst(call)
            ? LLVMBuildInvokeWithOperandBundles(b->llvm, type, callee, arguments, count,
                                                LLVMGetNormalDest(call), LLVMGetUnwindDest(call),
                                                bundles, bundle_count, value_name(call))
            : LLVMBuildCallWithOperandBundles(b->llvm, type, callee, arguments, count, bundles,
                                              bundle_count, value_name(call));
    ir_restore_position(b, position);
    for (unsigned i = 0; i < bundle_count; i++)
        LLVMDisposeOperandBundle(bundles[i]);

    copy_decorations(b->ir, remade, call);
    LLVMReplaceAllUsesWith(call, remade);
    LLVMInstructionEraseFromParent(call);
    return remade;
}

#include "ir/instruction.h"

#include "support/text.h"

#include <string.h>

const char *value_name(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMOpcode value_opcode(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool ir_type_is_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

unsigned ir_type_width(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

bool ir_type_is_truth(LLVMTypeRef type) {
    return ir_type_width(type) == 1;
}

bool ir_type_holds_pointers(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind: return ir_type_holds_pointers(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (ir_type_holds_pointers(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default: return ir_type_is_pointer(type);
    }
}

bool ir_type_is_aggregate(LLVMTargetDataRef layout, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 8 * LLVMPointerSize(layout));
}

int64_t ir_store_size(LLVMTargetDataRef layout, LLVMTypeRef type) {
    return LLVMTypeIsSized(type) && LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind
               ? (int64_t)LLVMStoreSizeOfType(layout, type)
               : 0;
}

static bool has_zero_indices(LLVMValueRef gep) {
    for (int i = 1; i < LLVMGetNumOperands(gep); i++)
        if (!LLVMIsNull(LLVMGetOperand(gep, i)))
            return false;
    return true;
}

LLVMValueRef strip_pointer_casts(LLVMValueRef value) {
    enum { MAX_DEPTH = 64 }; /* unreachable code may define a value by itself */
    for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
        LLVMOpcode opcode = value_opcode(value);
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
            break;
        if (LLVMIsAGlobalAlias(value))
            value = LLVMAliasGetAliasee(value);
        else if (opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast ||
                 (opcode == LLVMGetElementPtr && has_zero_indices(value)))
            value = LLVMGetOperand(value, 0);
        else
            break;
    }
    return value;
}

LLVMAttributeRef find_attribute(LLVMValueRef function_or_call, unsigned index, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMValueRef function = function_or_call;
    if (!LLVMIsAFunction(function)) {
        LLVMAttributeRef found = LLVMGetCallSiteEnumAttribute(function_or_call, index, kind);
        function = strip_pointer_casts(LLVMGetCalledValue(function_or_call));
        if (found || !LLVMIsAFunction(function))
            return found;
    }
    return LLVMGetEnumAttributeAtIndex(function, index, kind);
}

void call_add_attribute(LLVMValueRef call, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(call)), kind, 0));
}

bool has_metadata(LLVMValueRef instruction, const char *kind) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMHasMetadata(instruction) &&
           LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, strlen(kind)));
}

unsigned first_declared_argument(LLVMValueRef function_or_call) {
    return find_attribute(function_or_call, 1, "sret") != NULL;
}

bool symbol_is_local(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef module_of(LLVMValueRef function_or_instruction) {
    return LLVMGetGlobalParent(LLVMIsAFunction(function_or_instruction)
                                   ? function_or_instruction
                                   : function_of(function_or_instruction));
}

LLVMValueRef block_first_effect(LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

LLVMValueRef called_function(LLVMValueRef call) {
    return LLVMIsAFunction(strip_pointer_casts(LLVMGetCalledValue(call)));
}

bool ir_is_call(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

LLVMValueRef ir_phi_input(Arena *arena, Map *known, LLVMValueRef phi, LLVMBasicBlockRef from) {
    const void *wanted[] = {phi, from};
    if (!map_get_bytes(known, wanted, sizeof wanted))
        for (unsigned i = LLVMCountIncoming(phi); i--;) {
            const void *key[] = {phi, LLVMGetIncomingBlock(phi, i)};
            map_put_bytes(arena, known, key, sizeof key, LLVMGetIncomingValue(phi, i));
        }
    return map_get_bytes(known, wanted, sizeof wanted);
}

static LLVMValueRef first_from(LLVMBasicBlockRef block) {
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef first_instruction(LLVMValueRef function) {
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

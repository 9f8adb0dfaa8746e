/* On x86, "min-legal-vector-width" keeps the back end from splitting the vectors that a function
 * passes or is passed. */
#include "lower/symbol/table.h"

static uint64_t widen(Ir *ir, uint64_t width, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: {
        uint64_t bits = LLVMSizeOfTypeInBits(ir->layout, type);
        return bits > width ? bits : width;
    }
    case LLVMArrayTypeKind: return widen(ir, width, LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            width = widen(ir, width, LLVMStructGetTypeAtIndex(type, i));
        return width;
    default: return width;
    }
}

static uint64_t widen_by_call(Ir *ir, uint64_t width, LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        width = widen(ir, width, LLVMTypeOf(LLVMGetOperand(call, i)));
    return widen(ir, width, LLVMTypeOf(call));
}

static uint64_t widest_vector(Ir *ir, LLVMValueRef function) {
    uint64_t width = widen(ir, 0, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        width = widen(ir, width, LLVMTypeOf(LLVMGetParam(function, i)));
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            if ((LLVMIsACallInst(at) && !LLVMIsAIntrinsicInst(at)) || LLVMIsAInvokeInst(at))
                width = widen_by_call(ir, width, at);
    return width;
}

void symbol_state_vector_widths(ModuleLowering *ml) {
    const IrValueVec *definitions = &symbols_of(ml)->x86_definitions;
    for (size_t i = 0; i < definitions->count; i++) {
        LLVMValueRef function = definitions->items[i].ref;
        if (LLVMIsDeclaration(function))
            continue;
        unsigned width = (unsigned)widest_vector(ml->ir, function);
        ir_add_string_attribute(ml->ir, function, "min-legal-vector-width",
                                arena_printf(ml->arena, "%u", width));
    }
}

/* Calls and invokes. */
#include "ir/writer/parts.h"

void write_convention(Writer *w, unsigned convention) {
    static const char *const names[] = {
        [LLVMCCallConv] = "",
        [LLVMPreserveMostCallConv] = " preserve_mostcc",
        [LLVMPreserveAllCallConv] = " preserve_allcc",
        [LLVMSwiftCallConv] = " swiftcc",
        [LLVMCXXFASTTLSCallConv] = " cxx_fast_tlscc",
        [LLVMX86StdcallCallConv] = " x86_stdcallcc",
        [LLVMARMAPCSCallConv] = " arm_apcscc",
        [LLVMARMAAPCSCallConv] = " arm_aapcscc",
        [LLVMARMAAPCSVFPCallConv] = " arm_aapcs_vfpcc",
    };
    if (convention < COUNT(names) && names[convention])
        put(w, names[convention]);
    else
        cannot_express(w, "this calling convention");
}

static void write_arguments(Writer *w, LLVMValueRef call, ArgumentChange change) {
    put(w, "(");
    for (unsigned i = 0, count = LLVMGetNumArgOperands(call); i < count; i++) {
        IrValue argument = operand_of(w, call, i);
        put_separator(w, i);
        write_before_argument(w, change, call, i);
        write_type(w, argument.type);
        if (change != ADDS_ALIGNMENT)
            write_attributes(w, call, i + 1, argument.type);
        put(w, " ");
        write_value(w, argument);
    }
    put(w, ")");
}

static void write_bundles(Writer *w, LLVMValueRef call) {
    unsigned count = LLVMGetNumOperandBundles(call);
    for (unsigned i = 0; i < count; i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        size_t length = 0;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        put(w, i ? ", " : " [ ");
        write_escaped(w, tag, length);
        put(w, "(");
        for (unsigned j = 0; j < LLVMGetNumOperandBundleArgs(bundle); j++) {
            LLVMValueRef argument = LLVMGetOperandBundleArgAtIndex(bundle, j);
            put_separator(w, j);
            write_typed_value(w, (IrValue){argument, type_of(w, argument)});
        }
        put(w, ")");
        LLVMDisposeOperandBundle(bundle);
    }
    put_if(w, count, " ]");
}

void write_call(Writer *w, LLVMValueRef call) {
    static const char *const calls[] = {"call", "tail call", "musttail call", "notail call"};
    LLVMValueRef callee = LLVMGetCalledValue(call);
    const IrTypeNote *note = ir_find_note(w->ir, call);
    const IrType *type =
        note && note->subject ? note->subject : plain_type(w, LLVMGetCalledFunctionType(call));
    if (w->dialect->typed_pointers && (LLVMGetNumOperandBundles(call) || LLVMIsAInlineAsm(callee)))
        cannot_express(w, "an operand bundle or inline assembly");
    bool is_invoke = LLVMIsAInvokeInst(call);
    put(w, is_invoke ? "invoke" : calls[LLVMGetTailCallKind(call)]);
    write_fast_math_flags(w, call);
    write_convention(w, LLVMGetInstructionCallConv(call));
    write_attributes(w, call, IR_RESULT_ATTRIBUTES, type->element);
    put(w, " ");
    write_type(w, type->is_variadic ? type : type->element);
    put(w, " ");
    write_value(w, (IrValue){callee, ir_pointer_to(w->ir, type)});
    write_arguments(w, call, argument_change(w, callee));
    write_attribute_group(w, call);
    write_bundles(w, call);
    if (is_invoke) {
        write_label(w, "\n          to ", LLVMGetNormalDest(call));
        write_label(w, " unwind ", LLVMGetUnwindDest(call));
    }
}

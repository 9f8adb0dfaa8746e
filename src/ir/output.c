#include "ir/output.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

static void append_buffer(Text *out, LLVMMemoryBufferRef buffer) {
    text_append_bytes(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}

static void append_text(Text *out, LLVMModuleRef module) {
    char *text = LLVMPrintModuleToString(module);
    text_append(out, text);
    LLVMDisposeMessage(text);
}

static bool generate_code(const IrModule *module, LLVMCodeGenFileType type,
                          LLVMTargetMachineRef machine, Text *out) {
    Diagnostics *diags = module->diags;
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module->ref, type, &message, &buffer))
        diag_report(diags, DIAG_ERROR, NO_LOC, "%s", llvm_take_message(diags->arena, message));
    if (buffer)
        append_buffer(out, buffer);
    /* Errors in inline assembly come only through the sink. */
    return diags->status != STATUS_ERROR;
}

bool output_module(const IrModule *module, OutputKind kind, LLVMTargetMachineRef machine,
                   Text *out) {
    switch (kind) {
    case OUTPUT_SYNTAX_ONLY:
    case OUTPUT_NONE: break;
    case OUTPUT_IR: append_text(out, module->ref); break;
    case OUTPUT_BITCODE: append_buffer(out, LLVMWriteBitcodeToMemoryBuffer(module->ref)); break;
    case OUTPUT_ASSEMBLY: return generate_code(module, LLVMAssemblyFile, machine, out);
    case OUTPUT_OBJECT: return generate_code(module, LLVMObjectFile, machine, out);
    }
    return true;
}

const char *output_extension(OutputKind kind) {
    static const char *const extensions[] = {
        [OUTPUT_SYNTAX_ONLY] = "", [OUTPUT_NONE] = "",       [OUTPUT_IR] = ".ll",
        [OUTPUT_BITCODE] = ".bc",  [OUTPUT_ASSEMBLY] = ".s", [OUTPUT_OBJECT] = ".o",
    };
    return extensions[kind];
}

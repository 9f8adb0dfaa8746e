#include "ir/output.h"

#include "support/file.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <sys/resource.h>
#include <unistd.h>

static void append_buffer(Text *out, LLVMMemoryBufferRef buffer) {
    text_append_bytes(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}

/* LLVM buffers what it prints to a file but not to a string, which takes far longer. It aborts if a
 * write fails, as one would under a limit on file sizes. */
static bool append_text_through_file(Text *out, LLVMModuleRef module) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
        return false;
    int file = anonymous_file_create();
    if (file < 0)
        return false;
    char *message = NULL;
    bool is_printed = !LLVMPrintModuleToFile(
        module, arena_printf(out->arena, "/proc/self/fd/%d", file), &message);
    off_t size = lseek(file, 0, SEEK_END);
    if (is_printed && size > 0) {
        text_reserve(out, (size_t)size);
        anonymous_file_read(file, out);
    }
    LLVMDisposeMessage(message);
    close(file);
    return is_printed;
}

static void append_text(Text *out, LLVMModuleRef module) {
    if (append_text_through_file(out, module))
        return;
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

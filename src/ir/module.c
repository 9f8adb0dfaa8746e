#include "ir/module.h"

#include "ir/newer.h"
#include "support/path.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

const char *llvm_take_message(Arena *arena, char *message) {
    size_t length = message ? strlen(message) : 0;
    while (length && message[length - 1] == '\n')
        length--;
    const char *copy = arena_strndup(arena, message, length);
    LLVMDisposeMessage(message);
    return copy;
}

/* Without a handler, LLVM prints an error and ends the process. */
static void record_diagnostic(LLVMDiagnosticInfoRef info, void *sink) {
    Diagnostics *diags = sink;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(info);
    if (severity == LLVMDSError || severity == LLVMDSWarning)
        diag_report(diags, severity == LLVMDSError ? DIAG_ERROR : DIAG_WARNING, NO_LOC, "%s",
                    llvm_take_message(diags->arena, LLVMGetDiagInfoDescription(info)));
}

static IrModule with_new_context(Diagnostics *diags) {
    IrModule module = {.context = LLVMContextCreate(), .diags = diags};
    LLVMContextSetDiagnosticHandler(module.context, record_diagnostic, diags);
    return module;
}

IrModule module_create(const char *name, Diagnostics *diags) {
    IrModule module = with_new_context(diags);
    module.ref = LLVMModuleCreateWithNameInContext(name, module.context);
    return module;
}

/* The reader's message is `NAME[:LINE:COLUMN]: error: TEXT`, then the line that it quotes. */
static void report_parse_error(const char *name, const char *message, Diagnostics *diags) {
    static const char label[] = ": error: ";
    SourceLoc loc = {.file = name};
    const char *rest = string_starts_with(message, name) ? message + strlen(name) : message;
    const char *text = strstr(rest, label);
    if (text && text != rest) {
        char *end = NULL;
        loc.line = (unsigned)strtoul(rest + 1, &end, 10);
        loc.column = (unsigned)strtoul(end + 1, NULL, 10);
    }
    text = text ? text + strlen(label) : message;
    diag_report(diags, DIAG_ERROR, loc, "%.*s", (int)strcspn(text, "\n"), text);
}

bool path_names_ir(const char *path) {
    return !strcasecmp(path_extension(path), ".ll") || !strcasecmp(path_extension(path), ".bc");
}

static bool is_blank(const char *bytes, size_t length) {
    while (length && isspace((unsigned char)bytes[length - 1]))
        length--;
    return !length;
}

static bool parse(const char *name, const char *bytes, size_t length, Diagnostics *diags,
                  IrModule *module) {
    size_t start = byte_order_mark_length(bytes, length);
    if (is_blank(bytes + start, length - start)) {
        *module = (IrModule){0};
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = name}, "there is no IR here");
        return false;
    }
    *module = with_new_context(diags);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes + start, length - start, name);
    char *message = NULL;
    bool failed = LLVMParseIRInContext2(module->context, buffer, &module->ref, &message);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed) {
        diag_add_source(diags, name, bytes, length);
        report_parse_error(name, llvm_take_message(diags->arena, message), diags);
        module_dispose(module);
    }
    return !failed;
}

/* LLVM's reader aborts on an invalid module that has debug information of the current version.
 * With the version's name spoilt, in text or in bitcode, it drops that information instead. */
static const char *without_debug_version(Arena *arena, const char *bytes, size_t length) {
    static const char flag[] = "Debug Info Version";
    if (!memmem(bytes, length, flag, strlen(flag)))
        return NULL;
    char *copy = arena_strndup(arena, bytes, length);
    for (char *at = copy; (at = memmem(at, copy + length - at, flag, strlen(flag)));)
        *at = 'd';
    return copy;
}

/* Only a module that LLVM's reader would stop at loses its source lines. */
static bool parse_safely(Arena *scratch, const char *name, const char *bytes, size_t length,
                         Diagnostics *diags, IrModule *module) {
    const char *stripped = without_debug_version(scratch, bytes, length);
    size_t reported = diags->list.count;
    bool is_read = parse(name, stripped ? stripped : bytes, length, diags, module);
    if (is_read && stripped)
        diags->list.count = reported; /* its warning that it does so */
    if (is_read && stripped && module_passes_plain_verifier(scratch, module)) {
        module_dispose(module);
        is_read = parse(name, bytes, length, diags, module);
    }
    return is_read;
}

void module_blame_release(const char *name, unsigned release, Diagnostics *diags) {
    if (release > NEWEST_READABLE_RELEASE || (release && release < OLDEST_READABLE_RELEASE))
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = name},
                    "this IR is from clang %u, and arcrepro reads that of clang %d to %d", release,
                    OLDEST_READABLE_RELEASE, NEWEST_READABLE_RELEASE);
}

/* IR that does not name its release is taken for a newer one's only once it has failed to load. */
bool module_parse(const char *name, const char *bytes, size_t length, Diagnostics *diags,
                  IrModule *module) {
    Arena *scratch = arena_create();
    unsigned release = ir_producer_release(bytes, length);
    size_t reported = diags->list.count;
    Status status = diags->status;
    bool is_newer = release > LLVM_VERSION_MAJOR;
    bool is_read = !is_newer && parse_safely(scratch, name, bytes, length, diags, module);
    Text downgraded = text_new(scratch);
    if (!is_read && ir_downgrade(bytes, length, &downgraded)) {
        diags->list.count = reported;
        diags->status = status;
        is_read = parse_safely(scratch, name, downgraded.data, downgraded.length, diags, module);
    } else if (is_newer) {
        *module = (IrModule){0};
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = name}, "this bitcode is damaged");
    }
    if (!is_read)
        module_blame_release(name, release, diags);
    arena_destroy(scratch);
    return is_read;
}

LLVMModuleRef module_parse_fragment(LLVMContextRef context, const char *text) {
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
    LLVMModuleRef parsed = NULL;
    /* The parser refuses to work without names. */
    bool discards_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, false);
    LLVMParseIRInContext2(context, buffer, &parsed, NULL);
    LLVMContextSetDiscardValueNames(context, discards_names);
    LLVMDisposeMemoryBuffer(buffer);
    return parsed;
}

static const char partial_mark[] = "arcrepro.partial";

void module_mark_partial(LLVMModuleRef module) {
    LLVMGetOrInsertNamedMetadata(module, partial_mark, strlen(partial_mark));
}

bool module_is_partial(LLVMModuleRef module) {
    return LLVMGetNamedMetadata(module, partial_mark, strlen(partial_mark));
}

void module_dispose(IrModule *module) {
    if (module->ref)
        LLVMDisposeModule(module->ref);
    if (module->context)
        LLVMContextDispose(module->context);
    *module = (IrModule){0};
}

void module_run_pass(LLVMModuleRef module, const char *name) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, name, NULL, options);
    if (error)
        LLVMConsumeError(error);
    LLVMDisposePassBuilderOptions(options);
}

void module_forget_always_inline(LLVMModuleRef module) {
    static const char name[] = "alwaysinline";
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

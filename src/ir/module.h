/* An LLVM module that owns its context, so that jobs share nothing. What LLVM has to say about
 * the module goes to the sink given at its creation, which must outlive it. */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include "support/diag.h"

#include <llvm-c/Types.h>

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef ref;
    Diagnostics *diags;
} IrModule;

/* `name` becomes the module's identifier and its source file name. */
IrModule module_create(const char *name, Diagnostics *diags);

/* Goes by the extension: .ll or .bc, in either case. */
bool path_names_ir(const char *path);

/* Reads the text or bitcode of any release that ir/newer.h names, without verifying it. A blank
 * text is an error. After a failure there is nothing to dispose. */
bool module_parse(const char *name, const char *bytes, size_t length, Diagnostics *diags,
                  IrModule *module);

/* Names the release as the cause of a failure to read, if it is beyond those. */
void module_blame_release(const char *name, unsigned release, Diagnostics *diags);

/* Reads valid text of our own making, for what LLVM-C cannot build, into an existing context. */
LLVMModuleRef module_parse_fragment(LLVMContextRef context, const char *text);
/* Returns what LLVM's verifier objects to, or NULL for a valid module. */
const char *module_verify(Arena *arena, const IrModule *module);
/* The first that it objects to, or NULL. */
LLVMValueRef module_invalid_function(Arena *arena, const IrModule *module);
/* Whether it is valid, and has nothing on which that verifier crashes when LLVM itself runs it. */
bool module_passes_plain_verifier(Arena *arena, const IrModule *module);

/* For a judge's own copy, which must be valid: runs one of LLVM's passes, without a target. */
void module_run_pass(LLVMModuleRef module, const char *name);
/* Afterwards `always-inline` inlines only the calls that are marked so. */
void module_forget_always_inline(LLVMModuleRef module);

/* A module is partial if definitions were left out of it. The mark survives printing and passes. */
void module_mark_partial(LLVMModuleRef module);
bool module_is_partial(LLVMModuleRef module);

/* Accepts a zeroed module, and leaves one. */
void module_dispose(IrModule *module);

/* Copies a string that LLVM allocated, less any final newlines, and frees it. */
const char *llvm_take_message(Arena *arena, char *message);

#endif

/* Judges IR that is still text or bitcode. It need not be valid, and no option of LLVM's is set. */
#ifndef VERIFY_INPUT_H
#define VERIFY_INPUT_H

#include "support/diag.h"
#include "verify/verify.h"

/* Whether the bytes open as IR does, and no Objective-C file can. They must end in a NUL. */
bool looks_like_ir(const char *bytes, size_t length);

/* The request gets its module from the bytes. Returns false after reporting why it could not. */
bool verify_bytes(Arena *arena, const char *name, const char *bytes, size_t length,
                  VerifyRequest request, Diagnostics *diags, Verification *verification);

#endif

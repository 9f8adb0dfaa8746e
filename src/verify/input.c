#include "verify/input.h"

#include "ir/module.h"

#include <string.h>

bool looks_like_ir(const char *bytes, size_t length) {
    static const char *const openings[] = {
        "BC\xC0\xDE",    "\xDE\xC0\x17\x0B",  "; ",      "source_filename =",
        "target triple", "target datalayout", "define ", "declare "};
    bytes += byte_order_mark_length(bytes, length);
    bytes += strspn(bytes, " \t\r\n");
    for (size_t i = 0; i < COUNT(openings); i++)
        if (string_starts_with(bytes, openings[i]))
            return true;
    return false;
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

/* Only an invalid module loses its source lines. */
static bool parse_safely(Arena *scratch, const char *name, const char *bytes, size_t length,
                         Diagnostics *diags, IrModule *module) {
    const char *stripped = without_debug_version(scratch, bytes, length);
    Diagnostics *ignored = ARENA_NEW(scratch, Diagnostics);
    *ignored = diag_new(scratch);
    if (stripped && module_parse(name, stripped, length, ignored, module)) {
        if (module_verify(scratch, module))
            return true;
        module_dispose(module);
    }
    return module_parse(name, bytes, length, diags, module);
}

bool verify_bytes(Arena *arena, const char *name, const char *bytes, size_t length,
                  VerifyRequest request, Diagnostics *diags, Verification *verification) {
    Arena *scratch = arena_create();
    IrModule module;
    bool is_read = parse_safely(scratch, name, bytes, length, diags, &module);
    if (is_read) {
        request.module = module.ref;
        *verification = verify_module(arena, &request);
        module_dispose(&module);
    }
    arena_destroy(scratch);
    return is_read;
}

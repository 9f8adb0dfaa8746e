#include "verify/input.h"

#include "ir/module.h"
#include "tree/unit.h"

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

/* Whether the two differ, and have not even a name in common. */
static bool is_unrelated(const Verification *verification) {
    bool differs = false;
    for (size_t i = 0; i < verification->functions.count; i++) {
        if (verification->functions.items[i].is_in_source)
            return false;
        differs |= verification->functions.items[i].is_mismatched;
    }
    return differs;
}

bool verify_bytes(Arena *arena, const char *name, const char *bytes, size_t length,
                  VerifyRequest request, Diagnostics *diags, Verification *verification) {
    IrModule module;
    if (!module_parse(name, bytes, length, diags, &module))
        return false;
    request.module = module.ref;
    *verification = verify_module(arena, &request);
    module_dispose(&module);
    if (!is_unrelated(verification))
        return true;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = name},
                "this is not the IR of %s: they have no function in common", request.unit->file);
    return false;
}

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

bool verify_bytes(Arena *arena, const char *name, const char *bytes, size_t length,
                  VerifyRequest request, Diagnostics *diags, Verification *verification) {
    IrModule module;
    if (!module_parse(name, bytes, length, diags, &module))
        return false;
    request.module = module.ref;
    *verification = verify_module(arena, &request);
    module_dispose(&module);
    return true;
}

#include "ir/newer.h"

#include "ir/newer/forms.h"

#include <ctype.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

enum { MAX_RELEASE = 1000 };

unsigned clang_release_in(const char *text, size_t length) {
    static const char words[] = "clang version ", vendor[] = "Apple ";
    const char *at = memmem(text, length, words, strlen(words));
    if (!at || ((size_t)(at - text) >= strlen(vendor) &&
                !memcmp(at - strlen(vendor), vendor, strlen(vendor))))
        return 0;
    unsigned release = 0;
    at += strlen(words);
    for (; at < text + length && isdigit((unsigned char)*at) && release < MAX_RELEASE; at++)
        release = (release * 10) + (unsigned)(*at - '0');
    return release;
}

/* The program's own strings may name a compiler too, but they come before the metadata. */
static unsigned text_release(const char *text, size_t length) {
    static const char list[] = "\n!llvm.ident = ";
    const char *metadata = memmem(text, length, list, strlen(list));
    return metadata ? clang_release_in(metadata, length - (size_t)(metadata - text)) : 0;
}

unsigned ir_producer_release(const char *bytes, size_t length) {
    return is_bitcode(bytes, length) ? bitcode_release(bytes, length) : text_release(bytes, length);
}

bool ir_downgrade(const char *bytes, size_t length, Text *out) {
    if (is_bitcode(bytes, length))
        return downgrade_bitcode(bytes, length, out);
    downgrade_text(bytes, length, text_release(bytes, length) > LLVM_VERSION_MAJOR, out);
    return true;
}

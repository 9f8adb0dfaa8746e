#include "tree/builtin_name.h"

#include "support/text.h"

#include <string.h>

bool builtin_is_named(const char *name, const char *stem, const char *suffixes) {
    if (!string_starts_with(name, stem))
        return false;
    const char *rest = name + strlen(stem);
    size_t length = strlen(rest);
    for (const char *suffix = suffixes; *suffix; suffix = strchr(suffix, ' ') + 1)
        if (strncmp(suffix, rest, length) == 0 && suffix[length] == ' ')
            return true;
    return !length;
}

const char *builtin_library_name(const char *name) {
    static const char prefix[] = "__builtin_";
    return string_starts_with(name, prefix) ? name + strlen(prefix) : name;
}

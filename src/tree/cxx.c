#include "tree/cxx.h"

#include <string.h>

size_t unnumbered_type_length(const char *name) {
    return string_starts_with(name, "3$_") && strspn(name + 3, "0123456789") ? strlen("3$_0") : 0;
}

size_t unnumbered_block_length(const char *name) {
    if (!string_starts_with(name, "EUb"))
        return 0;
    size_t length = strlen("EUb") + strspn(name + strlen("EUb"), "0123456789");
    return name[length] == '_' ? length + 1 : 0;
}

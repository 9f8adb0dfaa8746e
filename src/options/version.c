#include "options/version.h"

#include <ctype.h>

enum { LARGEST_PART = 999999 };

bool version_parse(const char *text, Version *version) {
    *version = (Version){0};
    unsigned *parts[] = {&version->major, &version->minor, &version->patch};
    for (int i = 0; i < 3 && *text; i++) {
        if (i > 0 && *text == '.')
            text++;
        if (!isdigit((unsigned char)*text))
            return false;
        for (; isdigit((unsigned char)*text); text++) {
            *parts[i] = *parts[i] * 10 + (unsigned)(*text - '0');
            if (*parts[i] > LARGEST_PART)
                return false;
        }
    }
    return *text == '\0';
}

bool version_at_least(Version version, Version minimum) {
    if (version.major != minimum.major)
        return version.major > minimum.major;
    if (version.minor != minimum.minor)
        return version.minor > minimum.minor;
    return version.patch >= minimum.patch;
}

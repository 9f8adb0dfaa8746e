/* Dotted version numbers of operating systems and runtimes. A missing part is zero. */
#ifndef OPTIONS_VERSION_H
#define OPTIONS_VERSION_H

#include <stdbool.h>

typedef struct {
    unsigned major, minor, patch;
} Version;

/* Accepts "", "10", "10.15" and "10.15.2", and nothing after them. */
bool version_parse(const char *text, Version *version);
bool version_at_least(Version version, Version minimum);

#endif

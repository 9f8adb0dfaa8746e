#include "options/objc_runtime.h"

#include "support/text.h"

#include <limits.h>
#include <string.h>

static const struct {
    const char *name;
    Version unstated; /* the version of the bare name */
} runtimes[] = {
    [OBJC_RUNTIME_MACOSX] = {"macosx", {0, 0, 0}},
    [OBJC_RUNTIME_IOS] = {"ios", {0, 0, 0}},
    [OBJC_RUNTIME_WATCHOS] = {"watchos", {0, 0, 0}},
    [OBJC_RUNTIME_GNUSTEP] = {"gnustep", {1, 6, 0}},
    [OBJC_RUNTIME_OBJFW] = {"objfw", {0, 8, 0}},
};

// clang-format off
#define ALWAYS {0, 0, 0}
#define NEVER {UINT_MAX, 0, 0}

static const Version first_versions[RUNTIME_FEATURE_COUNT][COUNT(runtimes)] = {
    /*                                 macosx       ios         watchos    gnustep    objfw */
    [RUNTIME_HAS_NATIVE_ARC]        = {{10, 7, 0},  {5, 0, 0},  ALWAYS,    {1, 6, 0}, ALWAYS},
    [RUNTIME_HAS_WEAK]              = {{10, 7, 0},  {5, 0, 0},  ALWAYS,    {1, 6, 0}, ALWAYS},
    [RUNTIME_HAS_UNSAFE_CLAIM]      = {{10, 11, 0}, {9, 0, 0},  {2, 0, 0}, NEVER,     NEVER},
    [RUNTIME_HAS_ALLOC]             = {{10, 10, 0}, {8, 0, 0},  ALWAYS,    {2, 2, 0}, NEVER},
    [RUNTIME_HAS_CONSTANT_LITERALS] = {{11, 0, 0},  {14, 0, 0}, {7, 0, 0}, NEVER,     NEVER},
    [RUNTIME_HAS_ALLOC_INIT]        = {{10, 14, 4}, {12, 2, 0}, {5, 2, 0}, {2, 2, 0}, NEVER},
    [RUNTIME_HAS_RETAIN_RELEASE]    = {{10, 10, 0}, {8, 0, 0},  ALWAYS,    {2, 2, 0}, NEVER},
    [RUNTIME_HAS_OPTIMIZED_SETTERS] = {{10, 8, 0},  {6, 0, 0},  ALWAYS,    {1, 7, 0}, NEVER},
    [RUNTIME_HAS_EMPTY_COLLECTIONS] = {{10, 11, 0}, {9, 0, 0},  {2, 0, 0}, NEVER,     NEVER},
    [RUNTIME_HAS_TERMINATE]         = {{10, 8, 0},  {5, 0, 0},  ALWAYS,    NEVER,     NEVER},
};
// clang-format on

bool objc_runtime_parse(const char *text, ObjcRuntime *runtime) {
    for (size_t kind = 0; kind < COUNT(runtimes); kind++) {
        if (!string_starts_with(text, runtimes[kind].name))
            continue;
        const char *rest = text + strlen(runtimes[kind].name);
        *runtime = (ObjcRuntime){(ObjcRuntimeKind)kind, runtimes[kind].unstated};
        return !*rest || (rest[0] == '-' && rest[1] && version_parse(rest + 1, &runtime->version));
    }
    return false;
}

bool objc_runtime_has(ObjcRuntime runtime, ObjcRuntimeFeature feature) {
    return version_at_least(runtime.version, first_versions[feature][runtime.kind]);
}

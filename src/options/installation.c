#include "options/installation.h"

#include "support/path.h"

#include <limits.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

_Static_assert(LLVM_VERSION_MAJOR == 22, "arcrepro needs the headers of LLVM 22");

const char installation_version[] = "0.2.0";
const char installation_llvm_version[] = LLVM_VERSION_STRING;
const char installation_llvm_programs[] = LLVM_BINDIR;
const char installation_builtin_headers[] = LLVM_LIBDIR "/clang/22/include";

const char *installation_data(Arena *arena, const char *name) {
    static const char *const places[] = {"share", "../share/arcrepro"};
    char program[PATH_MAX], found[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    const char *directory = path_directory(arena, program);
    for (size_t i = 0; i < COUNT(places); i++)
        if (realpath(arena_printf(arena, "%s/%s/%s", directory, places[i], name), found))
            return arena_strdup(arena, found);
    return NULL;
}

const char *installation_cache(Arena *arena, const char *name) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        return arena_printf(arena, "%s/arcrepro/%s", cache, name);
    return home && *home ? arena_printf(arena, "%s/.cache/arcrepro/%s", home, name) : NULL;
}

#include "compile/foundation.h"

#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"

#include <glob.h>
#include <string.h>

/* Each folder is known by a header in it. */
static const struct {
    const char *flag, *folder, *header, *package;
} folders[] = {
    {"-isystem", "/usr/include/GNUstep", "Foundation/Foundation.h", "libgnustep-base-dev"},
    {"-idirafter", "/usr/include", "Block.h", "libblocksruntime-dev"},
    {"-idirafter", "/usr/include/*-linux-gnu", "bits/types.h", "libc6-dev"},
};

static const char *find_folder(Arena *arena, const char *pattern, const char *header) {
    glob_t found;
    const char *folder = NULL;
    if (glob(path_join(arena, pattern, header), 0, NULL, &found) == 0) {
        const char *path = found.gl_pathv[found.gl_pathc - 1];
        folder = arena_strndup(arena, path, strlen(path) - strlen(header) - 1);
    }
    globfree(&found);
    return folder;
}

/* The driver finds no C++ library for an Apple target here. This one comes last, so that any which
 * it does find is preferred. */
static void add_libstdcxx(Arena *arena, const char *ours, StringVec *flags) {
    const char *common = find_folder(arena, "/usr/include/c++/[0-9]*", "vector");
    if (!common)
        return;
    const char *pattern =
        arena_printf(arena, "/usr/include/*-linux-gnu/c++/%s", strrchr(common, '/') + 1);
    const char *parts[] = {common, find_folder(arena, pattern, "bits/c++config.h"),
                           path_join(arena, ours, "after-libstdc++")};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (parts[i])
            strings_append(arena, flags, (const char *[]){"-idirafter", parts[i]}, 2);
}

bool foundation_flags(Arena *arena, Diagnostics *diags, StringVec *flags) {
    const char *ours = installation_data(arena, "foundation");
    if (!ours) {
        diag_report(diags, DIAG_ERROR, NO_LOC,
                    "cannot find share/foundation, which 'make' puts beside this program");
        return false;
    }
    strings_append(arena, flags, (const char *[]){"-isystem", ours}, 2);
    for (size_t i = 0; i < COUNT(folders); i++) {
        const char *folder = find_folder(arena, folders[i].folder, folders[i].header);
        if (!folder) {
            diag_report(diags, DIAG_ERROR, NO_LOC, "--foundation gnustep needs %s/%s: install %s",
                        folders[i].folder, folders[i].header, folders[i].package);
            return false;
        }
        strings_append(arena, flags, (const char *[]){folders[i].flag, folder}, 2);
    }
    add_libstdcxx(arena, ours, flags);
    return true;
}

/* The header in clang's "'NAME' file not found", or NULL. */
static const char *missing_header(Arena *arena, const char *message) {
    const char *end = strstr(message, "' file not found");
    const char *quote = end ? memrchr(message, '\'', (size_t)(end - message)) : NULL;
    return quote ? arena_strndup(arena, quote + 1, (size_t)(end - quote - 1)) : NULL;
}

/* The umbrella header counts even where GNUstep is not installed: the option then says so. */
static bool supplies(Arena *arena, const char *header) {
    const char *ours = installation_data(arena, "foundation");
    return string_equal(header, folders[0].header) ||
           file_is_regular(path_join(arena, folders[0].folder, header)) ||
           (ours && file_is_regular(path_join(arena, ours, header)));
}

void foundation_suggest(Diagnostics *diags) {
    for (size_t i = 0; i < diags->list.count; i++) {
        const char *header = missing_header(diags->arena, diags->list.items[i].message);
        if (header && supplies(diags->arena, header)) {
            diag_report(diags, DIAG_NOTE, NO_LOC, "to find %s, add '--foundation gnustep'", header);
            return;
        }
    }
}

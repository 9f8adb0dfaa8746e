#include "runner/history.h"

#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* FNV-1a: the names must stay the same from one version of the program to the next. */
static uint64_t hash_of(const char *text) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}

static const char *marker_of(Arena *arena, const Test *test) {
    return installation_cache(arena,
                              arena_printf(arena, "failed/%016" PRIx64, hash_of(test->path)));
}

bool history_has_failed(Arena *arena, const Test *test) {
    const char *marker = marker_of(arena, test);
    return marker && file_is_regular(marker);
}

bool history_record(Arena *arena, const Test *test, bool failed) {
    const char *marker = marker_of(arena, test);
    if (!failed) {
        if (marker)
            unlink(marker);
        return true;
    }
    errno = ENOENT;
    return marker && file_make_folders(arena, path_directory(arena, marker)) &&
           file_write(marker, test->path, strlen(test->path));
}

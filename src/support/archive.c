#include "support/archive.h"

#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool archive_add(const char *stem, const char *extension, const Text *contents, Diagnostics *diags,
                 ArchivedFile *file) {
    Arena *arena = contents->arena;
    *file = (ArchivedFile){arena_printf(arena, "%s%s", stem, extension), .contents = *contents};
    for (size_t copy = 2; !file_create(file->path, contents->data, contents->length); copy++) {
        if (errno != EEXIST) {
            diag_report(diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", file->path,
                        strerror(errno));
            return false;
        }
        if (file_holds(file->path, contents))
            return true;
        file->path = arena_printf(arena, "%s.%zu%s", stem, copy, extension);
    }
    file->is_ours = true;
    return true;
}

void archive_withdraw(const ArchivedFile *file) {
    if (file->is_ours && file_holds(file->path, &file->contents))
        unlink(file->path);
}

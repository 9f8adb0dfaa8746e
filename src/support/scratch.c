#include "support/scratch.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *scratch_folder_create(Diagnostics *diags) {
    const char *place = getenv("TMPDIR");
    place = file_real_path(diags->arena, place && *place ? place : "/tmp");
    const char *folder = mkdtemp(arena_printf(diags->arena, "%s/arcrepro-XXXXXX", place));
    if (!folder)
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot create a temporary folder in %s: %s", place,
                    strerror(errno));
    return folder;
}

static void remove_tree(int parent, const char *name) {
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || unlinkat(parent, name, 0) == 0 ||
        errno != EISDIR)
        return;
    fchmodat(parent, name, S_IRWXU, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            remove_tree(descriptor, entry->d_name);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void scratch_folder_remove(const char *folder) {
    remove_tree(AT_FDCWD, folder);
}

/* Whole files. The path "-" means stdin or stdout. Failures return false with errno set. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/text.h"

#define MUST_CHECK __attribute__((warn_unused_result))

bool file_is_regular(const char *path);
bool file_is_folder(const char *path);

/* The absolute path without links; for a file that does not exist, the path as it is. */
const char *file_real_path(Arena *arena, const char *path);

/* A path that starts from `directory`, as it is found from the current folder. Either may be NULL.
 */
const char *file_path_from_here(Arena *arena, const char *directory, const char *path);

/* Makes the folder, and those above it, unless they exist. */
bool file_make_folders(Arena *arena, const char *path);

/* Appends the file's bytes to `contents`. It may have up to 1 GiB. */
bool file_read(const char *path, Text *contents);

/* Says why file_read has just failed. */
const char *file_read_error(void);

/* Whether it is a regular file with exactly these bytes. */
bool file_holds(const char *path, const Text *expected);

/* Replaces the file atomically, keeping its permissions and following a symlink: after a
 * failure the old contents remain. A read-only file is not replaced. Devices, pipes and
 * /dev/stdout are written to in place. */
MUST_CHECK bool file_write(const char *path, const char *bytes, size_t length);

/* The same, but it fails with ESTALE if at the last moment the file does not hold `expected`. */
MUST_CHECK bool file_rewrite(const char *path, const Text *expected, const char *bytes,
                             size_t length);

/* Makes a file atomically. It fails with EEXIST if the name is taken, even by a dangling link. */
MUST_CHECK bool file_create(const char *path, const char *bytes, size_t length);

/* Writes every byte, through short writes and interruptions. */
MUST_CHECK bool descriptor_write(int descriptor, const char *bytes, size_t length);

/* A file without a name, which vanishes when closed, or -1. Writes go to its end. */
int anonymous_file_create(void);
/* Appends all that the file holds, wherever its position is. */
void anonymous_file_read(int descriptor, Text *contents);

#endif

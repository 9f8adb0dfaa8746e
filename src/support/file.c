#include "support/file.h"

#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1024 * 1024 * 1024 };

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *file_real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_strdup(arena, real) : path;
}

const char *file_path_from_here(Arena *arena, const char *directory, const char *path) {
    if (!directory || !path || path[0] == '/')
        return path;
    /* The file itself may be a link, and keeps its name. */
    const char *whole = path_join(arena, directory, path);
    const char *folder = file_real_path(arena, path_directory(arena, whole));
    return path_relative(arena, file_real_path(arena, "."),
                         path_join(arena, folder, path_name(whole)));
}

bool file_make_folders(Arena *arena, const char *path) {
    if (file_is_folder(path))
        return true;
    const char *parent = path_directory(arena, path);
    return !string_equal(parent, path) && file_make_folders(arena, parent) &&
           (mkdir(path, 0777) == 0 || file_is_folder(path));
}

static bool descriptor_read(int descriptor, Text *contents) {
    struct stat status;
    size_t expected =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected <= LARGEST_FILE)
        text_reserve(contents, expected ? expected + 1 : BUFSIZ);
    while (expected <= LARGEST_FILE && contents->length <= LARGEST_FILE) {
        /* With a byte to spare, the read that finds the end needs no more room. */
        text_reserve(contents, 1);
        ssize_t got = read(descriptor, contents->data + contents->length,
                           contents->capacity - contents->length - 1);
        if (got == 0)
            return true;
        if (got > 0)
            text_truncate(contents, contents->length + (size_t)got);
        else if (errno != EINTR)
            return false;
    }
    errno = EFBIG;
    return false;
}

/* Closes the descriptor. An earlier failure keeps its errno. */
static bool close_after(int descriptor, bool succeeded) {
    int earlier = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = earlier;
    return succeeded && closed;
}

bool file_read(const char *path, Text *contents) {
    if (string_equal(path, "-"))
        return descriptor_read(STDIN_FILENO, contents);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && close_after(descriptor, descriptor_read(descriptor, contents));
}

const char *file_read_error(void) {
    return errno == EFBIG ? "larger than the limit of 1 GiB" : strerror(errno);
}

bool descriptor_write(int descriptor, const char *bytes, size_t length) {
    while (length) {
        ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}

/* Unlike mkstemp, leaves the permissions of a new file to the umask. */
static int create_sibling(const char *path, char sibling[PATH_MAX]) {
    int folder_length = (int)(path_name(path) - path);
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(sibling, PATH_MAX, "%.*s.arcrepro-%ld-%u~", folder_length, path,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(sibling, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* Returns `succeeded`, and keeps errno. */
static bool remove_sibling(const char *sibling, bool succeeded) {
    int cause = errno;
    unlink(sibling);
    errno = cause;
    return succeeded;
}

/* `old` gives the permissions, or is NULL. */
static bool write_sibling(const char *path, const struct stat *old, const char *bytes,
                          size_t length, char sibling[PATH_MAX]) {
    int descriptor = create_sibling(path, sibling);
    if (descriptor < 0)
        return false;
    bool written = descriptor_write(descriptor, bytes, length) &&
                   (!old || fchmod(descriptor, old->st_mode & 07777) == 0);
    return close_after(descriptor, written) || remove_sibling(sibling, false);
}

bool file_holds(const char *path, const Text *expected) {
    Text contents = text_new(arena_create());
    bool holds = file_is_regular(path) && file_read(path, &contents) &&
                 contents.length == expected->length &&
                 memcmp(contents.data, expected->data, expected->length) == 0;
    arena_destroy(contents.arena);
    return holds;
}

bool file_create(const char *path, const char *bytes, size_t length) {
    char sibling[PATH_MAX];
    return write_sibling(path, NULL, bytes, length, sibling) &&
           remove_sibling(sibling, link(sibling, path) == 0);
}

/* Renaming asks only for the folder's permission, and root is not asked at all. */
static bool is_writable(const char *path, const struct stat *status) {
    errno = EACCES;
    return status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) && access(path, W_OK) == 0;
}

static bool is_unchanged(const char *path, const Text *expected) {
    if (!expected || file_holds(path, expected))
        return true;
    errno = ESTALE;
    return false;
}

static bool replace(const char *path, const struct stat *old, const Text *expected,
                    const char *bytes, size_t length) {
    char sibling[PATH_MAX];
    if ((old && !is_writable(path, old)) || !write_sibling(path, old, bytes, length, sibling))
        return false;
    return (is_unchanged(path, expected) && rename(sibling, path) == 0) ||
           remove_sibling(sibling, false);
}

/* The descriptor that a path stands for, or -1. The file behind it may be a log that others write
 * to, and is not ours to replace. */
static int named_descriptor(const char *path) {
    static const char folder[] = "/dev/fd/";
    unsigned number;
    if (string_starts_with(path, folder) && string_to_unsigned(path + strlen(folder), &number))
        return (int)number;
    if (string_equal(path, "-") || string_equal(path, "/dev/stdout"))
        return STDOUT_FILENO;
    return string_equal(path, "/dev/stderr") ? STDERR_FILENO : -1;
}

/* Unlike realpath, also finds the end of a link to a file that is yet to be made. */
static const char *link_target(Arena *arena, const char *path) {
    char target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target)) > 0;)
        path = path_join(
            arena, path_directory(arena, path),
            arena_printf(arena, "%s%.*s", *target == '/' ? "" : "./", (int)length, target));
    return path;
}

bool file_rewrite(const char *path, const Text *expected, const char *bytes, size_t length) {
    int descriptor = named_descriptor(path);
    if (descriptor >= 0)
        return fflush(stdout) == 0 && descriptor_write(descriptor, bytes, length);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 &&
               close_after(descriptor, descriptor_write(descriptor, bytes, length));
    }
    Arena *arena = arena_create();
    bool replaced =
        replace(link_target(arena, path), exists ? &old : NULL, expected, bytes, length);
    arena_destroy(arena);
    return replaced;
}

bool file_write(const char *path, const char *bytes, size_t length) {
    return file_rewrite(path, NULL, bytes, length);
}

int anonymous_file_create(void) {
    int descriptor = memfd_create("arcrepro", MFD_CLOEXEC);
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFL, O_APPEND);
    return descriptor;
}

void anonymous_file_read(int descriptor, Text *contents) {
    char buffer[64 * 1024];
    ssize_t got;
    for (off_t offset = 0; (got = pread(descriptor, buffer, sizeof buffer, offset)) > 0;
         offset += got)
        text_append_bytes(contents, buffer, (size_t)got);
}

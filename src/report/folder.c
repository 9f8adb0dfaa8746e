#include "report/folder.h"

#include "support/file.h"
#include "support/path.h"

#define XXH_INLINE_ALL
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const struct {
    const char *name, *comment_start, *comment_end;
} parts[PART_COUNT] = {
    [PART_REDUCED] = {"reduced.m", "//", ""},
    [PART_TEST] = {"test.m", "//", ""},
    [PART_SCRIPT] = {"run.sh", "#", ""},
    [PART_ISSUE] = {"issue.md", "<!--", " -->"},
};

const char *report_part_name(ReportPart part) {
    return parts[part].name;
}

static const char *seal_of(Arena *arena, ReportPart part, const char *bytes, size_t length) {
    return arena_printf(arena, "%s Written by arcrepro report; checksum %016" PRIx64 "%s\n",
                        parts[part].comment_start, (uint64_t)XXH3_64bits(bytes, length),
                        parts[part].comment_end);
}

static bool is_sealed(ReportPart part, const Text *text) {
    size_t seal_length = strlen(seal_of(text->arena, part, "", 0));
    if (text->length < seal_length)
        return false;
    size_t length = text->length - seal_length;
    return string_equal(text->data + length, seal_of(text->arena, part, text->data, length));
}

/* Gives the earlier report's file, which is empty if there is none. */
static bool read_earlier(const char *path, ReportPart part, Diagnostics *diags, Text *earlier) {
    struct stat file;
    if (lstat(path, &file) != 0 ||
        (S_ISREG(file.st_mode) && file_read(path, earlier) && is_sealed(part, earlier)))
        return true;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = path},
                "this is not as `report` wrote it, so it stays; move it, or give another --out");
    return false;
}

static bool fail(const char *path, const char *deed, Diagnostics *diags) {
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = path}, "cannot %s: %s", deed,
                strerror(errno));
    return false;
}

bool folder_can_take_report(const char *folder, const char *input, Diagnostics *diags) {
    Arena *arena = diags->arena;
    if (access(folder, F_OK) == 0 && !file_is_folder(folder)) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = folder}, "this is not a folder");
        return false;
    }
    bool can = true;
    for (ReportPart part = 0; part < PART_COUNT; part++) {
        const char *path = path_join(arena, folder, parts[part].name);
        Text earlier = text_new(arena);
        if (string_equal(file_real_path(arena, path), file_real_path(arena, input))) {
            diag_report(diags, DIAG_ERROR, (SourceLoc){.file = path},
                        "the report would replace its own input; give another --out");
            return false;
        }
        can &= read_earlier(path, part, diags, &earlier);
    }
    return can;
}

/* Whoever may read the script may run it. */
static bool make_executable(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && chmod(path, file.st_mode | (file.st_mode & 0444) >> 2) == 0;
}

static bool write_part(const char *path, ReportPart part, const char *text, const Text *earlier,
                       Diagnostics *diags) {
    if (!text)
        return !earlier->length || unlink(path) == 0 || fail(path, "remove", diags);
    Text sealed = text_new(diags->arena);
    text_printf(&sealed, "%s%s", text, seal_of(diags->arena, part, text, strlen(text)));
    bool is_written = earlier->length ? file_rewrite(path, earlier, sealed.data, sealed.length)
                                      : file_create(path, sealed.data, sealed.length);
    return (is_written && (part != PART_SCRIPT || make_executable(path))) ||
           fail(path, "write", diags);
}

bool folder_write_report(const char *folder, const char *const texts[PART_COUNT],
                         Diagnostics *diags) {
    Arena *arena = diags->arena;
    if (!file_make_folders(arena, folder))
        return fail(folder, "make the folder", diags);
    const char *paths[PART_COUNT];
    Text earlier[PART_COUNT];
    for (ReportPart part = 0; part < PART_COUNT; part++) {
        paths[part] = path_join(arena, folder, parts[part].name);
        earlier[part] = text_new(arena);
        if (!read_earlier(paths[part], part, diags, &earlier[part]))
            return false;
    }
    for (ReportPart part = 0; part < PART_COUNT; part++)
        if (!write_part(paths[part], part, texts[part], &earlier[part], diags))
            return false;
    return true;
}

#include "verify/baseline.h"

#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <string.h>

static const char format_key[] = "arcrepro-baseline";

static size_t *remaining_of(Baseline *baseline, const json_t *entry) {
    const char *key = arena_printf(baseline->arena, "%s\n%s\n%s", report_string(entry, "file"),
                                   report_string(entry, "function"), report_string(entry, "cause"));
    if (!map_get(&baseline->remaining, key))
        map_put(baseline->arena, &baseline->remaining, key, ARENA_NEW(baseline->arena, size_t));
    return map_get(&baseline->remaining, key);
}

static bool read_entries(Baseline *baseline, const char *path, const Text *contents,
                         Diagnostics *diags) {
    size_t start = byte_order_mark_length(contents->data, contents->length), i = 0;
    json_error_t error = {0};
    json_t *root = json_loadb(contents->data + start, contents->length - start, 0, &error);
    json_t *entries = json_object_get(root, "findings"), *entry = NULL;
    bool is_valid =
        json_integer_value(json_object_get(root, format_key)) == 1 && json_is_array(entries);
    json_array_foreach(entries, i, entry) {
        is_valid &= *report_string(entry, "cause") != '\0';
        ++*remaining_of(baseline, entry);
    }
    SourceLoc loc = {.file = path};
    if (!root && error.line > 0)
        loc = (SourceLoc){path, error.line, error.column > 0 ? error.column : 1};
    if (!is_valid)
        diag_report(diags, DIAG_ERROR, loc, "this is not a baseline of arcrepro's%s%s",
                    root ? "" : ": ",
                    text_is_utf16(contents) ? "it is in UTF-16; save it as UTF-8" : error.text);
    json_decref(root);
    return is_valid;
}

bool baseline_open(Arena *arena, const char *path, bool rewrite, Diagnostics *diags,
                   Baseline *baseline) {
    *baseline =
        (Baseline){.arena = arena, .folder = file_real_path(arena, path_directory(arena, path))};
    Text contents = text_new(arena);
    if (!file_read(path, &contents) && errno != ENOENT) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    if (contents.length && !read_entries(baseline, path, &contents, diags))
        return false;
    baseline->is_recording = !contents.length || rewrite;
    baseline->recorded = json_array();
    return true;
}

/* The way from a folder to a file, if they share more than the root. */
static const char *relative_path(Arena *arena, const char *folder, const char *path) {
    Text way = text_new(arena);
    for (; *folder == '/' && folder[1]; folder = path_directory(arena, folder)) {
        if (string_starts_with(path, folder) && path[strlen(folder)] == '/')
            return arena_printf(arena, "%s%s", way.data, path + strlen(folder) + 1);
        text_append(&way, "../");
    }
    return path;
}

static bool take(Baseline *baseline, const char *source, json_t *function, const char *cause) {
    json_t *entry = json_pack("{s:o, s:s, s:s}", "file", json_text(baseline->arena, source),
                              "function", report_string(function, "name"), "cause", cause);
    size_t *remaining = remaining_of(baseline, entry);
    json_array_append_new(baseline->recorded, entry);
    if (!*remaining)
        return baseline->is_recording;
    --*remaining;
    return true;
}

void baseline_apply(Baseline *baseline, const char *source, json_t *file) {
    source =
        relative_path(baseline->arena, baseline->folder, file_real_path(baseline->arena, source));
    size_t i = 0, j = 0;
    json_t *function = NULL, *fault = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        json_t *faults = json_object_get(function, "faults");
        bool is_known = *report_string(function, "reason")
                            ? take(baseline, source, function, "undecided")
                            : json_array_size(faults) > 0;
        json_array_foreach(faults, j, fault) {
            bool is_taken = take(baseline, source, function, report_string(fault, "cause"));
            json_object_set_new(fault, "known", json_boolean(is_taken));
            is_known &= is_taken;
        }
        json_object_set_new(function, "known", json_boolean(is_known));
    }
}

void baseline_close(Baseline *baseline, Text *out) {
    json_append(out, json_pack("{s:i, s:o}", format_key, 1, "findings", baseline->recorded));
    baseline->recorded = NULL;
}

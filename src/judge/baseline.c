/* A baseline is a multiset of (file, function, cause). In each configuration of a file, the nth
 * finding with a key is known if the baseline lists that key at least n times. So a run records,
 * for each key, the most that any one configuration has.
 *
 * Recording reads the file again under a lock, and merges: entries stay if they still hold, if
 * their file was not in this run, or if one of its configurations could not be judged. */
#include "judge/baseline.h"

#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char format_key[] = "arcrepro-baseline";

static size_t *count_of(Arena *arena, Map *counts, const json_t *entry) {
    const char *key = arena_printf(arena, "%s\n%s\n%s", report_string(entry, "file"),
                                   report_string(entry, "function"), report_string(entry, "cause"));
    if (!map_get(counts, key))
        map_put(arena, counts, key, ARENA_NEW(arena, size_t));
    return map_get(counts, key);
}

static void count_all(Arena *arena, const json_t *entries, Map *counts) {
    for (size_t i = 0; i < json_array_size(entries); i++)
        ++*count_of(arena, counts, json_array_get(entries, i));
}

static json_t *parse(const char *path, const Text *contents, Diagnostics *diags) {
    size_t start = byte_order_mark_length(contents->data, contents->length), i = 0;
    json_error_t error = {0};
    json_t *root = json_loadb(contents->data + start, contents->length - start, 0, &error);
    json_t *entries = json_object_get(root, "findings"), *entry = NULL;
    bool is_valid =
        json_integer_value(json_object_get(root, format_key)) == 1 && json_is_array(entries);
    json_array_foreach(entries, i, entry) {
        is_valid &= *report_string(entry, "cause") != '\0';
    }
    if (is_valid)
        return root;
    SourceLoc loc = {.file = path};
    if (!root && error.line > 0)
        loc = (SourceLoc){path, error.line, error.column > 0 ? error.column : 1};
    diag_report(diags, DIAG_ERROR, loc, "this is not a baseline of arcrepro's%s%s",
                root ? "" : ": ",
                text_is_utf16(contents) ? "it is in UTF-16; save it as UTF-8" : error.text);
    json_decref(root);
    return NULL;
}

/* An empty file lists nothing. Returns NULL after reporting a failure. */
static json_t *load(const Baseline *baseline, Diagnostics *diags) {
    Text contents = text_new(baseline->arena);
    if (!file_read(baseline->path, &contents) && !(errno == ENOENT && baseline->is_recording)) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s%s", baseline->path,
                    strerror(errno), errno == ENOENT ? "; --update-baseline creates it" : "");
        return NULL;
    }
    return contents.length ? parse(baseline->path, &contents, diags)
                           : json_pack("{s:i, s:[]}", format_key, 1, "findings");
}

bool baseline_open(Arena *arena, const char *path, bool is_recording, Diagnostics *diags,
                   Baseline *baseline) {
    *baseline = (Baseline){.arena = arena,
                           .path = path,
                           .folder = file_real_path(arena, path_directory(arena, path)),
                           .is_recording = is_recording};
    json_t *root = load(baseline, diags);
    if (!root)
        return false;
    count_all(arena, json_object_get(root, "findings"), &baseline->known);
    json_decref(root);
    baseline->found = json_object();
    return true;
}

/* One configuration's findings, as they are held to the list. */
typedef struct {
    Baseline *baseline;
    const char *source;
    json_t *found; /* in any configuration of the source */
    Map counts, earlier_counts;
} Sifting;

static bool is_known(Sifting *sifting, json_t *function, const char *cause) {
    Baseline *baseline = sifting->baseline;
    Arena *arena = baseline->arena;
    json_t *entry = json_pack("{s:s, s:s, s:s}", "file", sifting->source, "function",
                              report_string(function, "name"), "cause", cause);
    size_t count = ++*count_of(arena, &sifting->counts, entry);
    bool is_listed = count <= *count_of(arena, &baseline->known, entry);
    if (count > *count_of(arena, &sifting->earlier_counts, entry))
        json_array_append(sifting->found, entry);
    json_decref(entry);
    return is_listed || baseline->is_recording;
}

static const char *name_in(const Baseline *baseline, const char *source) {
    Arena *arena = baseline->arena;
    json_t *text =
        json_text(arena, path_relative(arena, baseline->folder, file_real_path(arena, source)));
    const char *name = arena_strdup(arena, json_string_value(text));
    json_decref(text);
    return name;
}

void baseline_apply(Baseline *baseline, const char *source, json_t *report) {
    source = name_in(baseline, source);
    if (!report) {
        map_put(baseline->arena, &baseline->incomplete, source, source);
        return;
    }
    if (!json_object_get(baseline->found, source))
        json_object_set_new(baseline->found, source, json_array());
    Sifting sifting = {baseline, source, .found = json_object_get(baseline->found, source)};
    count_all(baseline->arena, sifting.found, &sifting.earlier_counts);
    size_t i = 0, j = 0;
    json_t *function = NULL, *fault = NULL;
    json_array_foreach(json_object_get(report, "functions"), i, function) {
        json_t *faults = json_object_get(function, "faults");
        bool is_all_known = *report_string(function, "reason")
                                ? is_known(&sifting, function, "undecided")
                                : json_array_size(faults) > 0;
        json_array_foreach(faults, j, fault) {
            bool is_listed = is_known(&sifting, function, report_string(fault, "cause"));
            json_object_set_new(fault, "known", json_boolean(is_listed));
            is_all_known &= is_listed;
        }
        json_object_set_new(function, "known", json_boolean(is_all_known));
    }
}

/* An entry that still holds keeps its place, and whatever the user added to it. */
static json_t *merge(const Baseline *baseline, const json_t *listed) {
    Arena *arena = baseline->arena;
    json_t *merged = json_array(), *entries = NULL, *entry = NULL;
    Map unlisted = {0};
    const char *source = NULL;
    size_t i = 0;
    json_object_foreach(baseline->found, source, entries) {
        count_all(arena, entries, &unlisted);
    }
    json_array_foreach(listed, i, entry) {
        source = report_string(entry, "file");
        size_t *count = count_of(arena, &unlisted, entry);
        if (*count || !json_object_get(baseline->found, source) ||
            map_get(&baseline->incomplete, source))
            json_array_append(merged, entry);
        *count -= *count > 0;
    }
    json_object_foreach(baseline->found, source, entries) {
        json_array_foreach(entries, i, entry) {
            size_t *count = count_of(arena, &unlisted, entry);
            if (*count)
                json_array_append(merged, entry);
            *count -= *count > 0;
        }
    }
    return merged;
}

static bool rewrite(const Baseline *baseline, Diagnostics *diags) {
    json_t *root = load(baseline, diags);
    if (!root)
        return false;
    json_object_set_new(root, "findings", merge(baseline, json_object_get(root, "findings")));
    Text contents = text_new(baseline->arena);
    json_append(&contents, root);
    if (file_write(baseline->path, contents.data, contents.length))
        return true;
    diag_report(diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", baseline->path, strerror(errno));
    return false;
}

/* The lock is on the folder, as the file is replaced and may not exist yet. */
bool baseline_record(const Baseline *baseline, Diagnostics *diags) {
    Arena *arena = baseline->arena;
    int folder = open(path_directory(arena, file_real_path(arena, baseline->path)),
                      O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_locked = folder >= 0 && flock(folder, LOCK_EX) == 0;
    if (!is_locked)
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot write %s: %s", baseline->path,
                    strerror(errno));
    bool is_written = is_locked && rewrite(baseline, diags);
    if (folder >= 0)
        close(folder);
    return is_written;
}

void baseline_close(Baseline *baseline) {
    json_decref(baseline->found);
    baseline->found = NULL;
}

#include "compile/database.h"

#include "compile/job.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <jansson.h>

static const char *copy_string(Arena *arena, const json_t *value) {
    return json_is_string(value) ? arena_strdup(arena, json_string_value(value)) : NULL;
}

/* Returns what is wrong with the command, or NULL. */
static const char *read_command(Arena *arena, const json_t *entry, StringVec *words) {
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = json_string_value(json_object_get(entry, "command"));
    if (json_is_array(arguments)) {
        for (size_t i = 0; i < json_array_size(arguments); i++) {
            vec_push(arena, words, copy_string(arena, json_array_get(arguments, i)));
            if (!vec_last(words))
                return "has an argument that is not a string";
        }
    } else if (command && !words_split(arena, command, words)) {
        return "has an unclosed quotation in its \"command\"";
    }
    return words->count ? NULL : "has no \"arguments\" or \"command\"";
}

static const char *read_entry(Arena *arena, const json_t *value, size_t number,
                              Database *database) {
    DatabaseEntry *entry = ARENA_BOX(arena, DatabaseEntry, .number = number);
    entry->directory = copy_string(arena, json_object_get(value, "directory"));
    entry->file = copy_string(arena, json_object_get(value, "file"));
    if (!entry->directory || !entry->file)
        return entry->file ? "has no \"directory\"" : "has no \"file\"";
    entry->directory = path_join(arena, path_directory(arena, database->path), entry->directory);

    const char *fault = read_command(arena, value, &entry->command);
    if (fault)
        return fault;

    const char *file = file_real_path(arena, path_join(arena, entry->directory, entry->file));
    FileEntries *entries = map_get(&database->by_file, file);
    if (!entries) {
        entries = ARENA_NEW(arena, FileEntries);
        map_put(arena, &database->by_file, file, entries);
        vec_push(arena, &database->files, entries);
    }
    vec_push(arena, entries, entry);
    return NULL;
}

static bool read_entries(Arena *arena, const json_t *list, Diagnostics *diags, Database *database) {
    SourceLoc whole_file = {.file = database->path};
    if (!json_is_array(list)) {
        diag_report(diags, DIAG_ERROR, whole_file, "expected an array of compile commands");
        return false;
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *fault = read_entry(arena, json_array_get(list, i), i + 1, database);
        if (fault) {
            diag_report(diags, DIAG_ERROR, whole_file, "entry %zu %s", i + 1, fault);
            return false;
        }
    }
    return true;
}

bool database_read(Arena *arena, const char *path, Diagnostics *diags, Database *database) {
    if (!file_is_regular(path) && !string_ends_with(path, ".json"))
        path = path_join(arena, path, "compile_commands.json");
    *database = (Database){.path = path};
    Text text = text_new(arena);
    if (!compile_read_source(NULL, path, diags, &text))
        return false;

    size_t start = byte_order_mark_length(text.data, text.length);
    json_error_t error;
    json_t *list = json_loadb(text.data + start, text.length - start, 0, &error);
    if (!list) {
        SourceLoc loc = {path, error.line > 0 ? error.line : 0,
                         error.column > 0 ? error.column : 1};
        diag_report(diags, DIAG_ERROR, loc, "%s", error.text);
        return false;
    }
    bool read = read_entries(arena, list, diags, database);
    json_decref(list);
    return read;
}

const FileEntries *database_find(Arena *arena, const Database *database, const char *file) {
    return map_get(&database->by_file, file_real_path(arena, file));
}

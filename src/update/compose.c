#include "update/compose.h"

#include <stdint.h>

#define NOWHERE SIZE_MAX

/* Keeps a longest run of places that never goes backwards, and makes the others NOWHERE. */
static void keep_ascending(Arena *arena, size_t *places, size_t count) {
    size_t *ends = ARENA_ARRAY(arena, size_t, count); /* of the best run of each length */
    size_t *previous = ARENA_ARRAY(arena, size_t, count);
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (places[i] == NOWHERE)
            continue;
        size_t length = 0;
        for (size_t most = longest; length < most;) {
            size_t middle = length + (most - length) / 2;
            if (places[ends[middle]] <= places[i])
                length = middle + 1;
            else
                most = middle;
        }
        previous[i] = length ? ends[length - 1] : NOWHERE;
        ends[length] = i;
        longest += length == longest;
    }
    size_t kept = longest ? ends[longest - 1] : NOWHERE;
    for (size_t i = count; i-- > 0;) {
        if (i == kept)
            kept = previous[i];
        else
            places[i] = NOWHERE;
    }
}

static size_t first_code_line(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->lines.items[i].has_code)
            return test_file_place_for(file, file->lines.items[i].number);
    return file->lines.count;
}

/* For each group, the index of the line that it stands before. */
static const size_t *choose_places(Arena *arena, const TestFile *file, const Sharing *sharing) {
    size_t count = sharing->groups.count;
    size_t *places = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        unsigned line = sharing->groups.items[i].line;
        places[i] = line ? test_file_place_for(file, line) : NOWHERE;
    }
    keep_ascending(arena, places, count);
    for (size_t i = 0; i < count; i++)
        if (places[i] == NOWHERE)
            places[i] = i ? places[i - 1] : first_code_line(file);
    return places;
}

static void write_check(const TestFile *file, const char *indentation, const char *prefix,
                        Check check, Text *out) {
    const char *suffix = directive_suffix(check.kind);
    text_append_bytes(out, indentation, strspn(indentation, " \t"));
    size_t pattern_start = out->length + strlen("// ") + strlen(prefix) + strlen("-LABEL: ");
    text_printf(out, "// %s%s%s:", prefix, *suffix ? "-" : "", suffix);
    while (*check.pattern && out->length < pattern_start)
        text_append_char(out, ' ');
    text_append(out, check.pattern);
    text_append(out, file->ending);
}

static void write_group(const TestFile *file, const char *indentation, const SharedGroup *shared,
                        Text *out) {
    for (size_t i = 0; i < shared->prefixes.count; i++)
        for (size_t j = 0; j < shared->group->checks.count; j++)
            write_check(file, indentation, shared->prefixes.items[i],
                        shared->group->checks.items[j], out);
}

static size_t find_mark(const TestFile *file) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (string_starts_with(file->lines.items[i].text, UPDATE_MARK))
            return i;
    return NOWHERE;
}

void compose_test(const TestFile *file, const Sharing *sharing, const char *mark, Text *out) {
    const size_t *places = choose_places(out->arena, file, sharing);
    size_t marked = find_mark(file), next = 0;
    text_append(out, file->byte_order_mark);
    if (marked == NOWHERE)
        text_printf(out, "%s%s", mark, file->ending);
    for (size_t i = 0; i < file->lines.count; i++) {
        const TestLine *line = &file->lines.items[i];
        for (; next < sharing->groups.count && places[next] == i; next++)
            write_group(file, line->text, &sharing->groups.items[next], out);
        text_printf(out, "%s%s", i == marked ? mark : line->text, line->ending);
    }

    bool has_more = next < sharing->groups.count || sharing->unused_prefixes.count;
    if (has_more && !*vec_last(&file->lines).ending)
        text_append(out, file->ending);
    for (; next < sharing->groups.count; next++)
        write_group(file, "", &sharing->groups.items[next], out);
    /* FileCheck wants a line for every prefix. This one says that no function was left out. */
    for (size_t i = 0; i < sharing->unused_prefixes.count; i++)
        write_check(file, "", sharing->unused_prefixes.items[i],
                    (Check){DIRECTIVE_NOT, "{{^}}define"}, out);
}

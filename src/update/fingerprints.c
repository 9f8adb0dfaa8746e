#include "update/fingerprints.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FINGERPRINT_LENGTH = 5 };

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

void fingerprints_append(const CheckLine *line, Text *record) {
    size_t end = record->length;
    text_printf(record, "%s\n%s\n%s", line->label, directive_suffix(line->check.kind),
                line->check.pattern);
    uint64_t hash = XXH3_64bits(record->data + end, record->length - end);
    text_truncate(record, end);
    for (unsigned i = 0; i < FINGERPRINT_LENGTH; i++, hash /= sizeof digits - 1)
        text_append_char(record, digits[hash % (sizeof digits - 1)]);
}

bool fingerprints_are_well_formed(const char *record) {
    return !record[strspn(record, digits)] && strlen(record) % FINGERPRINT_LENGTH == 0;
}

static void claim(Text *fingerprint, const Map *unclaimed, TestLine *line) {
    text_truncate(fingerprint, 0);
    fingerprints_append(line->directive, fingerprint);
    size_t *count = map_get(unclaimed, fingerprint->data);
    line->is_generated = count && *count;
    if (line->is_generated)
        --*count;
}

void fingerprints_recognize(const char *record, TestFile *file) {
    Arena *arena = arena_create();
    Text fingerprint = text_new(arena);
    Map unclaimed = {0};
    for (; *record; record += FINGERPRINT_LENGTH) {
        const size_t *count = map_get_bytes(&unclaimed, record, FINGERPRINT_LENGTH);
        map_put_bytes(arena, &unclaimed, record, FINGERPRINT_LENGTH,
                      ARENA_BOX(arena, size_t, count ? *count + 1 : 1));
    }
    /* Of two equal lines, the one with update's own spacing is update's. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < file->lines.count; i++) {
            TestLine *line = &file->lines.items[i];
            if (line->is_bare && !line->is_generated &&
                (pass || test_line_has_own_spacing(arena, line)))
                claim(&fingerprint, &unclaimed, line);
        }
    }
    arena_destroy(arena);
}

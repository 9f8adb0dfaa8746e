#include "runner/config_file.h"

#include "support/file.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    bool is_root;
} config_names[] = {
    {"lit.site.cfg.py", true}, {"lit.site.cfg", true},      {"lit.cfg.py", true},
    {"lit.cfg", true},         {"lit.local.cfg.py", false}, {"lit.local.cfg", false},
};

static uint32_t crc_step(uint32_t crc, unsigned char byte) {
    crc ^= (uint32_t)byte << 24;
    for (int bit = 0; bit < 8; bit++)
        crc = crc << 1 ^ (crc >> 31 ? 0x04c11db7 : 0);
    return crc;
}

/* POSIX's cksum: a CRC of the bytes and then of their count. Carriage returns are left out, since a
 * checkout may add them. */
static uint32_t checksum(const char *text) {
    uint32_t crc = 0;
    size_t length = 0;
    for (; *text; text++)
        if (*text != '\r') {
            crc = crc_step(crc, (unsigned char)*text);
            length++;
        }
    for (; length; length >>= 8)
        crc = crc_step(crc, (unsigned char)length);
    return ~crc;
}

static bool declares_defaults(Arena *arena, const char *path) {
    Text text = text_new(arena);
    if (!file_read(path, &text))
        return false;
    char *rest = text.data + byte_order_mark_length(text.data, text.length);
    char *first = strsep(&rest, "\n");
    return rest &&
           string_equal(strsep(&first, "\r"),
                        arena_printf(arena, "# arcrepro-defaults: %" PRIu32, checksum(rest)));
}

static const char *search_folder(Arena *arena, const char *folder, bool all, bool *is_root) {
    for (size_t i = 0; i < COUNT(config_names); i++) {
        const char *path = path_join(arena, folder, config_names[i].name);
        if (!file_is_regular(path))
            continue;
        *is_root |= config_names[i].is_root;
        if (all || !declares_defaults(arena, path))
            return path;
    }
    return NULL;
}

const char *config_file_in(Arena *arena, const char *folder, bool all) {
    return search_folder(arena, folder, all, &(bool){false});
}

static const char *search_upwards(Arena *arena, const char *folder, bool all) {
    for (bool is_root = false;; folder = path_directory(arena, folder)) {
        const char *found = search_folder(arena, folder, all, &is_root);
        if (found || is_root || string_equal(folder, path_directory(arena, folder)))
            return found;
    }
}

const char *config_file_over(Arena *arena, const char *path, bool all) {
    const char *folder = path;
    while (!file_is_folder(folder) && !string_equal(folder, path_directory(arena, folder)))
        folder = path_directory(arena, folder);
    const char *found = search_upwards(arena, file_real_path(arena, folder), all);
    if (found || !file_is_regular(path))
        return found;
    /* A link may lead into a suite. */
    return search_upwards(arena, path_directory(arena, file_real_path(arena, path)), all);
}

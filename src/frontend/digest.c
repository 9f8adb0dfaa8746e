#include "frontend/digest.h"

#include "support/words.h"

#include <string.h>

/* One description of the format serves both directions. */
typedef struct {
    Arena *arena;
    Text *out;        /* when writing */
    const char *next; /* when reading */
} Channel;

static void pass_bytes(Channel *channel, void *bytes, size_t size) {
    if (channel->out) {
        text_append_bytes(channel->out, bytes, size);
    } else {
        memcpy(bytes, channel->next, size);
        channel->next += size;
    }
}

/* The pointer has been passed already, as bytes, and says whether there is a string. */
static void pass_string(Channel *channel, const char **string) {
    if (!*string)
        return;
    if (channel->out) {
        text_append_bytes(channel->out, *string, strlen(*string) + 1);
    } else {
        *string = channel->next;
        channel->next += strlen(*string) + 1;
    }
}

static void *pass_items(Channel *channel, void *items, size_t size) {
    if (!channel->out)
        items = arena_alloc(channel->arena, size);
    if (size)
        pass_bytes(channel, items, size);
    return items;
}

#define PASS_VEC(channel, vec)                                                                     \
    ((vec).items = pass_items((channel), (vec).items, (vec).count * sizeof *(vec).items))

static void pass_headers(Channel *channel, SharedHeaders *headers) {
    pass_bytes(channel, headers, sizeof *headers);
    pass_string(channel, &headers->flags);
    PASS_VEC(channel, headers->includes);
    for (size_t i = 0; i < headers->includes.count; i++) {
        pass_string(channel, &headers->includes.items[i].directive);
        pass_string(channel, &headers->includes.items[i].file);
    }
    PASS_VEC(channel, headers->unseen_words);
    for (size_t i = 0; i < headers->unseen_words.count; i++)
        pass_string(channel, &headers->unseen_words.items[i]);
    PASS_VEC(channel, headers->files);
    for (size_t i = 0; i < headers->files.count; i++)
        pass_string(channel, &headers->files.items[i].name);
    PASS_VEC(channel, headers->warnings);
    for (size_t i = 0; i < headers->warnings.count; i++) {
        pass_string(channel, &headers->warnings.items[i].diagnostic.loc.file);
        pass_string(channel, &headers->warnings.items[i].diagnostic.message);
    }
    PASS_VEC(channel, headers->landmarks);
    for (size_t i = 0; i < headers->landmarks.count; i++) {
        pass_string(channel, &headers->landmarks.items[i].name);
        pass_string(channel, &headers->landmarks.items[i].file);
        pass_string(channel, &headers->landmarks.items[i].text);
    }
}

void digest_write(SharedHeaders *headers, Text *out) {
    pass_headers(&(Channel){.out = out}, headers);
}

static void index_headers(Arena *arena, SharedHeaders *headers) {
    for (size_t i = headers->landmarks.count; i-- > 0;) {
        Landmark *landmark = &headers->landmarks.items[i];
        if (landmark->space == SPACE_NONE)
            continue;
        Map *first = &headers->first_by_name[landmark->space];
        landmark->namesake = map_get(first, landmark->name);
        map_put(arena, first, landmark->name, landmark);
    }
    for (size_t i = 0; i < headers->files.count; i++) {
        const SharedFile *file = &headers->files.items[i];
        map_put_bytes(arena, &headers->files_by_identity, &file->identity, sizeof file->identity,
                      file->name);
        map_put(arena, &headers->files_by_name, file->name, file);
    }
    for (size_t i = 0; i < headers->unseen_words.count; i++)
        map_put(arena, &headers->unseen, headers->unseen_words.items[i], headers);
}

const SharedHeaders *shared_headers_open(Arena *arena, const char *digest, size_t length,
                                         const char *path, bool is_explained) {
    SharedHeaders *headers = ARENA_NEW(arena, SharedHeaders);
    pass_headers(&(Channel){.arena = arena, .next = arena_copy(arena, digest, length)}, headers);
    headers->path = path;
    headers->is_explained = is_explained;
    index_headers(arena, headers);
    return headers;
}

const char *digest_flags(Arena *arena, const CompileOptions *options) {
    return arena_printf(arena, "%u\n%s\n%s", (unsigned)options->language,
                        options->directory ? options->directory : "",
                        words_join(arena, &options->frontend_words));
}

const char *digest_file_name(const SharedHeaders *headers, CXFile file) {
    CXFileUniqueID identity;
    if (!headers || clang_getFileUniqueID(file, &identity) != 0)
        return NULL;
    return map_get_bytes(&headers->files_by_identity, &identity, sizeof identity);
}

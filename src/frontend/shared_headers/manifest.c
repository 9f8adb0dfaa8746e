/* The manifest passes only between processes of one program, so its format is the bytes of each
 * struct, followed by the strings and arrays that it points to. */
#include "frontend/shared_headers/manifest.h"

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
    PASS_VEC(channel, headers->unused_macros);
    for (size_t i = 0; i < headers->unused_macros.count; i++)
        pass_string(channel, &headers->unused_macros.items[i]);
    PASS_VEC(channel, headers->files);
    for (size_t i = 0; i < headers->files.count; i++)
        pass_string(channel, &headers->files.items[i].name);
    PASS_VEC(channel, headers->warnings);
    for (size_t i = 0; i < headers->warnings.count; i++) {
        pass_string(channel, &headers->warnings.items[i].diagnostic.loc.file);
        pass_string(channel, &headers->warnings.items[i].diagnostic.message);
    }
    PASS_VEC(channel, headers->decls);
    for (size_t i = 0; i < headers->decls.count; i++) {
        pass_string(channel, &headers->decls.items[i].name);
        pass_string(channel, &headers->decls.items[i].file);
        pass_string(channel, &headers->decls.items[i].text);
    }
}

void manifest_write(SharedHeaders *headers, Text *out) {
    pass_headers(&(Channel){.out = out}, headers);
}

static void index_headers(Arena *arena, SharedHeaders *headers) {
    for (size_t i = headers->decls.count; i-- > 0;) {
        SharedDecl *entry = &headers->decls.items[i];
        if (entry->space == SPACE_NONE)
            continue;
        Map *first = &headers->first_by_name[entry->space];
        entry->next_of_name = map_get(first, entry->name);
        map_put(arena, first, entry->name, entry);
    }
    for (size_t i = 0; i < headers->files.count; i++) {
        const SharedFile *file = &headers->files.items[i];
        map_put_bytes(arena, &headers->files_by_identity, &file->identity, sizeof file->identity,
                      file->name);
        map_put(arena, &headers->files_by_name, file->name, file);
    }
    for (size_t i = 0; i < headers->unused_macros.count; i++)
        map_put(arena, &headers->unused, headers->unused_macros.items[i], headers);
}

const SharedHeaders *shared_headers_open(Arena *arena, const char *manifest, size_t length,
                                         const char *path, bool is_explained) {
    SharedHeaders *headers = ARENA_NEW(arena, SharedHeaders);
    pass_headers(&(Channel){.arena = arena, .next = arena_copy(arena, manifest, length)}, headers);
    headers->path = path;
    headers->is_explained = is_explained;
    index_headers(arena, headers);
    return headers;
}

const char *manifest_flags(Arena *arena, const CompileOptions *options) {
    return arena_printf(arena, "%u\n%s\n%s", (unsigned)options->language,
                        options->directory ? options->directory : "",
                        words_join(arena, &options->frontend_words));
}

const char *manifest_file_name(const SharedHeaders *headers, CXFile file) {
    CXFileUniqueID identity;
    if (!headers || clang_getFileUniqueID(file, &identity) != 0)
        return NULL;
    return map_get_bytes(&headers->files_by_identity, &identity, sizeof identity);
}

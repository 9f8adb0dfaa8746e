/* A bump allocator over a list of chunks from calloc. Each chunk is twice the size of the last,
 * up to a limit, so a small arena is cheap and a large one seldom calls malloc. */
#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* To ASan a chunk is one allocation, unless it is told which bytes have been handed out. */
#ifdef __has_feature
#define HAS_ASAN __has_feature(address_sanitizer)
#else
#define HAS_ASAN 0
#endif
#if HAS_ASAN || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GUARD_SIZE = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { GUARD_SIZE = 0 };
#endif

enum { FIRST_CHUNK_SIZE = 8 * 1024, LARGEST_CHUNK_SIZE = 1024 * 1024 };

typedef struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    Chunk *chunks;
    char *next;
    size_t room;
    size_t next_chunk_size;
};

static void *allocate_or_abort(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("arcrepro: error: out of memory\n", stderr);
        abort();
    }
    return memory;
}

Arena *arena_create(void) {
    Arena *arena = allocate_or_abort(sizeof *arena);
    arena->next_chunk_size = FIRST_CHUNK_SIZE;
    return arena;
}

void arena_destroy(Arena *arena) {
    if (!arena)
        return;
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    free(arena);
}

static char *add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = allocate_or_abort(sizeof *chunk + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

/* One request for all the pages of a large chunk costs less than a fault for each. */
static void map_pages(char *bytes, size_t size) {
#ifdef MADV_POPULATE_WRITE
    size_t skipped = -(uintptr_t)bytes % (size_t)getpagesize();
    if (size >= LARGEST_CHUNK_SIZE / 2)
        madvise(bytes + skipped, size - skipped, MADV_POPULATE_WRITE);
#else
    (void)bytes, (void)size;
#endif
}

void *arena_alloc(Arena *arena, size_t size) {
    const size_t alignment = alignof(max_align_t);
    size_t taken = size ? (size + GUARD_SIZE + alignment - 1) & ~(alignment - 1) : alignment;
    if (taken > arena->room) {
        /* A large request gets its own chunk, so the current one keeps its room. */
        if (taken > arena->next_chunk_size / 4)
            return add_chunk(arena, size);
        arena->room = arena->next_chunk_size;
        arena->next = add_chunk(arena, arena->room);
        map_pages(arena->next, arena->room);
        ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
        if (arena->next_chunk_size < LARGEST_CHUNK_SIZE)
            arena->next_chunk_size *= 2;
    }
    void *memory = arena->next;
    arena->next += taken;
    arena->room -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(Arena *arena, const char *string) {
    return arena_strndup(arena, string, strlen(string));
}

char *arena_strndup(Arena *arena, const char *bytes, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(small, sizeof small, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    char *string = arena_alloc(arena, length + 1);
    if (length < sizeof small)
        memcpy(string, small, length);
    else
        vsnprintf(string, length + 1, format, again);
    va_end(again);
    return string;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}

/* Darwin's questions about the heap, and its zones. */
#pragma once

#include <stddef.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

typedef struct _malloc_zone_t malloc_zone_t;

typedef struct malloc_statistics_t {
    unsigned blocks_in_use;
    size_t size_in_use, max_size_in_use, size_allocated;
} malloc_statistics_t;

size_t malloc_size(const void *);
size_t malloc_good_size(size_t);

malloc_zone_t *malloc_default_zone(void);
malloc_zone_t *malloc_zone_from_ptr(const void *);
malloc_zone_t *malloc_create_zone(size_t start_size, unsigned flags);
void malloc_destroy_zone(malloc_zone_t *);
const char *malloc_get_zone_name(malloc_zone_t *);
void malloc_set_zone_name(malloc_zone_t *, const char *);
void malloc_zone_statistics(malloc_zone_t *, malloc_statistics_t *);

void *malloc_zone_malloc(malloc_zone_t *, size_t);
void *malloc_zone_calloc(malloc_zone_t *, size_t count, size_t size);
void *malloc_zone_memalign(malloc_zone_t *, size_t alignment, size_t size);
void *malloc_zone_realloc(malloc_zone_t *, void *, size_t);
void malloc_zone_free(malloc_zone_t *, void *);

__END_DECLS

#include "support/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_HEAP = 256 << 20, LARGEST_RESERVE = 2000 << 20, USUAL_TOP_PAD = 128 << 10 };
enum { STEP = 1 << 20, MOST_STEPS = 64 };

/* The advice holds for existing addresses only, so the heap is first made to grow in one go. */
void heap_expect(size_t bytes) {
    if (bytes < LARGE_HEAP)
        return;
    char *start = sbrk(0);
    void *volatile blocks[MOST_STEPS];
    size_t count = 0;
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_TOP_PAD, bytes < LARGEST_RESERVE ? (int)bytes : LARGEST_RESERVE);
    while (count < MOST_STEPS && sbrk(0) == start)
        blocks[count++] = malloc(STEP);
    mallopt(M_TOP_PAD, USUAL_TOP_PAD);
    while (count)
        free(blocks[--count]);
    start -= (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}

#include "support/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 * 1024 * 1024,
    RESERVE = 256 * HUGE_PAGE,      /* of addresses; only what is used takes memory */
    LARGEST_BLOCK = 16 * HUGE_PAGE, /* that glibc will take from the heap */
    USUAL_PAD = 128 * 1024,
};

/* Advice holds only for what is mapped already, so the heap is made to grow at once. */
void heap_expect_growth(void) {
    uintptr_t start = ((uintptr_t)sbrk(0) / HUGE_PAGE + 2) * HUGE_PAGE;
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, RESERVE);
    void *volatile block = malloc(LARGEST_BLOCK / 2);
    free(block);
    mallopt(M_TOP_PAD, USUAL_PAD);
    uintptr_t end = (uintptr_t)sbrk(0);
    if (end > start)
        madvise((void *)start, end - start, MADV_HUGEPAGE);
}

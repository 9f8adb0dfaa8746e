/* Tuning of the C library's allocator, for a process that is ours alone. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

/* Asks for huge pages beyond the next few megabytes of the heap, as faulting small ones in takes a
 * seventh of a large compilation. The heap is then no longer given back. */
void heap_expect_growth(void);

#endif

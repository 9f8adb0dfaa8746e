/* Advice to malloc, for a process that is given over to one large job. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <stddef.h>

/* If that is hundreds of megabytes, asks for huge pages: faults and TLB misses would otherwise take
 * a growing share of the time. Only what is used becomes resident, and failure changes nothing. */
void heap_expect(size_t bytes);

#endif

/* Priority queues of pointers. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef struct __CFBinaryHeap *CFBinaryHeapRef;

typedef struct {
    CFIndex version;
    const void *(*retain)(CFAllocatorRef, const void *);
    void (*release)(CFAllocatorRef, const void *);
    CFStringRef (*copyDescription)(const void *);
    CFComparatorFunction compare;
} CFBinaryHeapCallBacks;

CF_IMPLICIT_BRIDGING_ENABLED

CFBinaryHeapRef CFBinaryHeapCreate(CFAllocatorRef, CFIndex capacity, const CFBinaryHeapCallBacks *,
                                   const void *context);
CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef);
const void *CFBinaryHeapGetMinimum(CFBinaryHeapRef);
Boolean CFBinaryHeapGetMinimumIfPresent(CFBinaryHeapRef, const void **);
void CFBinaryHeapAddValue(CFBinaryHeapRef, const void *);
void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef);
void CFBinaryHeapRemoveAllValues(CFBinaryHeapRef);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

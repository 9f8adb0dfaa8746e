/* Darwin's older atomic operations and spin locks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

/* Each operation comes with and without a memory barrier. */
#define ARCREPRO_ATOMIC(Result, name, ...)                                                         \
    Result OSAtomic##name(__VA_ARGS__);                                                            \
    Result OSAtomic##name##Barrier(__VA_ARGS__)

ARCREPRO_ATOMIC(int32_t, Increment32, volatile int32_t *);
ARCREPRO_ATOMIC(int64_t, Increment64, volatile int64_t *);
ARCREPRO_ATOMIC(int32_t, Decrement32, volatile int32_t *);
ARCREPRO_ATOMIC(int64_t, Decrement64, volatile int64_t *);
ARCREPRO_ATOMIC(int32_t, Add32, int32_t, volatile int32_t *);
ARCREPRO_ATOMIC(int64_t, Add64, int64_t, volatile int64_t *);
ARCREPRO_ATOMIC(int32_t, And32, uint32_t, volatile uint32_t *);
ARCREPRO_ATOMIC(int32_t, Or32, uint32_t, volatile uint32_t *);
ARCREPRO_ATOMIC(int32_t, And32Orig, uint32_t, volatile uint32_t *);
ARCREPRO_ATOMIC(int32_t, Or32Orig, uint32_t, volatile uint32_t *);
ARCREPRO_ATOMIC(bool, CompareAndSwap32, int32_t, int32_t, volatile int32_t *);
ARCREPRO_ATOMIC(bool, CompareAndSwap64, int64_t, int64_t, volatile int64_t *);
ARCREPRO_ATOMIC(bool, CompareAndSwapInt, int, int, volatile int *);
ARCREPRO_ATOMIC(bool, CompareAndSwapLong, long, long, volatile long *);
ARCREPRO_ATOMIC(bool, CompareAndSwapPtr, void *, void *, void *volatile *);
#undef ARCREPRO_ATOMIC

void OSMemoryBarrier(void);

typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0
void OSSpinLockLock(volatile OSSpinLock *);
bool OSSpinLockTry(volatile OSSpinLock *);
void OSSpinLockUnlock(volatile OSSpinLock *);

__END_DECLS

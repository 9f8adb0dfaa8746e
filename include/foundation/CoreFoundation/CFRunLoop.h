/* Run loops and their observers. */
#pragma once

#include <CoreFoundation/CFDate.h>

CF_EXTERN_C_BEGIN

typedef struct __CFRunLoop *CFRunLoopRef;
typedef struct __CFRunLoopObserver *CFRunLoopObserverRef;
typedef CFStringRef CFRunLoopMode;

typedef enum : SInt32 {
    kCFRunLoopRunFinished = 1,
    kCFRunLoopRunStopped,
    kCFRunLoopRunTimedOut,
    kCFRunLoopRunHandledSource,
} CFRunLoopRunResult;

typedef CF_OPTIONS(CFOptionFlags, CFRunLoopActivity) {
    kCFRunLoopEntry = 1 << 0,
    kCFRunLoopBeforeTimers = 1 << 1,
    kCFRunLoopBeforeSources = 1 << 2,
    kCFRunLoopBeforeWaiting = 1 << 5,
    kCFRunLoopAfterWaiting = 1 << 6,
    kCFRunLoopExit = 1 << 7,
    kCFRunLoopAllActivities = 0xFFFFFFF,
};

extern const CFRunLoopMode kCFRunLoopDefaultMode, kCFRunLoopCommonModes;

CF_IMPLICIT_BRIDGING_ENABLED

CFRunLoopRef CFRunLoopGetCurrent(void);
CFRunLoopRef CFRunLoopGetMain(void);
void CFRunLoopRun(void);
CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode, CFTimeInterval, Boolean only_one_source);
void CFRunLoopStop(CFRunLoopRef);
void CFRunLoopWakeUp(CFRunLoopRef);
void CFRunLoopAddObserver(CFRunLoopRef, CFRunLoopObserverRef, CFRunLoopMode);
void CFRunLoopRemoveObserver(CFRunLoopRef, CFRunLoopObserverRef, CFRunLoopMode);
void CFRunLoopObserverInvalidate(CFRunLoopObserverRef);

#ifdef __BLOCKS__
void CFRunLoopPerformBlock(CFRunLoopRef, CFTypeRef mode, void (^)(void));
CFRunLoopObserverRef CFRunLoopObserverCreateWithHandler(CFAllocatorRef, CFOptionFlags activities,
                                                        Boolean repeats, CFIndex order,
                                                        void (^)(CFRunLoopObserverRef,
                                                                 CFRunLoopActivity));
#endif

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

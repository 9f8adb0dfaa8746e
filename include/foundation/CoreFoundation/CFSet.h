/* Sets of pointers. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef const struct __CFSet *CFSetRef;
typedef struct __CFSet *CFMutableSetRef;

typedef const void *(*CFSetRetainCallBack)(CFAllocatorRef, const void *);
typedef void (*CFSetReleaseCallBack)(CFAllocatorRef, const void *);
typedef CFStringRef (*CFSetCopyDescriptionCallBack)(const void *);
typedef Boolean (*CFSetEqualCallBack)(const void *, const void *);
typedef CFHashCode (*CFSetHashCallBack)(const void *);
typedef void (*CFSetApplierFunction)(const void *, void *context);

typedef struct {
    CFIndex version;
    CFSetRetainCallBack retain;
    CFSetReleaseCallBack release;
    CFSetCopyDescriptionCallBack copyDescription;
    CFSetEqualCallBack equal;
    CFSetHashCallBack hash;
} CFSetCallBacks;

extern const CFSetCallBacks kCFTypeSetCallBacks, kCFCopyStringSetCallBacks;

CF_IMPLICIT_BRIDGING_ENABLED

CFTypeID CFSetGetTypeID(void);
CFSetRef CFSetCreate(CFAllocatorRef, const void **, CFIndex count, const CFSetCallBacks *);
CFSetRef CFSetCreateCopy(CFAllocatorRef, CFSetRef);
CFMutableSetRef CFSetCreateMutable(CFAllocatorRef, CFIndex capacity, const CFSetCallBacks *);
CFMutableSetRef CFSetCreateMutableCopy(CFAllocatorRef, CFIndex capacity, CFSetRef);

CFIndex CFSetGetCount(CFSetRef);
Boolean CFSetContainsValue(CFSetRef, const void *);
const void *CFSetGetValue(CFSetRef, const void *);
void CFSetGetValues(CFSetRef, const void **);
void CFSetApplyFunction(CFSetRef, CFSetApplierFunction, void *context);

void CFSetAddValue(CFMutableSetRef, const void *);
void CFSetSetValue(CFMutableSetRef, const void *);
void CFSetRemoveValue(CFMutableSetRef, const void *);
void CFSetRemoveAllValues(CFMutableSetRef);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

/* Hash tables from pointers to pointers. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef const struct __CFDictionary *CFDictionaryRef;
typedef struct __CFDictionary *CFMutableDictionaryRef;

typedef const void *(*CFDictionaryRetainCallBack)(CFAllocatorRef, const void *);
typedef void (*CFDictionaryReleaseCallBack)(CFAllocatorRef, const void *);
typedef CFStringRef (*CFDictionaryCopyDescriptionCallBack)(const void *);
typedef Boolean (*CFDictionaryEqualCallBack)(const void *, const void *);
typedef CFHashCode (*CFDictionaryHashCallBack)(const void *);
typedef void (*CFDictionaryApplierFunction)(const void *key, const void *, void *context);

typedef struct {
    CFIndex version;
    CFDictionaryRetainCallBack retain;
    CFDictionaryReleaseCallBack release;
    CFDictionaryCopyDescriptionCallBack copyDescription;
    CFDictionaryEqualCallBack equal;
    CFDictionaryHashCallBack hash;
} CFDictionaryKeyCallBacks;

typedef struct {
    CFIndex version;
    CFDictionaryRetainCallBack retain;
    CFDictionaryReleaseCallBack release;
    CFDictionaryCopyDescriptionCallBack copyDescription;
    CFDictionaryEqualCallBack equal;
} CFDictionaryValueCallBacks;

extern const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks,
    kCFCopyStringDictionaryKeyCallBacks;
extern const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks;

CF_IMPLICIT_BRIDGING_ENABLED

CFTypeID CFDictionaryGetTypeID(void);
CFDictionaryRef CFDictionaryCreate(CFAllocatorRef, const void **keys, const void **values,
                                   CFIndex count, const CFDictionaryKeyCallBacks *,
                                   const CFDictionaryValueCallBacks *);
CFDictionaryRef CFDictionaryCreateCopy(CFAllocatorRef, CFDictionaryRef);
CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef, CFIndex capacity,
                                                 const CFDictionaryKeyCallBacks *,
                                                 const CFDictionaryValueCallBacks *);
CFMutableDictionaryRef CFDictionaryCreateMutableCopy(CFAllocatorRef, CFIndex capacity,
                                                     CFDictionaryRef);

CFIndex CFDictionaryGetCount(CFDictionaryRef);
Boolean CFDictionaryContainsKey(CFDictionaryRef, const void *key);
Boolean CFDictionaryContainsValue(CFDictionaryRef, const void *);
const void *CFDictionaryGetValue(CFDictionaryRef, const void *key);
Boolean CFDictionaryGetValueIfPresent(CFDictionaryRef, const void *key, const void **);
void CFDictionaryGetKeysAndValues(CFDictionaryRef, const void **keys, const void **values);
void CFDictionaryApplyFunction(CFDictionaryRef, CFDictionaryApplierFunction, void *context);

void CFDictionaryAddValue(CFMutableDictionaryRef, const void *key, const void *);
void CFDictionarySetValue(CFMutableDictionaryRef, const void *key, const void *);
void CFDictionaryReplaceValue(CFMutableDictionaryRef, const void *key, const void *);
void CFDictionaryRemoveValue(CFMutableDictionaryRef, const void *key);
void CFDictionaryRemoveAllValues(CFMutableDictionaryRef);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

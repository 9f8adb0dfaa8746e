/* The part of Core Foundation that Objective-C code reaches for most: memory management, bridging
 * and the basic collections. */
#pragma once

#include <Availability.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned char Boolean;
typedef uint8_t UInt8, Byte;
typedef uint16_t UInt16, UniChar;
typedef uint32_t UInt32;
typedef uint64_t UInt64;
typedef int8_t SInt8;
typedef int16_t SInt16;
typedef int32_t SInt32, OSStatus;
typedef int64_t SInt64;
typedef long CFIndex;
typedef unsigned long CFTypeID, CFHashCode, CFOptionFlags;
typedef double CFTimeInterval, CFAbsoluteTime;
typedef struct {
    CFIndex location, length;
} CFRange;
typedef enum : CFIndex {
    kCFCompareLessThan = -1,
    kCFCompareEqualTo,
    kCFCompareGreaterThan,
} CFComparisonResult;
enum { kNilOptions = 0 };

#define CF_EXPORT extern
#define CF_INLINE static inline __attribute__((always_inline))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CFSTR(text) ((CFStringRef)__builtin___CFStringMakeConstantString(text))

typedef const void *CFTypeRef;
typedef const struct __CFAllocator *CFAllocatorRef;
typedef const struct __CFString *CFStringRef;
typedef const struct __CFArray *CFArrayRef;
typedef struct __CFArray *CFMutableArrayRef;
typedef const struct __CFDictionary *CFDictionaryRef;
typedef struct __CFDictionary *CFMutableDictionaryRef;
typedef const struct __CFSet *CFSetRef;
typedef struct __CFSet *CFMutableSetRef;
typedef const struct __CFData *CFDataRef;
typedef const struct __CFDate *CFDateRef;
typedef const struct __CFNumber *CFNumberRef;
typedef const struct __CFBoolean *CFBooleanRef;
typedef const struct __CFNull *CFNullRef;
typedef const struct __CFUUID *CFUUIDRef;

/* How a collection retains, releases, describes, compares and hashes what it holds. */
#define ARCREPRO_CALLBACKS                                                                         \
    CFIndex version;                                                                               \
    const void *(*retain)(CFAllocatorRef, const void *);                                           \
    void (*release)(CFAllocatorRef, const void *);                                                 \
    CFStringRef (*copyDescription)(const void *);                                                  \
    Boolean (*equal)(const void *, const void *)
typedef struct {
    ARCREPRO_CALLBACKS;
} CFArrayCallBacks, CFDictionaryValueCallBacks;
typedef struct {
    ARCREPRO_CALLBACKS;
    CFHashCode (*hash)(const void *);
} CFSetCallBacks, CFDictionaryKeyCallBacks;
#undef ARCREPRO_CALLBACKS

extern const CFAllocatorRef kCFAllocatorDefault;
extern const CFNullRef kCFNull;
extern const CFBooleanRef kCFBooleanTrue, kCFBooleanFalse;
extern const CFArrayCallBacks kCFTypeArrayCallBacks;
extern const CFSetCallBacks kCFTypeSetCallBacks;
extern const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks;
extern const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks;
static const CFIndex kCFNotFound = -1;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length) {
    return (CFRange){location, length};
}

CFTypeRef CFRetain(CFTypeRef);
CFTypeRef CFAutorelease(CFTypeRef);
void CFRelease(CFTypeRef);

/* These follow the naming conventions, so ARC needs no bridge around them. */
#pragma clang arc_cf_code_audited begin

Boolean CFEqual(CFTypeRef, CFTypeRef);
CFHashCode CFHash(CFTypeRef);
CFStringRef CFCopyDescription(CFTypeRef);
CFTypeID CFGetTypeID(CFTypeRef);
CFTypeID CFBooleanGetTypeID(void);
CFAllocatorRef CFAllocatorGetDefault(void);
CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);
CFIndex CFStringGetLength(CFStringRef);
CFUUIDRef CFUUIDCreate(CFAllocatorRef);
CFStringRef CFUUIDCreateString(CFAllocatorRef, CFUUIDRef);

CFMutableArrayRef CFArrayCreateMutable(CFAllocatorRef, CFIndex capacity, const CFArrayCallBacks *);
CFIndex CFArrayGetCount(CFArrayRef);
const void *CFArrayGetValueAtIndex(CFArrayRef, CFIndex);
void CFArrayAppendValue(CFMutableArrayRef, const void *);
void CFArrayRemoveValueAtIndex(CFMutableArrayRef, CFIndex);
void CFArrayApplyFunction(CFArrayRef, CFRange, void (*)(const void *, void *), void *context);

CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef, CFIndex capacity,
                                                 const CFDictionaryKeyCallBacks *,
                                                 const CFDictionaryValueCallBacks *);
CFIndex CFDictionaryGetCount(CFDictionaryRef);
const void *CFDictionaryGetValue(CFDictionaryRef, const void *key);
void CFDictionarySetValue(CFMutableDictionaryRef, const void *key, const void *);
void CFDictionaryRemoveValue(CFMutableDictionaryRef, const void *key);
void CFDictionaryRemoveAllValues(CFMutableDictionaryRef);
void CFDictionaryApplyFunction(CFDictionaryRef, void (*)(const void *, const void *, void *),
                               void *context);

CFMutableSetRef CFSetCreateMutable(CFAllocatorRef, CFIndex capacity, const CFSetCallBacks *);
Boolean CFSetContainsValue(CFSetRef, const void *);
void CFSetAddValue(CFMutableSetRef, const void *);
void CFSetRemoveValue(CFMutableSetRef, const void *);

CFComparisonResult CFDateCompare(CFDateRef, CFDateRef, void *context);

typedef struct __CFBinaryHeap *CFBinaryHeapRef;
typedef struct {
    CFIndex version;
    const void *(*retain)(CFAllocatorRef, const void *);
    void (*release)(CFAllocatorRef, const void *);
    CFStringRef (*copyDescription)(const void *);
    CFComparisonResult (*compare)(const void *, const void *, void *context);
} CFBinaryHeapCallBacks;
CFBinaryHeapRef CFBinaryHeapCreate(CFAllocatorRef, CFIndex capacity, const CFBinaryHeapCallBacks *,
                                   const void *context);
CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef);
Boolean CFBinaryHeapGetMinimumIfPresent(CFBinaryHeapRef, const void **);
void CFBinaryHeapAddValue(CFBinaryHeapRef, const void *);
void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef);

#pragma clang arc_cf_code_audited end

#if __has_feature(objc_arc)
CF_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) {
    return (__bridge_retained CFTypeRef)object;
}

CF_INLINE id CFBridgingRelease(CF_CONSUMED CFTypeRef object) {
    return (__bridge_transfer id)object;
}
#endif

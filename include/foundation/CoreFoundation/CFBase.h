/* Core Foundation's basic types, its annotations, and the counting and bridging of references. */
#pragma once

#include <Availability.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

#define CF_EXTERN_C_BEGIN __BEGIN_DECLS
#define CF_EXTERN_C_END __END_DECLS
#define CF_EXPORT ARCREPRO_EXTERN
#define CF_INLINE static inline __attribute__((always_inline))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_RELEASES_ARGUMENT __attribute__((cf_consumed))
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_NOESCAPE __attribute__((noescape))
#define CF_BRIDGED_TYPE(name) __attribute__((objc_bridge(name)))
#define CF_BRIDGED_MUTABLE_TYPE(name) __attribute__((objc_bridge_mutable(name)))
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define CF_SWIFT_NAME(...)

/* Functions between these follow the naming conventions, so ARC needs no bridge for what they
 * return without owning it. */
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")

/* Each follows `typedef`. C++ would not let an enumeration take the union of two options. */
#define CF_ENUM(type, name)                                                                        \
    enum name : type name;                                                                         \
    enum name : type
#ifdef __cplusplus
#define CF_OPTIONS(type, name)                                                                     \
    type name;                                                                                     \
    enum : type
#else
#define CF_OPTIONS CF_ENUM
#endif

CF_EXTERN_C_BEGIN

typedef unsigned char Boolean;
typedef uint8_t UInt8, Byte;
typedef uint16_t UInt16, UniChar, UTF16Char;
typedef uint32_t UInt32, UTF32Char, FourCharCode, OSType;
typedef uint64_t UInt64;
typedef int8_t SInt8;
typedef int16_t SInt16;
typedef int32_t SInt32, OSStatus;
typedef int64_t SInt64;
typedef float Float32;
typedef double Float64;
typedef long CFIndex;
typedef unsigned long CFTypeID, CFHashCode, CFOptionFlags;
typedef struct {
    CFIndex location, length;
} CFRange;
typedef enum : CFIndex {
    kCFCompareLessThan = -1,
    kCFCompareEqualTo,
    kCFCompareGreaterThan,
} CFComparisonResult;
typedef CFComparisonResult (*CFComparatorFunction)(const void *, const void *, void *context);
enum { kNilOptions = 0, noErr = 0 };

typedef const void *CFTypeRef;
typedef CFTypeRef CFPropertyListRef;
typedef const struct __CFAllocator *CFAllocatorRef;
typedef const struct __CFString *CFStringRef;
typedef struct __CFString *CFMutableStringRef;
typedef const struct __CFNull *CFNullRef;

extern const CFAllocatorRef kCFAllocatorDefault, kCFAllocatorSystemDefault, kCFAllocatorMalloc,
    kCFAllocatorNull;
extern const CFNullRef kCFNull;
static const CFIndex kCFNotFound = -1;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length) {
    return (CFRange){location, length};
}

CFTypeRef CFRetain(CFTypeRef);
CFTypeRef CFAutorelease(CF_CONSUMED CFTypeRef);
void CFRelease(CFTypeRef);

CF_IMPLICIT_BRIDGING_ENABLED

Boolean CFEqual(CFTypeRef, CFTypeRef);
CFHashCode CFHash(CFTypeRef);
CFIndex CFGetRetainCount(CFTypeRef);
CFStringRef CFCopyDescription(CFTypeRef);
CFTypeID CFGetTypeID(CFTypeRef);
CFTypeID CFNullGetTypeID(void);
CFAllocatorRef CFGetAllocator(CFTypeRef);
CFAllocatorRef CFAllocatorGetDefault(void);
void CFShow(CFTypeRef);

CF_IMPLICIT_BRIDGING_DISABLED

#if __has_feature(objc_arc)
CF_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) {
    return (__bridge_retained CFTypeRef)object;
}

CF_INLINE id CFBridgingRelease(CF_CONSUMED CFTypeRef object) {
    return (__bridge_transfer id)object;
}
#elif defined __OBJC__
CF_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) {
    return object ? CFRetain((CFTypeRef)object) : NULL;
}

CF_INLINE id CFBridgingRelease(CF_CONSUMED CFTypeRef object) {
    return object ? (id)CFAutorelease(object) : (id)0;
}
#endif

CF_EXTERN_C_END

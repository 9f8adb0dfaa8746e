/* Sequences of bytes. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef const struct __CFData *CFDataRef;
typedef struct __CFData *CFMutableDataRef;

CF_IMPLICIT_BRIDGING_ENABLED

CFTypeID CFDataGetTypeID(void);
CFDataRef CFDataCreate(CFAllocatorRef, const UInt8 *, CFIndex length);
CFDataRef CFDataCreateWithBytesNoCopy(CFAllocatorRef, const UInt8 *, CFIndex length,
                                      CFAllocatorRef deallocator);
CFDataRef CFDataCreateCopy(CFAllocatorRef, CFDataRef);
CFMutableDataRef CFDataCreateMutable(CFAllocatorRef, CFIndex capacity);

CFIndex CFDataGetLength(CFDataRef);
const UInt8 *CFDataGetBytePtr(CFDataRef);
void CFDataGetBytes(CFDataRef, CFRange, UInt8 *);

UInt8 *CFDataGetMutableBytePtr(CFMutableDataRef);
void CFDataSetLength(CFMutableDataRef, CFIndex);
void CFDataAppendBytes(CFMutableDataRef, const UInt8 *, CFIndex length);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

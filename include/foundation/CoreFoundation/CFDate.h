/* Moments, in seconds from the start of 2001. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef const struct __CFDate *CFDateRef;
typedef double CFTimeInterval, CFAbsoluteTime;

extern const CFTimeInterval kCFAbsoluteTimeIntervalSince1970;

CF_IMPLICIT_BRIDGING_ENABLED

CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);
CFTypeID CFDateGetTypeID(void);
CFDateRef CFDateCreate(CFAllocatorRef, CFAbsoluteTime);
CFAbsoluteTime CFDateGetAbsoluteTime(CFDateRef);
CFTimeInterval CFDateGetTimeIntervalSinceDate(CFDateRef, CFDateRef);
CFComparisonResult CFDateCompare(CFDateRef, CFDateRef, void *context);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

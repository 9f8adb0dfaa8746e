/* Unique identifiers. */
#pragma once

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN

typedef const struct __CFUUID *CFUUIDRef;

CF_IMPLICIT_BRIDGING_ENABLED

CFUUIDRef CFUUIDCreate(CFAllocatorRef);
CFUUIDRef CFUUIDCreateFromString(CFAllocatorRef, CFStringRef);
CFStringRef CFUUIDCreateString(CFAllocatorRef, CFUUIDRef);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

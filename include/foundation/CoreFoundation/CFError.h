/* Errors. */
#pragma once

#include <CoreFoundation/CFDictionary.h>

CF_EXTERN_C_BEGIN

typedef struct __CFError *CFErrorRef;

CF_IMPLICIT_BRIDGING_ENABLED

CFErrorRef CFErrorCreate(CFAllocatorRef, CFStringRef domain, CFIndex code, CFDictionaryRef info);
CFStringRef CFErrorGetDomain(CFErrorRef);
CFIndex CFErrorGetCode(CFErrorRef);
CFStringRef CFErrorCopyDescription(CFErrorRef);
CFDictionaryRef CFErrorCopyUserInfo(CFErrorRef);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

/* Strings and their encodings. */
#pragma once

#include <CoreFoundation/CFDictionary.h>

CF_EXTERN_C_BEGIN

#define CFSTR(text) ((CFStringRef)__builtin___CFStringMakeConstantString(text))

typedef UInt32 CFStringEncoding;
enum : CFStringEncoding {
    kCFStringEncodingMacRoman = 0,
    kCFStringEncodingUnicode = 0x100,
    kCFStringEncodingUTF16 = 0x100,
    kCFStringEncodingISOLatin1 = 0x201,
    kCFStringEncodingWindowsLatin1 = 0x500,
    kCFStringEncodingASCII = 0x600,
    kCFStringEncodingUTF8 = 0x8000100,
    kCFStringEncodingUTF32 = 0xC000100,
    kCFStringEncodingUTF16BE = 0x10000100,
    kCFStringEncodingUTF16LE = 0x14000100,
    kCFStringEncodingInvalidId = 0xFFFFFFFF,
};

typedef CF_OPTIONS(CFOptionFlags, CFStringCompareFlags) {
    kCFCompareCaseInsensitive = 1,
    kCFCompareBackwards = 4,
    kCFCompareAnchored = 8,
    kCFCompareNonliteral = 16,
    kCFCompareLocalized = 32,
    kCFCompareNumerically = 64,
};

CF_IMPLICIT_BRIDGING_ENABLED

CFTypeID CFStringGetTypeID(void);
CFStringRef CFStringCreateCopy(CFAllocatorRef, CFStringRef);
CFStringRef CFStringCreateWithCString(CFAllocatorRef, const char *, CFStringEncoding);
CFStringRef CFStringCreateWithBytes(CFAllocatorRef, const UInt8 *, CFIndex length, CFStringEncoding,
                                    Boolean is_external);
CFStringRef CFStringCreateWithCharacters(CFAllocatorRef, const UniChar *, CFIndex length);
CFStringRef CFStringCreateWithSubstring(CFAllocatorRef, CFStringRef, CFRange);
CFStringRef CFStringCreateWithFormat(CFAllocatorRef, CFDictionaryRef options, CFStringRef, ...);
CFMutableStringRef CFStringCreateMutable(CFAllocatorRef, CFIndex capacity);
CFMutableStringRef CFStringCreateMutableCopy(CFAllocatorRef, CFIndex capacity, CFStringRef);

CFIndex CFStringGetLength(CFStringRef);
UniChar CFStringGetCharacterAtIndex(CFStringRef, CFIndex);
void CFStringGetCharacters(CFStringRef, CFRange, UniChar *);
const UniChar *CFStringGetCharactersPtr(CFStringRef);
Boolean CFStringGetCString(CFStringRef, char *, CFIndex capacity, CFStringEncoding);
const char *CFStringGetCStringPtr(CFStringRef, CFStringEncoding);
CFIndex CFStringGetBytes(CFStringRef, CFRange, CFStringEncoding, UInt8 replacement,
                         Boolean is_external, UInt8 *, CFIndex capacity, CFIndex *used);
CFComparisonResult CFStringCompare(CFStringRef, CFStringRef, CFStringCompareFlags);
CFRange CFStringFind(CFStringRef, CFStringRef, CFStringCompareFlags);
Boolean CFStringHasPrefix(CFStringRef, CFStringRef);
Boolean CFStringHasSuffix(CFStringRef, CFStringRef);

void CFStringAppend(CFMutableStringRef, CFStringRef);
void CFStringAppendCharacters(CFMutableStringRef, const UniChar *, CFIndex length);
void CFStringAppendCString(CFMutableStringRef, const char *, CFStringEncoding);
void CFStringTrimWhitespace(CFMutableStringRef);

CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding);
CFStringEncoding CFStringConvertIANACharSetNameToEncoding(CFStringRef);
CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding);
CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long);
unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXTERN_C_END

/* Macros that annotate declarations. Those for Swift's benefit mean nothing here. */
#pragma once

#import <Foundation/NSObjCRuntime.h>
#include <sys/cdefs.h>

#undef FOUNDATION_EXPORT
#define FOUNDATION_EXPORT ARCREPRO_EXTERN
#define FOUNDATION_EXTERN ARCREPRO_EXTERN
#define FOUNDATION_IMPORT ARCREPRO_EXTERN
#define FOUNDATION_STATIC_INLINE static inline
#undef NS_INLINE
#define NS_INLINE static inline __attribute__((always_inline))

#define NS_NOESCAPE __attribute__((noescape))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self, ns_returns_retained))
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define NS_CLOSED_ENUM NS_ENUM
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#define NS_NONATOMIC_IOSONLY atomic

#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_ASYNC(...)
#define NS_SWIFT_ASYNC_NAME(...)
#define NS_SWIFT_DISABLE_ASYNC
#define NS_SWIFT_NONISOLATED
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

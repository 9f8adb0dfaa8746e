/* The Objective-C runtime that -fobjc-runtime= names, and what each version of it offers. */
#ifndef OPTIONS_OBJC_RUNTIME_H
#define OPTIONS_OBJC_RUNTIME_H

#include "options/version.h"

typedef enum {
    OBJC_RUNTIME_MACOSX,
    OBJC_RUNTIME_IOS, /* also tvOS and visionOS */
    OBJC_RUNTIME_WATCHOS,
    OBJC_RUNTIME_GNUSTEP,
    OBJC_RUNTIME_OBJFW,
} ObjcRuntimeKind;

typedef struct {
    ObjcRuntimeKind kind;
    Version version;
} ObjcRuntime;

typedef enum {
    RUNTIME_HAS_NATIVE_ARC,   /* otherwise ARC's entry points are weak imports */
    RUNTIME_HAS_WEAK,         /* __weak, without -fobjc-runtime-has-weak */
    RUNTIME_HAS_UNSAFE_CLAIM, /* objc_unsafeClaimAutoreleasedReturnValue */
    RUNTIME_HAS_ALLOC,        /* objc_alloc, objc_allocWithZone */
    RUNTIME_HAS_CONSTANT_LITERALS,
    RUNTIME_HAS_ALLOC_INIT,        /* objc_alloc_init */
    RUNTIME_HAS_RETAIN_RELEASE,    /* objc_retain and its kin in place of those messages */
    RUNTIME_HAS_OPTIMIZED_SETTERS, /* objc_setProperty_nonatomic_copy and its kin */
    RUNTIME_HAS_EMPTY_COLLECTIONS, /* __NSArray0__, __NSDictionary0__ */
    RUNTIME_HAS_TERMINATE,         /* objc_terminate */
    RUNTIME_FEATURE_COUNT,
} ObjcRuntimeFeature;

/* Reads "macosx-10.15" and the like. Returns false for a runtime that we do not support. */
bool objc_runtime_parse(const char *text, ObjcRuntime *runtime);
bool objc_runtime_has(ObjcRuntime runtime, ObjcRuntimeFeature feature);

static inline bool objc_runtime_is_apple(ObjcRuntime runtime) {
    return runtime.kind != OBJC_RUNTIME_GNUSTEP && runtime.kind != OBJC_RUNTIME_OBJFW;
}

#endif

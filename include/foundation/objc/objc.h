/* The types that the compiler leaves to the runtime's headers. It declares id, SEL and Class. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/cdefs.h>
#include <sys/types.h>

#ifndef __OBJC__
typedef struct objc_object *id;
typedef struct objc_class *Class;
typedef struct objc_selector *SEL;
typedef struct objc_object Protocol;
#define __unsafe_unretained
#else
@class Protocol;
#endif

struct objc_object {
    __unsafe_unretained Class isa;
};

#if defined __OBJC_BOOL_IS_BOOL && __OBJC_BOOL_IS_BOOL
typedef bool BOOL;
#else
typedef signed char BOOL;
#endif

#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#ifndef __cplusplus
#define ARCREPRO_NIL ((void *)0)
#elif __has_feature(cxx_nullptr)
#define ARCREPRO_NIL nullptr
#else
#define ARCREPRO_NIL __null
#endif
#ifndef nil
#define nil ARCREPRO_NIL
#endif
#ifndef Nil
#define Nil ARCREPRO_NIL
#endif

#define OBJC_EXPORT ARCREPRO_EXTERN
#define OBJC_EXTERN ARCREPRO_EXTERN
#define OBJC_SWIFT_UNAVAILABLE(...)
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))

typedef id (*IMP)(id, SEL, ...);

__BEGIN_DECLS

const char *sel_getName(SEL);
SEL sel_registerName(const char *);
SEL sel_getUid(const char *);
BOOL sel_isEqual(SEL, SEL);
BOOL sel_isMapped(SEL);

__END_DECLS

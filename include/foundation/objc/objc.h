/* The types that the compiler leaves to the runtime's headers. It declares id, SEL and Class. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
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
#define nil ((void *)0)
#define Nil ((void *)0)

#define OBJC_EXPORT extern
#define OBJC_EXTERN extern
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))

typedef id (*IMP)(id, SEL, ...);

const char *sel_getName(SEL);
SEL sel_registerName(const char *);
SEL sel_getUid(const char *);
BOOL sel_isEqual(SEL, SEL);

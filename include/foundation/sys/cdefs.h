/* glibc writes __nonnull((1)) for an attribute, and code for Apple's platforms __nonnull for the
 * qualifier, which a declarator's parenthesis may follow, as in `id __nonnull (^make)(void)`. Both
 * become _Nonnull, and a function-like macro of that name tells them apart: only glibc's opens a
 * second parenthesis at once. Anything else is put back as it was. */
#ifndef ARCREPRO_SYS_CDEFS_H
#define ARCREPRO_SYS_CDEFS_H

#undef __nonnull
#include_next <sys/cdefs.h>
#undef __nonnull

#define ARCREPRO_SECOND(first, second, ...) second
#define ARCREPRO_EXPAND_THEN_SECOND(...) ARCREPRO_SECOND(__VA_ARGS__)
#define ARCREPRO_IF_PARENTHESIS(...) , ARCREPRO_NONNULL_ATTRIBUTE,
#define ARCREPRO_NONNULL_FORM(first, ...)                                                          \
    ARCREPRO_EXPAND_THEN_SECOND(ARCREPRO_IF_PARENTHESIS first, ARCREPRO_NONNULL_QUALIFIER, )
#define ARCREPRO_NONNULL_ATTRIBUTE(positions) __attribute__((__nonnull__ positions))
#define ARCREPRO_NONNULL_QUALIFIER(...) _Nonnull(__VA_ARGS__)
#define _Nonnull(...) ARCREPRO_NONNULL_FORM(__VA_ARGS__, )(__VA_ARGS__)
#define __nonnull _Nonnull

#ifdef __cplusplus
#define ARCREPRO_EXTERN extern "C"
#else
#define ARCREPRO_EXTERN extern
#endif

#ifndef __APPLE__
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified
#endif

#endif

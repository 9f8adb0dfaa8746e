/* glibc writes __nonnull((1)) for an attribute, and code for Apple's platforms a bare __nonnull for
 * a qualifier. A function-like macro named after a qualifier serves both: without arguments it
 * stays the qualifier. */
#ifndef ARCREPRO_SYS_CDEFS_H
#define ARCREPRO_SYS_CDEFS_H

#undef __nonnull
#include_next <sys/cdefs.h>
#undef __nonnull
#define __nonnull _Null_unspecified
#define _Null_unspecified(positions) __attribute__((__nonnull__ positions))

#ifndef __APPLE__
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified
#endif

#endif

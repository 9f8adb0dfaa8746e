/* libstdc++ needs glibc's extensions, which the compiler asks for only when it targets Linux. */
#if defined __cplusplus && !defined _GNU_SOURCE
#define _GNU_SOURCE 1
#endif

#include_next <features.h>

/* glibc's own takes any machine but the host's for a 32-bit one. */
#ifdef __linux__
#include_next <bits/wordsize.h>
#elif defined __LP64__
#define __WORDSIZE 64
#define __WORDSIZE_TIME64_COMPAT32 0
#else
#define __WORDSIZE 32
#define __WORDSIZE32_SIZE_ULONG 1
#define __WORDSIZE32_PTRDIFF_LONG 0
#define __WORDSIZE_TIME64_COMPAT32 0
#endif

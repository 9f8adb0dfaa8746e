/* glibc's for x86 takes any machine but x86_64 for an i386, and gives it that one's attribute. */
#include_next <bits/pthreadtypes-arch.h>

#ifndef __i386__
#undef __cleanup_fct_attribute
#define __cleanup_fct_attribute
#endif

/* POSIX threads, with Darwin's additions. */
#include_next <pthread.h>

#ifndef ARCREPRO_PTHREAD_H
#define ARCREPRO_PTHREAD_H

__BEGIN_DECLS

int pthread_main_np(void);
int pthread_threadid_np(pthread_t, __UINT64_TYPE__ *);
unsigned pthread_mach_thread_np(pthread_t);

__END_DECLS

#endif

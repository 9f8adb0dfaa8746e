/* POSIX threads, with Darwin's additions. */
#include_next <pthread.h>

#ifndef ARCREPRO_PTHREAD_H
#define ARCREPRO_PTHREAD_H

int pthread_main_np(void);
int pthread_threadid_np(pthread_t, __UINT64_TYPE__ *);
unsigned pthread_mach_thread_np(pthread_t);

#endif

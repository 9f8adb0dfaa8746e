/* libclang, the tree and the lowering all recurse over the source, and machine-written sources
 * nest far deeper than an ordinary stack allows. */
#ifndef SUPPORT_STACK_H
#define SUPPORT_STACK_H

enum { STACK_LARGE_SIZE = 1024 * 1024 * 1024 };

/* Calls `job` on a large stack, of which only the part that is used takes memory, and returns
 * its result. Signals go to the job. Where no such stack can be had, the caller's is used. */
int stack_run_large(int (*job)(void *context), void *context);

#endif

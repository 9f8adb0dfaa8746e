#include "support/stack.h"

#include <pthread.h>
#include <signal.h>

typedef struct {
    int (*job)(void *context);
    void *context;
    sigset_t signal_mask;
    int result;
} Call;

static void *make_call(void *argument) {
    Call *call = argument;
    pthread_sigmask(SIG_SETMASK, &call->signal_mask, NULL);
    call->result = call->job(call->context);
    return NULL;
}

int stack_run_large(int (*job)(void *context), void *context) {
    Call call = {.job = job, .context = context};
    sigset_t every_signal;
    sigfillset(&every_signal);
    pthread_sigmask(SIG_SETMASK, &every_signal, &call.signal_mask);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_LARGE_SIZE);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, make_call, &call) == 0)
        pthread_join(thread, NULL);
    else
        make_call(&call);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &call.signal_mask, NULL);
    return call.result;
}

/* The parent is one event loop. It sends a job's number down each idle worker's socket, forking
 * the worker if need be, and polls the sockets and a signalfd until the earliest deadline. An
 * answer comes back as a length and bytes. A socket that closes, or a deadline that passes,
 * fails the job: the worker's whole process group is killed, and the next job forks another.
 * Under `in_order`, a result that comes early waits in a table until its turn. */
#include "support/pool.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/time_limit.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum { KEPT_MEMORY = 32 * 1024 * 1024 };

typedef struct {
    pid_t process; /* also its process group; 0 when there is none */
    int socket, output;
    bool busy;
    size_t job;
    double started;
} Worker;

typedef struct {
    const PoolRequest *request;
    Worker *workers;
    unsigned worker_count;
    struct pollfd *polls; /* one for each worker, then one for interrupts */
    JobResult **waiting;  /* under `in_order`, results whose turn has not come */
    size_t started_count, finished_count;
    bool stopped;
} Pool;

unsigned pool_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/* Leaves out those that are ignored, as under nohup. */
static sigset_t interrupt_signals(void) {
    static const int candidates[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT(candidates); i++) {
        struct sigaction action;
        if (sigaction(candidates[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, candidates[i]);
    }
    return signals;
}

sigset_t interrupts_hold(void) {
    sigset_t signals = interrupt_signals(), before;
    sigprocmask(SIG_BLOCK, &signals, &before);
    return before;
}

void interrupts_release(const sigset_t *held) {
    sigprocmask(SIG_SETMASK, held, NULL);
}

void answer_put(Text *answer, const void *bytes, size_t length) {
    text_append_bytes(answer, (const char *)&length, sizeof length);
    text_append_bytes(answer, bytes, length);
    text_append_char(answer, '\0');
}

const char *answer_take(const char **cursor, size_t *length) {
    size_t size;
    memcpy(&size, *cursor, sizeof size);
    const char *bytes = *cursor + sizeof size;
    *cursor = bytes + size + 1;
    if (length)
        *length = size;
    return bytes;
}

static bool send_all(int socket, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = read(socket, (char *)bytes + done, length - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static _Noreturn void serve(const PoolRequest *request, int socket) {
    size_t index;
    bool connected = true;
    while (connected && receive_all(socket, &index, sizeof index)) {
        if (request->capture_output && ftruncate(STDERR_FILENO, 0) != 0)
            break;
        Arena *arena = arena_create();
        Text answer = text_new(arena);
        step_begin((StepLimit){CLOCK_OF_WORKER, request->timeout > 0 ? 0 : time_limit()});
        request->run(request->context, index, &answer);
        step_end();
        fflush(stdout);
        connected = send_all(socket, &answer.length, sizeof answer.length) &&
                    send_all(socket, answer.data, answer.length + 1);
        arena_destroy(arena);
    }
    _exit(EXIT_FAILURE);
}

static void become_worker(const Pool *pool, const Worker *self) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (unsigned i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].process) {
            close(pool->workers[i].socket);
            close(pool->workers[i].output);
        }
    if (pool->request->capture_output) {
        dup2(self->output, STDOUT_FILENO);
        dup2(self->output, STDERR_FILENO);
    }
    /* The next job needs as much as this one freed, and would pay for each page again. */
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY);
    /* Outside the terminal's process group, touching it would stop the worker for good. */
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    sigset_t signals = interrupt_signals();
    sigaddset(&signals, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

/* Fails with errno set. */
static bool worker_start(const Pool *pool, Worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    worker->output = anonymous_file_create();
    fflush(NULL);
    pid_t process = worker->output >= 0 ? fork() : -1;
    if (process == 0) {
        close(ends[0]);
        become_worker(pool, worker);
        serve(pool->request, ends[1]);
    }
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        if (worker->output >= 0)
            close(worker->output);
        errno = cause;
        return false;
    }
    setpgid(process, process); /* on both sides, since either may run first */
    worker->process = process;
    worker->socket = ends[0];
    return true;
}

static ProcessEnd worker_stop(Worker *worker) {
    kill(-worker->process, SIGKILL);
    ProcessEnd end = process_wait(worker->process);
    close(worker->socket);
    close(worker->output);
    *worker = (Worker){0};
    return end;
}

/* A result owns the arena of its answer. */
static JobResult *result_create(const Worker *worker) {
    Arena *arena = arena_create();
    return ARENA_BOX(arena, JobResult, .index = worker->job, .answer = text_new(arena),
                     .output = text_new(arena), .seconds = clock_seconds() - worker->started);
}

static void finish(Pool *pool, JobResult *result) {
    pool->finished_count++;
    pool->stopped = !pool->request->finish(pool->request->context, result);
    arena_destroy(result->answer.arena);
}

static void deliver(Pool *pool, JobResult *result) {
    if (!pool->waiting) {
        finish(pool, result);
        return;
    }
    pool->waiting[result->index] = result;
    while (!pool->stopped && (result = pool->waiting[pool->finished_count])) {
        pool->waiting[result->index] = NULL;
        finish(pool, result);
    }
}

static void assign_job(Pool *pool, Worker *worker) {
    while (!worker->busy && !pool->stopped && pool->started_count < pool->request->job_count) {
        worker->job = pool->started_count++;
        worker->started = clock_seconds();
        if (worker->process || worker_start(pool, worker)) {
            /* If the worker has died, its closed socket reports that. */
            send_all(worker->socket, &worker->job, sizeof worker->job);
            worker->busy = true;
        } else {
            ProcessEnd end = {PROCESS_NOT_STARTED, errno};
            JobResult *result = result_create(worker);
            result->end = end;
            deliver(pool, result);
        }
    }
}

static bool receive_answer(const Worker *worker, Text *answer) {
    size_t length;
    if (!receive_all(worker->socket, &length, sizeof length))
        return false;
    char *bytes = arena_alloc(answer->arena, length + 1);
    if (!receive_all(worker->socket, bytes, length + 1))
        return false;
    *answer = (Text){answer->arena, bytes, length, length + 1};
    return true;
}

static void collect(Pool *pool, Worker *worker, bool overdue) {
    JobResult *result = result_create(worker);
    result->answered = !overdue && receive_answer(worker, &result->answer);
    worker->busy = false;
    if (!result->answered) {
        kill(-worker->process, SIGKILL);
        anonymous_file_read(worker->output, &result->output);
        result->end = worker_stop(worker);
        if (overdue)
            result->end = process_timed_out(pool->request->timeout);
        else if (result->end.kind == PROCESS_SIGNALLED && result->end.code == SIGALRM)
            result->end = process_timed_out(time_limit());
    }
    deliver(pool, result);
}

static double deadline_of(const Pool *pool, const Worker *worker) {
    double timeout = pool->request->timeout;
    return worker->busy && timeout > 0 ? worker->started + timeout : 0;
}

static void await_results(Pool *pool) {
    double earliest = 0;
    for (unsigned i = 0; i < pool->worker_count; i++) {
        const Worker *worker = &pool->workers[i];
        pool->polls[i] =
            (struct pollfd){.fd = worker->busy ? worker->socket : -1, .events = POLLIN};
        double deadline = deadline_of(pool, worker);
        if (deadline != 0 && (earliest == 0 || deadline < earliest))
            earliest = deadline;
    }
    if (poll(pool->polls, pool->worker_count + 1, clock_milliseconds_until(earliest)) < 0)
        return;
    double now = clock_seconds();
    /* The signal is left unread, so that it is still pending when the hold ends. */
    pool->stopped = pool->polls[pool->worker_count].revents != 0;
    for (unsigned i = 0; i < pool->worker_count && !pool->stopped; i++) {
        double deadline = deadline_of(pool, &pool->workers[i]);
        if (pool->polls[i].revents || (deadline != 0 && deadline <= now))
            collect(pool, &pool->workers[i], !pool->polls[i].revents);
    }
}

static void shut_down(Pool *pool) {
    for (unsigned i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].process)
            kill(-pool->workers[i].process, SIGKILL); /* so that they all exit side by side */
    for (unsigned i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].process)
            worker_stop(&pool->workers[i]);
    for (size_t i = pool->finished_count; pool->waiting && i < pool->started_count; i++)
        if (pool->waiting[i])
            arena_destroy(pool->waiting[i]->answer.arena);
}

bool pool_run(const PoolRequest *request) {
    Arena *arena = arena_create();
    Pool pool = {.request = request};
    pool.worker_count = request->worker_count ? request->worker_count : pool_processor_count();
    if (pool.worker_count > request->job_count)
        pool.worker_count = (unsigned)request->job_count;
    pool.workers = ARENA_ARRAY(arena, Worker, pool.worker_count);
    pool.polls = ARENA_ARRAY(arena, struct pollfd, pool.worker_count + 1);
    if (request->in_order)
        pool.waiting = ARENA_ARRAY(arena, JobResult *, request->job_count + 1);

    StepLimit own = step_end();
    sigset_t held = interrupts_hold(), signals = interrupt_signals();
    int interrupts = signalfd(-1, &signals, SFD_CLOEXEC);
    pool.polls[pool.worker_count] = (struct pollfd){.fd = interrupts, .events = POLLIN};
    while (!pool.stopped && pool.finished_count < request->job_count) {
        for (unsigned i = 0; i < pool.worker_count; i++)
            assign_job(&pool, &pool.workers[i]);
        if (!pool.stopped && pool.finished_count < request->job_count)
            await_results(&pool);
    }
    shut_down(&pool);
    if (interrupts >= 0)
        close(interrupts);
    arena_destroy(arena);
    interrupts_release(&held);
    step_begin(own);
    return pool.finished_count == request->job_count;
}

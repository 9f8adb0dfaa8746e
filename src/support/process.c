#include "support/process.h"

#include "support/clock.h"
#include "support/file.h"
#include "support/time_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLISECONDS = 1000 };

static bool is_executable(const char *path) {
    return access(path, X_OK) == 0 && file_is_regular(path);
}

const char *process_find(Arena *arena, const char *name, const char *search_path) {
    if (strchr(name, '/'))
        return is_executable(name) ? name : NULL;
    const char *folder = search_path ? search_path : getenv("PATH");
    while (folder) {
        int length = (int)strcspn(folder, ":");
        const char *path = length ? arena_printf(arena, "%.*s/%s", length, folder, name)
                                  : arena_printf(arena, "./%s", name);
        if (is_executable(path))
            return path;
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return NULL;
}

/* What we block or ignore for our own sake must not change how the program behaves. */
static void reset_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

pid_t process_start(Arena *arena, const ProcessRequest *request, const int streams[3]) {
    char **arguments = ARENA_ARRAY(arena, char *, request->argument_count + 1);
    memcpy(arguments, request->arguments, request->argument_count * sizeof *arguments);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (request->directory)
        posix_spawn_file_actions_addchdir_np(&actions, request->directory);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes);

    pid_t process;
    int error = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments,
                             request->environment ? (char *const *)request->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? -1 : process;
}

pid_t process_start_copy(bool (*job)(void *context), void *context) {
    pid_t process = fork();
    if (process == 0)
        _exit(job(context) ? EXIT_SUCCESS : EXIT_FAILURE);
    return process;
}

ProcessEnd process_wait(pid_t process) {
    int status;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return (ProcessEnd){PROCESS_NOT_STARTED, errno};
    return WIFSIGNALED(status) ? (ProcessEnd){PROCESS_SIGNALLED, WTERMSIG(status)}
                               : (ProcessEnd){PROCESS_EXITED, WEXITSTATUS(status)};
}

/* A compiler is often a wrapper, and what hangs is the program that it started. */
static void kill_with_descendants(Arena *arena, pid_t process) {
    kill(process, SIGSTOP);
    Text children = text_new(arena);
    file_read(arena_printf(arena, "/proc/%d/task/%d/children", process, process), &children);
    char *next = children.data;
    for (long child; (child = strtol(next, &next, 10)) > 0;)
        kill_with_descendants(arena, (pid_t)child);
    kill(process, SIGKILL);
}

/* Reads both pipes to their ends. Returns false if the deadline comes first. */
static bool drain(int out, int err, double deadline, ProcessResult *result) {
    struct pollfd pipes[] = {{.fd = out, .events = POLLIN}, {.fd = err, .events = POLLIN}};
    Text *sinks[] = {&result->out, &result->err};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        int wait = clock_milliseconds_until(deadline);
        if (wait == 0)
            return false;
        if (poll(pipes, COUNT(pipes), wait) <= 0)
            continue;
        for (size_t i = 0; i < COUNT(pipes); i++) {
            if (!pipes[i].revents)
                continue;
            char buffer[64 * 1024];
            ssize_t got = read(pipes[i].fd, buffer, sizeof buffer);
            if (got > 0)
                text_append_bytes(sinks[i], buffer, (size_t)got);
            else if (got == 0 || errno != EINTR)
                pipes[i].fd = -1;
        }
    }
    return true;
}

/* A program may close its output and carry on. Leaves it to be reaped. */
static bool ends_before(pid_t process, double deadline) {
    enum { FIRST_PAUSE = 50, LONGEST_PAUSE = 20000 }; /* microseconds */
    for (useconds_t pause = FIRST_PAUSE; deadline != 0;
         pause += pause < LONGEST_PAUSE ? pause : 0) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid)
            return true;
        if (clock_seconds() > deadline)
            return false;
        usleep(pause);
    }
    return true;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

ProcessResult process_run(Arena *arena, const ProcessRequest *request) {
    ProcessResult result = {.out = text_new(arena), .err = text_new(arena)};
    int input = anonymous_file_create(), out[2] = {-1, -1}, err[2] = {-1, -1};
    bool ready = input >= 0 && descriptor_write(input, request->input, request->input_length) &&
                 lseek(input, 0, SEEK_SET) == 0 && pipe2(out, O_CLOEXEC) == 0 &&
                 pipe2(err, O_CLOEXEC) == 0;
    pid_t process = ready ? process_start(arena, request, (int[]){input, out[1], err[1]}) : -1;
    result.end = (ProcessEnd){PROCESS_NOT_STARTED, errno};
    close_if_open(input);
    close_if_open(out[1]);
    close_if_open(err[1]);

    if (process > 0) {
        double deadline = request->timeout > 0 ? clock_seconds() + request->timeout : 0;
        StepLimit own = deadline != 0 ? step_end() : (StepLimit){0};
        bool in_time = drain(out[0], err[0], deadline, &result) && ends_before(process, deadline);
        if (!in_time)
            kill_with_descendants(arena, process);
        result.end = process_wait(process);
        if (!in_time)
            result.end = process_timed_out(request->timeout);
        step_begin(own);
    }
    close_if_open(out[0]);
    close_if_open(err[0]);
    return result;
}

ProcessEnd process_timed_out(double limit) {
    return (ProcessEnd){PROCESS_TIMED_OUT, (int)(limit * MILLISECONDS)};
}

bool process_succeeded(ProcessEnd end) {
    return end.kind == PROCESS_EXITED && end.code == 0;
}

const char *process_describe(Arena *arena, ProcessEnd end) {
    switch (end.kind) {
    case PROCESS_EXITED: return arena_printf(arena, "exited with status %d", end.code);
    case PROCESS_SIGNALLED:
        return arena_printf(arena, "was killed by signal %d (%s)", end.code, strsignal(end.code));
    case PROCESS_TIMED_OUT:
        return arena_printf(arena, "timed out after %g s", (double)end.code / MILLISECONDS);
    case PROCESS_NOT_STARTED: break;
    }
    return arena_printf(arena, "could not be started: %s", strerror(end.code));
}

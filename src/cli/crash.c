#include "cli/crash.h"

#include "support/file.h"
#include "support/stack.h"
#include "support/status.h"

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { HANDLER_STACK_SIZE = 128 * 1024, LARGEST_FRAME = 1024 * 1024 };

/* The handler runs on `room`, and finds the rest from there. */
typedef struct {
    char room[HANDLER_STACK_SIZE];
    uintptr_t stack_end;
} Guard;

static const struct {
    int number;
    const char *what;
} crashes[] = {
    {SIGSEGV, "a segmentation fault"}, {SIGBUS, "a bus error"}, {SIGILL, "an illegal instruction"},
    {SIGFPE, "an arithmetic fault"},   {SIGTRAP, "a trap"},     {SIGABRT, "an abort"},
};

static bool say(const char *text) {
    return descriptor_write(STDERR_FILENO, text, strlen(text));
}

static bool is_stack_overflow(int number, const void *address) {
    stack_t stack;
    if (number != SIGSEGV || sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_ONSTACK))
        return false;
    uintptr_t end = ((const Guard *)stack.ss_sp)->stack_end;
    return (uintptr_t)address > end - LARGEST_FRAME && (uintptr_t)address < end + LARGEST_FRAME;
}

static void report_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    if (is_stack_overflow(number, info->si_addr)) {
        say("arcrepro: error: the input nests too deeply: the limit is a stack of 1 GiB\n");
        _exit(STATUS_ERROR);
    }
    say("arcrepro: error: stopped by ");
    for (size_t i = 0; i < COUNT(crashes); i++)
        if (crashes[i].number == number)
            say(crashes[i].what);
    say(" in LLVM, libclang or arcrepro itself\n");
    _exit(STATUS_ERROR);
}

static void set_action(const struct sigaction *action) {
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i].number, action, NULL);
}

void crash_guard_install(Arena *arena) {
    Guard *guard = ARENA_NEW(arena, Guard);
    guard->stack_end = (uintptr_t)__builtin_frame_address(0) - STACK_LARGE_SIZE;
    sigaltstack(&(stack_t){.ss_sp = guard->room, .ss_size = sizeof guard->room}, NULL);
    set_action(
        &(struct sigaction){.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK});
}

void crash_guard_remove(void) {
    set_action(&(struct sigaction){.sa_handler = SIG_DFL});
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

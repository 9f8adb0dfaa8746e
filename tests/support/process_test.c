#include "harness.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static ProcessResult run_script(Arena *arena, const char *script, ProcessRequest request) {
    request.arguments = (const char *[]){"sh", "-c", script};
    request.argument_count = 3;
    return process_run(arena, &request);
}

static const struct {
    const char *rule, *script;
    ProcessRequest request;
    ProcessEnd end;
    const char *out, *err;
} cases[] = {
    {"keeps the streams apart",
     "echo a; echo b >&2; exit 7",
     {0},
     {PROCESS_EXITED, 7},
     "a\n",
     "b\n"},
    {"gives stdin", "cat", {.input = "abc", .input_length = 2}, {0}, "ab", ""},
    {"stdin is empty by default", "cat", {0}, {0}, "", ""},
    {"changes folder", "pwd", {.directory = "/"}, {0}, "/\n", ""},
    {"tells a signal from an exit", "kill -KILL $$", {0}, {PROCESS_SIGNALLED, SIGKILL}, "", ""},
    {"stops a hang", "exec sleep 100", {.timeout = 0.05}, {PROCESS_TIMED_OUT, 50}, "", ""},
    {"stops a hang after the output is closed",
     "exec sleep 100 >&- 2>&-",
     {.timeout = 0.05},
     {PROCESS_TIMED_OUT, 50},
     "",
     ""},
    {"cannot start in a missing folder",
     ":",
     {.directory = "/no/such"},
     {PROCESS_NOT_STARTED, ENOENT},
     "",
     ""},
};

START_TEST(runs_a_program) {
    Arena *arena = arena_create();
    ProcessResult got = run_script(arena, cases[_i].script, cases[_i].request);
    ck_assert_msg(got.end.kind == cases[_i].end.kind && got.end.code == cases[_i].end.code,
                  "%s: it %s", cases[_i].rule, process_describe(arena, got.end));
    ck_assert_str_eq(got.out.data, cases[_i].out);
    ck_assert_str_eq(got.err.data, cases[_i].err);
    arena_destroy(arena);
}
END_TEST

START_TEST(streams_larger_than_a_pipe_do_not_deadlock) {
    enum { SIZE = 1 << 20 };
    Arena *arena = arena_create();
    ProcessRequest request = {.input = arena_alloc(arena, SIZE), .input_length = SIZE};
    ProcessResult got = run_script(arena, "tee /dev/stderr", request);
    ck_assert_uint_eq(got.out.length, SIZE);
    ck_assert_uint_eq(got.err.length, SIZE);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_timeout_kills_what_a_wrapper_started) {
    Arena *arena = arena_create();
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that the orphan is ours to wait for */
    ProcessResult got =
        run_script(arena, "sleep 100 & echo $!; wait", (ProcessRequest){.timeout = 1});
    ProcessEnd end = process_wait((pid_t)strtol(got.out.data, NULL, 10));
    ck_assert_int_eq(end.kind, PROCESS_SIGNALLED);
    arena_destroy(arena);
}
END_TEST

START_TEST(finds_only_executable_files) {
    Arena *arena = arena_create();
    ck_assert_str_eq(process_find(arena, "sh", "/no/such:/bin"), "/bin/sh");
    ck_assert_ptr_null(process_find(arena, "bin", "/"));
    ck_assert_ptr_null(process_find(arena, "passwd", "/etc"));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(process) {
    tcase_add_loop_test(tests, runs_a_program, 0, COUNT(cases));
    tcase_add_test(tests, streams_larger_than_a_pipe_do_not_deadlock);
    tcase_add_test(tests, a_timeout_kills_what_a_wrapper_started);
    tcase_add_test(tests, finds_only_executable_files);
}

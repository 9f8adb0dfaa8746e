#include "harness.h"
#include "support/pool.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A letter for each job: Answer, Slowly answer, Count this worker's jobs, Kill, Exit, Hang. */
typedef struct {
    const char *jobs;
    size_t stop_after;
    unsigned counted;
    Text log;
} Play;

static void run(void *context, size_t index, Text *answer) {
    Play *play = context;
    fprintf(stderr, "job%zu", index);
    switch (play->jobs[index]) {
    case 'S': usleep(50000); break;
    case 'C': text_printf(answer, "%u", ++play->counted); return;
    case 'K': raise(SIGKILL); break;
    case 'E': _exit(0);
    case 'H': pause(); break;
    default: break;
    }
    text_printf(answer, "%zu", index);
}

static bool finish(void *context, const JobResult *result) {
    static const char *const ends[] = {
        [PROCESS_EXITED] = "exit", [PROCESS_SIGNALLED] = "signal", [PROCESS_TIMED_OUT] = "timeout"};
    Play *play = context;
    if (result->answered)
        text_printf(&play->log, "%s ", result->answer.data);
    else
        text_printf(&play->log, "%s:%s ", ends[result->end.kind], result->output.data);
    return result->index + 1 != play->stop_after;
}

static const struct {
    const char *rule, *jobs;
    unsigned workers;
    double timeout;
    size_t stop_after;
    const char *log;
} cases[] = {
    {"no jobs", "", 2, 0, 0, ""},
    {"results come in order", "SAAA", 2, 0, 0, "0 1 2 3 "},
    {"a worker stays warm", "CCC", 1, 0, 0, "1 2 3 "},
    {"a crash fails alone, with its own output", "CKC", 1, 0, 0, "1 signal:job1 1 "},
    {"an exit is no answer", "EA", 1, 0, 0, "exit:job0 1 "},
    {"a hang fails alone", "HAA", 2, 1, 0, "timeout:job0 1 2 "},
    {"the caller can stop, even with a job hanging", "AHA", 2, 0, 1, "0 "},
};

START_TEST(runs_jobs) {
    Arena *arena = arena_create();
    Play play = {cases[_i].jobs, cases[_i].stop_after, 0, text_new(arena)};
    bool complete = pool_run(&(PoolRequest){.job_count = strlen(play.jobs),
                                            .worker_count = cases[_i].workers,
                                            .timeout = cases[_i].timeout,
                                            .in_order = true,
                                            .capture_output = true,
                                            .context = &play,
                                            .run = run,
                                            .finish = finish});
    ck_assert_msg(string_equal(play.log.data, cases[_i].log), "%s: got '%s'", cases[_i].rule,
                  play.log.data);
    ck_assert(complete == !play.stop_after);
    arena_destroy(arena);
}
END_TEST

START_TEST(answers_keep_their_parts) {
    Text answer = text_new(arena_create());
    answer_put(&answer, "a\0b", 3);
    answer_put(&answer, "", 0);
    answer_put(&answer, "last", 4);
    const char *cursor = answer.data;
    size_t length;
    ck_assert_mem_eq(answer_take(&cursor, &length), "a\0b", 4);
    ck_assert_uint_eq(length, 3);
    const char *empty = answer_take(&cursor, NULL), *last = answer_take(&cursor, NULL);
    ck_assert_str_eq(empty, "");
    ck_assert_str_eq(last, "last");
    arena_destroy(answer.arena);
}
END_TEST

TEST_SUITE(pool) {
    tcase_add_loop_test(tests, runs_jobs, 0, COUNT(cases));
    tcase_add_test(tests, answers_keep_their_parts);
}

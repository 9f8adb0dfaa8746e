/* Compares the matcher with the real FileCheck on random jobs: the exit status, and all that they
 * print. MATCH_CASES sets how many jobs, MATCH_SEED the first seed, FILECHECK the program. */
#include "harness.h"
#include "match/fixture.h"
#include "match/generator.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CASES = 500, STATUS_COUNT = 3, CASES_PER_SECOND = 5 };

typedef struct {
    unsigned by_status[STATUS_COUNT], wrong_status, wrong_text, crashes;
} Tally;

static unsigned setting(const char *name, unsigned fallback) {
    const char *text = getenv(name);
    unsigned value;
    return text && string_to_unsigned(text, &value) ? value : fallback;
}

static ProcessResult run_real(Arena *arena, const FilecheckRequest *request) {
    const char *program = getenv("FILECHECK");
    const char **arguments = arena_copy(arena, (const void *)request->arguments,
                                        request->argument_count * sizeof(char *));
    arguments[0] = program ? program : "FileCheck-22";
    return process_run(arena, &(ProcessRequest){.arguments = arguments,
                                                .argument_count = request->argument_count,
                                                .directory = request->directory,
                                                .environment = (const char *const[]){NULL},
                                                .input = request->input,
                                                .input_length = request->input_length});
}

/* An empty input makes each program repeat its own command line. */
static const char *without_command_line(Text *err) {
    const char *line = strstr(err->data, "FileCheck command line:");
    if (line)
        text_truncate(err, (size_t)(line - err->data));
    return err->data;
}

static void compare(const Fixture *fixture, unsigned seed, Tally *tally) {
    Arena *arena = arena_create();
    Job job = generate_job(arena, seed);
    FilecheckRequest request = fixture_request(fixture, &job.checks, &job.input, &job.options);
    FilecheckResult ours = filecheck_run(arena, &request);
    ProcessResult real = run_real(arena, &request);
    ck_assert_msg(real.end.kind != PROCESS_NOT_STARTED, "FileCheck %s",
                  process_describe(arena, real.end));
    if (real.end.kind == PROCESS_SIGNALLED) {
        tally->crashes++;
        arena_destroy(arena);
        return;
    }
    bool same_status = real.end.code == ours.status;
    bool same_text = string_equal(without_command_line(&real.err), without_command_line(&ours.err));
    tally->by_status[ours.status]++;
    tally->wrong_status += !same_status;
    tally->wrong_text += !same_text;
    if (!same_status || !same_text)
        printf("=== seed %u, options %s\n%s\n--- input\n%s\n--- FileCheck %s\n%s--- ours: %d\n%s",
               seed, strings_join(arena, &job.options, " "), job.checks.data, job.input.data,
               process_describe(arena, real.end), real.err.data, ours.status, ours.err.data);
    arena_destroy(arena);
}

START_TEST(agrees_with_filecheck) {
    unsigned cases = setting("MATCH_CASES", DEFAULT_CASES), seed = setting("MATCH_SEED", 1);
    Fixture fixture = fixture_create();
    Tally tally = {0};
    for (unsigned i = 0; i < cases; i++)
        compare(&fixture, seed + i, &tally);
    fixture_destroy(&fixture);
    printf("%u jobs (%u match, %u do not, %u are malformed, %u crash FileCheck): "
           "%u differ in status, %u in text\n",
           cases, tally.by_status[0], tally.by_status[1], tally.by_status[2], tally.crashes,
           tally.wrong_status, tally.wrong_text);
    fflush(stdout);
    ck_assert_uint_eq(tally.wrong_status, 0);
    /* FileCheck's rare slips, which docs/filecheck.md lists, show in the marks and notes. */
    ck_assert_uint_le(tally.wrong_text, cases / 1000);
    ck_assert_uint_le(tally.crashes, cases / 100);
    /* Agreement means little if nearly all the jobs end the same way. */
    for (size_t status = 0; cases >= DEFAULT_CASES && status < STATUS_COUNT; status++)
        ck_assert_uint_ge(tally.by_status[status], cases / 20);
}
END_TEST

TEST_SUITE(match_differential) {
    unsigned cases = setting("MATCH_CASES", DEFAULT_CASES);
    tcase_set_timeout(tests, (double)(cases + DEFAULT_CASES) / CASES_PER_SECOND);
    tcase_add_test(tests, agrees_with_filecheck);
}

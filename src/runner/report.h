/* The results of a run, and their three forms: text, JSON and JUnit XML. */
#ifndef RUNNER_REPORT_H
#define RUNNER_REPORT_H

#include "runner/test.h"

typedef struct {
    const Test *test;
    TestOutcome result;
    const char *repeat; /* a command that runs this test alone */
    const char *mend;   /* one that would make it pass, or "" */
} ReportEntry;

typedef struct {
    Arena *arena;
    StringVec repeat_command; /* all but the test's name */
    StringVec mend_command;   /* likewise; nothing if update cannot run the tests as we do */
    VEC(ReportEntry) entries;
    size_t tallies[TALLY_COUNT];
    Status status;
    double seconds;
} Report;

typedef struct {
    const char *reason;
    size_t count;
} RankedReason;

typedef VEC(RankedReason) RankedReasons;

/* Why tests are undecided, with the most frequent reason first. */
RankedReasons report_undecided_reasons(const Report *report);

/* Copies the result. The entry lasts until the next is added. */
const ReportEntry *report_add(Report *report, const Test *test, const TestOutcome *result);

/* A line for the test, then the details of anything but a pass or a skip. */
void report_entry_text(const ReportEntry *entry, bool colour, Text *out);
/* The reasons why tests are undecided, if any are, and then the counts. */
void report_summary_text(const Report *report, bool colour, Text *out);

void report_json(const Report *report, Text *out);
void report_junit(const Report *report, Text *out);

/* The text as XML can hold it: without colours, and with U+FFFD in place of
 * control characters and of bytes that are not UTF-8. */
const char *report_printable(Arena *arena, const char *text);

#endif

/* What a run is asked to do, and what becomes of each test. */
#ifndef RUNNER_TEST_H
#define RUNNER_TEST_H

#include "options/edition.h"
#include "runline/substitute.h"
#include "support/status.h"

typedef struct TestPlan TestPlan;
typedef struct Capture Capture;

typedef struct {
    const char *name;     /* as the user would type it */
    const char *path;     /* absolute */
    const char *identity; /* tells it from the same file in another suite; NULL if the path does */
    const TestPlan *plan; /* from its lit configuration (runner/plan.h); NULL for our defaults */
} Test;

typedef VEC(Test) TestList;

/* The same for every test of a run. */
typedef struct {
    const Edition *edition; /* NULL has each test's CHECK lines choose */
    /* What %clang and %clang_cc1 stand for under --with. Empty, they stand for our lowering. */
    StringVec driver, cc1;
    StringVec compiler_folders; /* where that compiler's own opt, llc and so on are */
    bool has_other_llvm;        /* so LLVM 22's programs cannot stand in for those */
    StringVec opt;              /* the command of --opt, with llc beside it; or nothing */
    StringVec features;
    Substitutions substitutions;
    StringVec environment; /* NAME=VALUE */
    bool strict;           /* a directive that checks nothing is a failure */
    bool colour;
} TestSuite;

typedef enum {
    VERDICT_PASS,
    VERDICT_EXPECTED_FAILURE,
    VERDICT_SKIP,
    VERDICT_UNDECIDED, /* it needs something that we lack, or do not lower */
    VERDICT_FAIL,
    VERDICT_UNEXPECTED_PASS,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_ERROR, /* the test cannot be read, or its source does not compile */
} Verdict;

/* What would make a failing test pass: `update`, or `update --accept`. */
typedef enum { REMEDY_NONE, REMEDY_UPDATE, REMEDY_ACCEPT } Remedy;

typedef struct {
    Verdict verdict;
    Remedy remedy;
    unsigned line;        /* of the RUN line that decided it, or 0 */
    const char *command;  /* that line as written */
    const char *reason;   /* a phrase; empty for a pass */
    const char *output;   /* what that line printed */
    const char *warnings; /* about directives that check nothing */
    const char *edition;  /* the one that we lowered it as; empty if we did not lower */
    const char *mended;   /* see runner/mend.h */
    double seconds;
} TestOutcome;

/* With every other text empty. */
TestOutcome test_outcome_new(Verdict verdict, const char *reason);

typedef enum { TALLY_PASSED, TALLY_FAILED, TALLY_SKIPPED, TALLY_UNDECIDED, TALLY_COUNT } Tally;

typedef struct {
    const char *name;  /* in JSON */
    const char *label; /* in text */
    Tally tally;
    Status status;
} VerdictFacts;

const VerdictFacts *verdict_facts(Verdict verdict);
const char *tally_name(Tally tally);

#endif

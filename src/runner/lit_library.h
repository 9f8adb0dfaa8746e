/* Suites that have a lit configuration. That is Python, so lit's own library reads it, in one
 * process that starts when the first such suite is met (ask_lit.py). A test whose configuration
 * cannot be read gets a plan that makes it undecided. */
#ifndef RUNNER_LIT_LIBRARY_H
#define RUNNER_LIT_LIBRARY_H

#include "runline/script.h"
#include "runner/test.h"
#include "support/diag.h"

typedef struct {
    const char *program;  /* lit; NULL is LLVM 22's */
    StringVec parameters; /* NAME=VALUE, as for lit's --param */
    StringVec features;   /* the user's own, as are the substitutions */
    Substitutions substitutions;
    double timeout; /* seconds for each configuration file; 0 waits for ever */
    bool has_side;  /* which replaces whatever compiler a configuration names */
} LitOptions;

typedef struct LitLibrary LitLibrary;

/* Starts nothing yet. The arguments must outlast the result. */
LitLibrary *lit_library_new(Arena *arena, const LitOptions *options, const TestSuite *suite,
                            Diagnostics *diags);

/* As discover_tests does, but lit finds the tests of the suites that it configures. */
TestList lit_library_discover(LitLibrary *lit, const StringVec *paths);

/* Completes the plans of those tests that are to run. */
void lit_library_plan(LitLibrary *lit, TestList *tests);

/* The commands of a file that has a configuration over it; or NULL, and then why not. */
const ConfiguredScript *lit_library_script(LitLibrary *lit, const char *path, const char **trouble);

/* Call after the run: a configuration may remove its files when it ends. */
void lit_library_close(LitLibrary *lit);

#endif

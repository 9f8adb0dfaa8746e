/* Running a test for what it gives to FileCheck, in order to mend its directives. */
#ifndef RUNNER_CAPTURE_H
#define RUNNER_CAPTURE_H

#include "runline/syntax.h"
#include "runner/invocation.h"
#include "update/mend/mend.h"

/* Under one of these, a FileCheck command that reads the test succeeds, whatever it is given. */
struct Capture {
    const char *draft; /* a file to read in place of the test, or NULL */
    CheckedOutputs outputs;
    unsigned line, occurrence; /* of the next FileCheck command, as in a CheckedOutput */
    bool omits_features, is_expected_to_fail;
};

/* Fills in what the command checks, given its stdin. Returns false if its directives are not the
 * test's, or if it is meant to fail. */
bool capture_read(const Shell *shell, const Invocation *invocation, const Text *input,
                  CheckedOutput *checked);

/* A copy of the line, with the draft wherever it names the test. */
CommandLine capture_use_draft(const Shell *shell, const CommandLine *line);

/* Lets a compiler find beside the test what the draft includes. */
void capture_add_include_folder(const Shell *shell, StringVec *words);

#endif

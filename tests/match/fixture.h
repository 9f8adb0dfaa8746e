/* Runs the matcher on a check file and an input that are given as text. */
#ifndef TESTS_MATCH_FIXTURE_H
#define TESTS_MATCH_FIXTURE_H

#include "match/filecheck.h"

/* A temporary folder, in which the check file is named "checks". */
typedef struct {
    Arena *arena;
    const char *directory;
} Fixture;

Fixture fixture_create(void);
void fixture_destroy(Fixture *fixture);

/* Writes the check file, and returns a request for `FileCheck checks OPTIONS < input`. */
FilecheckRequest fixture_request(const Fixture *fixture, const Text *checks, const Text *input,
                                 const StringVec *options);

/* The same, run; `options` is split at spaces and may be NULL. */
FilecheckResult fixture_run(const Fixture *fixture, const char *checks, const char *input,
                            const char *options);

#endif

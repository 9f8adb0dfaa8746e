/* The compilations that a test file asks for in its RUN lines. */
#ifndef RUNLINE_COMPILATIONS_H
#define RUNLINE_COMPILATIONS_H

#include "runline/script.h"

typedef struct {
    SourceLoc loc;
    bool uses_driver;
    StringVec flags;      /* without the compiler, the test itself and `-o FILE` */
    bool generates_code;  /* for the test itself, and is meant to succeed */
    bool has_made_source; /* it generates code from what another command writes */
} TestCompilation;

typedef VEC(TestCompilation) TestCompilations;

/* Reads one command of the test at `path`, which a pipe may feed to it. Returns false if the
 * command does not run clang. */
bool test_compilation_read(Arena *arena, const SimpleCommand *command, const char *path,
                           bool is_fed_the_test, TestCompilation *compilation);

/* Each command that runs clang, in order. A line that cannot be read is reported as an error, and
 * one that may run clang in some other way, or on a source that the test makes, as a refusal. The
 * others are still read. */
TestCompilations test_compilations(Arena *arena, const ScriptRequest *request, Diagnostics *diags);

#endif

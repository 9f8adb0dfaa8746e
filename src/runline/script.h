/* What a test asks of lit: its commands, substituted and parsed, and whether they should run and
 * pass. %clang_cc1 and %clang are left as they are, for the caller to give a meaning to. */
#ifndef RUNLINE_SCRIPT_H
#define RUNLINE_SCRIPT_H

#include "runline/substitute.h"
#include "runline/syntax.h"
#include "support/diag.h"

/* What a lit configuration makes of a test's RUN lines. Its substitutions and the test's DEFINE
 * lines are applied; %if and the standard substitutions are still to be. */
typedef struct {
    StringVec features;
    StringVec commands; /* those of its preamble, and then one for each RUN line */
    size_t preamble_count;
} ConfiguredScript;

typedef struct {
    const char *name; /* in diagnostics */
    const char *path; /* %s */
    const char *source;
    size_t length;
    const char *temporary_path; /* %t */
    StringVec features;
    Substitutions substitutions;        /* the suite's own, which come before the standard ones */
    const ConfiguredScript *configured; /* or NULL; its features replace the others */
    bool takes_every_branch; /* a line with %if is also read as other machines would read it */
} ScriptRequest;

typedef struct {
    SourceLoc loc;
    const char *written; /* before substitution */
    CommandLine line;
} RunLine;

typedef struct {
    VEC(RunLine) run_lines;
    const char *skip_reason; /* NULL if the test is to run */
    bool expected_to_fail;
    unsigned retries;
} TestScript;

/* Returns false after reporting a line that cannot be read. A file may have no RUN lines. */
bool script_read(Arena *arena, const ScriptRequest *request, Diagnostics *diags,
                 TestScript *script);

typedef VEC(StringVec) CommandUses;

/* For each command that has `name`, or a path to it, among its words, the words from there on. */
CommandUses script_uses_of(Arena *arena, const TestScript *script, const char *name);

#endif

/* A finding as a file that a person can read, and that `verify` and `diff` can be run on. Its
 * first line names the format, as "arcrepro finding 1", and the kind. */
#ifndef FUZZ_REPRODUCER_H
#define FUZZ_REPRODUCER_H

#include "fuzz/reduce.h"

/* "unsound", "crash", "difference", "our-crash" or "test". */
const char *finding_kind_name(FindingKind kind);
/* One sentence, without a full stop. */
const char *finding_headline(Arena *arena, const Judge *judge, FuzzFinding finding);
/* Appends the story, with `margin` before each line. A very long one loses its middle. */
void finding_write_evidence(FuzzFinding finding, const char *margin, Text *out);

/* The comment that says how the job is compiled. */
void reproducer_run_line(const CompileJob *job, Text *out);
/* `origin` is a seed or a file.  The story follows the source. */
void reproducer_write(const Reduction *reduction, const CompileJob *job, const char *origin,
                      Text *out);
/* Its two steps: the job with as few flags of this machine's as will do, and the text for it. */
CompileJob reproducer_job(Arena *arena, const Reduction *reduction, const CompileJob *job);
void reproducer_write_as(const Reduction *reduction, const CompileJob *recorded, const char *origin,
                         Text *out);
/* Whether reproducer_write began this text, for that origin. */
bool reproducer_is_from(const Text *contents, const char *origin);

/* Says what the edition or compiler of that name makes of the reduced source: "has it", ... Where
 * that cannot be told, it also reports a refusal. */
const char *reproducer_try_side(Arena *arena, const Reduction *reduction, const CompileJob *job,
                                const char *name, Diagnostics *diags);

#endif

/* Puts a side before every witness, for sources that `fuzz` and `reduce` hold in memory. Its IR
 * goes before the verifier and, if it is clang 22's, is compared with ours. */
#ifndef JUDGE_FINDINGS_H
#define JUDGE_FINDINGS_H

#include "compile/side.h"
#include "support/pool.h"

/* The seconds that a worker is given to judge one source. */
enum { JUDGE_TIMEOUT = 120 };

typedef enum {
    FINDING_UNSOUND,    /* the verifier finds a fault in the compiler's IR */
    FINDING_CRASH,      /* the compiler crashed, or emitted invalid IR */
    FINDING_DIFFERENCE, /* our lowering differs from it, or refuses the source */
    FINDING_OUR_CRASH,
    FINDING_TEST, /* the user's command succeeds */
    FINDING_KIND_COUNT,
} FindingKind;

#define ALL_FINDINGS ((1U << FINDING_KIND_COUNT) - 1)

typedef struct {
    FindingKind kind;
    const char *symptom; /* a few words, the same for every source with that trouble */
    const char *story;   /* whole lines */
    bool is_new;         /* the known faults are shown not to explain it */
} FuzzFinding;

typedef struct {
    bool is_rejected; /* the source does not compile */
    bool is_invalid;  /* nor does libclang accept it, so it is no program at all */
    unsigned decided; /* a bit for each kind of finding that was fully looked for */
    VEC(FuzzFinding) findings;
} Verdict;

typedef struct {
    Plan *plan;
    CompileJob job;                 /* for its flags */
    Side side;                      /* an edition or a compiler */
    bool compares;                  /* the compiler is clang 22, whose IR ours must equal */
    bool may_throw;                 /* the flags allow @try */
    StringVec test;                 /* a command to give a file to, in place of all other judging */
    const char *folder, *file_name; /* of that file */
    StringVec strict_flags;         /* warnings that reject a source too */
} Judge;

/* Returns false after reporting a failure. */
bool judge_prepare(Judge *judge, Plan *plan, const CompileJob *job, Side side, Diagnostics *diags);

/* A bit for each kind of finding that this judge can look for in a compiler or an edition. */
unsigned judge_kinds(const Judge *judge);

/* `kinds` has a bit for each kind of finding to look for; with none, the source is only parsed.
 * Call it in a worker, as it may crash. */
Verdict judge_source(Arena *arena, const Judge *judge, const char *source, unsigned kinds);

/* The same in a worker of its own. */
Verdict judge_in_worker(Arena *arena, const Judge *judge, const char *source, unsigned kinds);

/* The source with its headers and macros expanded; NULL if that fails. */
const char *judge_preprocess(Arena *arena, const Judge *judge, const char *source);

/* Where the flags turn LLVM's passes off, the two sides are also compared with these, which do not.
 */
StringVec judge_flags_with_passes(Arena *arena, const StringVec *flags);
/* Whether the finding came from that second comparison. */
bool finding_needs_passes(FuzzFinding finding);

/* The finding of that kind and symptom, or NULL. */
const FuzzFinding *verdict_find(const Verdict *verdict, FuzzFinding like);

/* A verdict as a worker's answer. That of a worker that was lost is our crash. */
void verdict_put(Text *answer, const Verdict *verdict);
Verdict verdict_take(Arena *arena, const JobResult *result, const char **cursor);

#endif

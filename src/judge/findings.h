/* Puts a side before every witness, for sources that `fuzz` and `reduce` hold in memory. Its IR
 * is verified, executed and, if it is clang 22's, compared with ours. A second side may serve
 * as a control: what that gets wrong too is no finding. */
#ifndef JUDGE_FINDINGS_H
#define JUDGE_FINDINGS_H

#include "compile/side.h"
#include "support/pool.h"

typedef enum {
    FINDING_UNSOUND,    /* the verifier or execution finds a fault in the compiler's IR */
    FINDING_CRASH,      /* the compiler crashed, or emitted invalid IR */
    FINDING_DIFFERENCE, /* our lowering differs from it, or refuses the source */
    FINDING_OUR_CRASH,
    FINDING_DISAGREEMENT, /* between the verifier and execution */
    FINDING_TEST,         /* the user's command succeeds */
    FINDING_KIND_COUNT,
} FindingKind;

#define ALL_FINDINGS ((1U << FINDING_KIND_COUNT) - 1)

typedef struct {
    FindingKind kind;
    const char *symptom;  /* a few words, the same for every source with that trouble */
    const char *story;    /* the evidence, as lines */
    bool is_new;          /* the known faults are shown not to explain it */
    const char *function; /* that has the fault; a worker's answer leaves it out */
} FuzzFinding;

typedef struct {
    bool is_rejected; /* the source does not compile */
    bool is_invalid;  /* nor does libclang accept it, so it is no program at all */
    bool is_shared;   /* something was found, and struck out as the control gets it wrong too */
    bool is_overdue;  /* our own work ran into the time limit */
    bool test_hangs;  /* the user's test did */
    unsigned decided; /* a bit for each kind of finding that was fully looked for */
    VEC(FuzzFinding) findings; /* differences come last */
} Verdict;

typedef struct {
    Plan *plan;
    CompileJob job;         /* for its flags */
    Side side;              /* an edition or a compiler */
    bool compares;          /* the compiler has an edition, whose IR must equal its own */
    bool may_throw;         /* the flags allow @try */
    bool optimizes;         /* they name a level above -O0 */
    const Side *control;    /* or NULL */
    bool is_control_recent; /* it has an edition */
    const Side
        *stand_in;  /* or NULL: plays the side before the passes, if a later finding is wanted */
    StringVec test; /* a command to give a file to, in place of all other judging */
    const char *folder, *file_name; /* of that file */
    StringVec strict_flags;         /* warnings that reject a source too */
} Judge;

/* Each returns false after reporting a failure. */
bool judge_prepare(Judge *judge, Plan *plan, const CompileJob *job, Side side, Diagnostics *diags);
bool judge_set_control(Judge *judge, Side control, Diagnostics *diags);

/* A bit for each kind of finding that this judge can look for in a compiler or an edition. */
unsigned judge_kinds(const Judge *judge);

/* `kinds` has a bit for each kind of finding to look for; with none, the source is only parsed.
 * Call it in a worker, as it may crash. */
Verdict judge_source(Arena *arena, const Judge *judge, const char *source, unsigned kinds);

/* The same in a worker of its own. */
Verdict judge_in_worker(Arena *arena, const Judge *judge, const char *source, unsigned kinds);

/* Does no more than it takes to tell whether judge_source would give this finding. The rest of the
 * verdict means nothing. */
Verdict judge_source_for(Arena *arena, const Judge *judge, const char *source, FuzzFinding wanted);

/* The source with its headers and macros expanded; NULL if that fails. */
const char *judge_preprocess(Arena *arena, const Judge *judge, const char *source);

/* Where the flags turn LLVM's passes off, the source is also tried with these, which do not. */
StringVec judge_flags_with_passes(Arena *arena, const StringVec *flags);
/* Whether the finding came from that second trial. */
bool finding_needs_passes(FuzzFinding finding);

/* Whether it is that the compiler, or our own work, runs into the time limit. */
bool finding_is_hang(FuzzFinding finding);

/* The finding of that kind and symptom, or NULL. */
const FuzzFinding *verdict_find(const Verdict *verdict, FuzzFinding like);

/* A verdict as a worker's answer. That of a worker that was lost is our crash. */
void verdict_put(Text *answer, const Verdict *verdict);
Verdict verdict_take(Arena *arena, const JobResult *result, const char **cursor);

#endif

/* What a report is about: a reduced source, its flags, and who gets it wrong and right. */
#ifndef REPORT_SUBJECT_H
#define REPORT_SUBJECT_H

#include "fuzz/reduce.h"

typedef struct {
    const char *name;    /* its command, such as "clang-19" */
    const char *outcome; /* "has it", "does not have it", ... */
} Release;

typedef VEC(Side) SideVec;

typedef struct {
    Arena *arena;
    Plan *plan;
    Side side; /* the compiler that is at fault */
    const char *version;
    CompileJob job;      /* its text is the reduced source */
    StringVec flags;     /* to print: the job's, and those that came with the compiler's name */
    FuzzFinding finding; /* unsound IR, or a crash */
    const char *correction;
    bool is_before_passes; /* set only for a fault that it takes a run to see */
    VEC(Release) releases; /* those that are installed, the newest first */
    SideVec right_sides; /* the releases without the fault, and then edition spec if it is sound */
    const char *scratch; /* a folder for trials */
} Subject;

/* A file that is written only if it is seen to work. */
typedef struct {
    const char *text;   /* or NULL */
    const char *note;   /* completes a sentence about it: what was seen, or why it is left out */
    const char *output; /* what it printed with the faulty compiler, or NULL */
    bool wants_other_source; /* it was built and run, and showed nothing */
} Artifact;

/* The side's IR for the job, or NULL. Nothing is reported. */
const char *subject_ir(const Subject *subject, const Side *side, const CompileJob *job);

/* "clang-19" or "edition spec of arcrepro". */
const char *side_title(Arena *arena, const Side *side);

/* A lit test that fails with the faulty compiler, and passes with a right one. */
Artifact lit_test_write(const Subject *subject);

/* A shell script that builds and runs a program, which shows the fault. */
Artifact script_write(const Subject *subject);

/* Markdown for a bug tracker. */
const char *issue_write(const Subject *subject, const Artifact *test, const Artifact *script);

#endif

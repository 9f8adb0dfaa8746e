/* Writes a run's draft line by line, and sees to it that FileCheck will match each line where it is
 * meant to. */
#ifndef UPDATE_MEND_DRAFT_H
#define UPDATE_MEND_DRAFT_H

#include "update/mend/rephrase.h"

/* Set `run` and the rephraser's, and `at` and `label_end` to the start of the output. */
typedef struct {
    MendRun *run;
    Rephraser rephraser;
    WrittenCheck *host;    /* of the lines that are added now */
    const char *at;        /* FileCheck's cursor */
    size_t line;           /* that it is on */
    const char *label_end; /* from where the next -LABEL is looked for */
    DraftLines nots;       /* that wait for the next match */
    bool checks_calls;     /* the section does */
} Drafter;

/* Where a line is to match, and what to make of an earlier line that looks the same. */
typedef struct {
    Place place;
    const char *limit; /* by which the match has to end, for the next directive's sake; or NULL */
    bool takes_lookalike; /* nothing depends on which of them it is */
    bool is_sure;         /* there is no doubt that the place is the one that was always meant */
} Target;

void draft_add(Drafter *drafter, DraftLine line, Target target);

/* Adds a line of our own for a line of the output. */
void draft_gain(Drafter *drafter, DirectiveKind kind, size_t line);

/* Passing over a line that a directive would match may hide a new operand or a lost call. */
void draft_remark_on_lookalike(const Drafter *drafter, const WrittenCheck *check, size_t line);

/* Deals with whatever the waiting -NOTs forbid before that place. They go on waiting. */
void draft_pass_nots(Drafter *drafter, const char *end);

#endif

/* What the files that make a plan share. Two of them find a file's own flags, in its source or in a
 * database, and plan.c completes those into jobs. */
#ifndef COMPILE_PLANNER_H
#define COMPILE_PLANNER_H

#include "compile/added_flags.h"
#include "compile/plan.h"

typedef VEC(CompileJob) JobList;

typedef struct {
    Plan plan;
    const PlanRequest *request;
    Diagnostics *diags;
    AddedFlags added;
    StringVec foundation_flags;
    StringVec dropped_flags;
} Planner;

/* Gives the job those of a driver's flags that bear on its IR. False follows a reported failure. */
bool planner_select_flags(Planner *planner, const StringVec *words, CompileJob *job,
                          StringVec *dropped);

/* Completes a job that has its own flags: it becomes one for each architecture that they name. */
void planner_add_configuration(Planner *planner, CompileJob job, JobList *jobs);

/* Adds a file's configurations to the plan, as far as its scope allows. */
void planner_add_file(Planner *planner, JobList jobs);

void plan_source(Planner *planner, const char *path);
void plan_database(Planner *planner);

#endif

/* Which files to compile, and with what flags. A file's own flags come from the first of: a
 * compilation database; its RUN lines; the default, x86_64 macOS with ARC and blocks. The user's
 * are added to them. Each distinct set of flags is a configuration of the file, and gets a job.
 * Each function reports its failures, and then returns false. */
#ifndef COMPILE_PLAN_H
#define COMPILE_PLAN_H

#include "compile/external.h"
#include "options/options.h"
#include "runline/substitute.h"
#include "support/diag.h"

typedef enum {
    PLAN_FIRST_CONFIGURATION,  /* with a note if a build has others */
    PLAN_BUILD_CONFIGURATIONS, /* each entry of the database and each -arch, but one RUN line */
    PLAN_ALL_CONFIGURATIONS,
} PlanScope;

typedef struct {
    StringVec
        files; /* none means all of the database's Objective-C, and a folder what it has of that */
    StringVec added_flags; /* for the driver */
    const char *database;  /* a compile_commands.json or its folder, or NULL */
    PlanScope scope;
    bool gnustep_foundation;
    bool keeps_debug_info; /* for jobs that only a compiler will get */
    Compiler *compiler;    /* or NULL: its own driver expands their flags, in place of ours */
    const char *text;      /* of a single file that is not to be read, or NULL */
    StringVec features;    /* for RUN lines */
    Substitutions substitutions;
    Map configured; /* a file -> its ConfiguredScript, if it has a lit configuration */
} PlanRequest;

typedef struct {
    Arena *arena;
    VEC(CompileJob) jobs;
    StringVec flag_files;  /* the database and the response files that were read */
    StringVec added_flags; /* as the user gave them, less those that choose outputs */
    Compiler *compiler;    /* the request's */
    Map expansions;        /* by plan_flags_key, the cc1 words that the driver has given */
} Plan;

/* A file that cannot be planned is reported and left out; the others still get their jobs. */
Plan plan_create(Arena *arena, const PlanRequest *request, Diagnostics *diags);

/* Equal for jobs that are compiled alike. */
const char *plan_flags_key(Arena *arena, const CompileJob *job);

/* The job's words for cc1, input included. Driver flags are expanded by asking clang's driver. */
bool plan_cc1_words(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                    StringVec *words);

/* These are for the default edition; compile/side.h gives another's. */
bool plan_options(Arena *arena, Plan *plan, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, CompileOptions *options);

/* For one who only reads the source: see compile/reading.h. */
bool plan_options_for_reading(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                              CompileOptions *options);

#endif

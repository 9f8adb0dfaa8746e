/* Executes each function of a module on a checking implementation of the ARC and Blocks runtimes,
 * against an adversary that plays all that the module only declares. The modules need not be valid,
 * and are not changed. Nothing here fails: what cannot be run is undecided. Results live in the
 * arena, keep nothing of the modules', and depend on nothing but the request. */
#ifndef EXECUTE_EXECUTE_H
#define EXECUTE_EXECUTE_H

#include "execute/record.h"
#include "ir/story_line.h"
#include "options/options.h"
#include "support/map.h"
#include "tree/forward.h"

#include <llvm-c/Types.h>

enum { DEFAULT_RUNS = 300 };

/* Zero is a sound value for each. */
typedef struct {
    const char *function; /* the only one to judge, or NULL */
    unsigned seed;
    unsigned runs; /* of each function. 0 stops at DEFAULT_RUNS, or once runs find nothing new */
    bool isolates; /* the adversary also plays the module's own functions, by their declarations */
} RunSettings;

typedef struct {
    LLVMModuleRef module;
    const TranslationUnit *unit;   /* the module's source, or NULL */
    const CompileOptions *options; /* its flags, if there is a source */
    /* A lowering of the source before any pass, or NULL. What also goes wrong there, under the same
     * choices, is a hazard of the source's own. It may have a context of its own. */
    LLVMModuleRef reference;
    bool is_reference_unvouched; /* it may have faults too, so a hazard is undecided */
    /* Optional: where an instruction without debug information comes from. */
    SourceLoc (*locate)(const void *context, LLVMValueRef instruction);
    const void *context;
    RunSettings settings;
    const Map *only; /* optional: the names of the functions to call, each by itself */
    bool is_given;   /* nobody vouches that the module has all of the source's functions */
} ExecuteRequest;

typedef struct {
    RunFaultKind kind;
    const char *cause; /* such as "leak: from retain", with none of the program's names */
    const char *message;
    SourceLoc loc;     /* the function's, if there is no better */
    const char *entry; /* the function that the run called */
    unsigned run;      /* it is that function's nth, from 1 */
    Story story;
    RunMoveVec moves; /* all that the adversary did, in order */
} RunFault;

typedef enum { RUN_SURVIVED, RUN_FAULTY, RUN_UNDECIDED } Survival;

typedef struct {
    const char *name;
    SourceLoc loc;
    Survival survival;
    const char *reason;     /* why it is undecided */
    const RunFault *fault;  /* the first, if it is faulty */
    const RunFault *hazard; /* the first way in which the source itself went wrong, or NULL */
    unsigned runs;          /* that entered it */
    unsigned instructions, covered_instructions;
} RunVerdict;

typedef struct {
    VEC(RunVerdict) functions;
    Status status; /* STATUS_FINDING if one is faulty, or else STATUS_UNDECIDED if one is that */
    bool is_unrelated; /* the module has functions, and the source defines none of them */
} Execution;

/* A compiler's helper has a verdict only if some run has needed it. */
Execution execute_module(Arena *arena, const ExecuteRequest *request);

/* Stable names: "leak", "over-release", ... and "survived", "faulty", "undecided". */
const char *run_fault_name(RunFaultKind kind);
const char *survival_name(Survival survival);
Status survival_status(Survival survival);

/* How one function behaves in two modules. */
typedef struct {
    const char *name;
    const char *reason;    /* why the two could not be compared, or NULL */
    bool differs;          /* the rest is set only if it does */
    bool is_missing[2];    /* that module lacks the function */
    unsigned run;          /* the first that shows it, from 1 */
    StringVec excerpts[2]; /* what each module does, up to and with the first difference */
    size_t context;        /* how many of those lines come before the difference */
} Behaviour;

typedef VEC(Behaviour) BehaviourVec;

/* Runs `first` and the request's module under the same choices. */
BehaviourVec execute_both(Arena *arena, LLVMModuleRef first, const ExecuteRequest *request);

#endif

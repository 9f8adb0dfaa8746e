/* The options that say what to compile, shared by every command that reads Objective-C. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli/command.h"
#include "compile/side.h"
#include "support/json.h"

typedef struct {
    const char *database, *foundation;
    PlanScope scope;
    bool without_config;
    bool takes_ir;         /* from a folder, where no option is about compiling */
    bool keeps_debug_info; /* since only a compiler makes the IR */
    Compiler *compiler;    /* likewise: the one whose driver says what the flags mean */
    json_t *problems;      /* an array for report_problems, or NULL */
} SourceOptions;

/* The options that choose a side, as they were given. Each command says what it does with them. */
typedef struct {
    const char *compiler, *edition, *ir;
    const char *default_compiler; /* or NULL for the default edition */
} SideOptions;

#define WITH_OPTION(side, help) {"--with", NULL, "CLANG", help, .text = &(side)->compiler}
#define AS_OPTION(side, help) {"--as", NULL, "EDITION", help, .text = &(side)->edition}
#define IR_OPTION(side, help) {"--ir", NULL, "FILE.ll", help, .text = &(side)->ir}
#define EDITION_OPTION(side)                                                                       \
    AS_OPTION(side, "whose output to reproduce: 19 to 23, 3.7 or spec; 22 by default")

#define JOBS_OPTION(count, things)                                                                 \
    {"--jobs", "-j", "N", things " at a time; the default is one for each processor",              \
     .number = (count)}

#define RUN_OPTIONS(settings)                                                                      \
    {"--function", NULL, "NAME", "run only this function, method or block",                        \
     .text = &(settings)->function},                                                               \
        {"--seed", NULL, "N", "of the adversary's choices; the default is 0",                      \
         .number = &(settings)->seed},                                                             \
    {                                                                                              \
        "--runs", NULL, "N", "of each function; by default up to 300, while they cover more",      \
            .number = &(settings)->runs                                                            \
    }

#define NO_CONFIG_OPTION(destination)                                                              \
    {"--no-config", NULL, NULL, "do not read lit.cfg, lit.local.cfg and their kin",                \
     .flag = (destination)}

#define FLAG_OPTIONS(sources)                                                                      \
    {NULL, "-p", "DIR", "take flags from DIR/compile_commands.json; with no FILE, all it has",     \
     .text = &(sources)->database},                                                                \
        NO_CONFIG_OPTION(&(sources)->without_config), {                                            \
        "--foundation", NULL, "gnustep", "find Foundation in GNUstep's headers",                   \
            .text = &(sources)->foundation                                                         \
    }

bool sources_has_side(const SideOptions *given);

/* The side that the options choose. Returns false after reporting bad
 * usage or a file that cannot be read. */
bool sources_choose_side(Arena *arena, const Command *command, const SideOptions *given,
                         Side *side);

/* How many of the paths are named as IR files. */
size_t sources_count_ir(const StringVec *paths);

/* For a command that judges sources or IR: what is wrong with this mix of them, or NULL. */
const char *sources_find_ir_conflict(const SideOptions *side, const SourceOptions *sources,
                                     const Arguments *arguments);

/* Plans a job for each file, and reports those that it cannot. The plan has no jobs if the command
 * is over; the status says how it went so far. */
Status sources_plan(Arena *arena, const Command *command, const SourceOptions *sources,
                    const Arguments *arguments, Plan *plan);

#endif

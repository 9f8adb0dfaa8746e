/* The options that say what to compile, shared by every command that reads Objective-C. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli/command.h"
#include "compile/plan.h"

typedef struct {
    const char *edition, *database, *foundation;
    PlanScope scope;
    bool takes_ir; /* from a folder, where no option is about compiling */
} SourceOptions;

#define EDITION_OPTION(destination)                                                                \
    {"--as", NULL, "EDITION", "whose output to reproduce: 22 (default), 3.7 or spec",              \
     .text = (destination)}

#define FLAG_OPTIONS(sources)                                                                      \
    {NULL, "-p", "DIR", "take flags from DIR/compile_commands.json; with no FILE, all it has",     \
     .text = &(sources)->database},                                                                \
    {                                                                                              \
        "--foundation", NULL, "gnustep", "find Foundation in GNUstep's headers",                   \
            .text = &(sources)->foundation                                                         \
    }

/* NULL names the default. Returns NULL after reporting bad usage. */
const Edition *sources_find_edition(const Command *command, const char *name);

/* Plans a job for each file, and reports those that it cannot. The plan has no jobs if the command
 * is over; the status says how it went so far. */
Status sources_plan(Arena *arena, const Command *command, const SourceOptions *sources,
                    const Arguments *arguments, Plan *plan);

/* Returns false after reporting a --foundation that we do not know. */
bool sources_check_foundation(const Command *command, const char *foundation);

#endif

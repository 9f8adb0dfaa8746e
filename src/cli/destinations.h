/* Where a command that makes one result from each source puts them. */
#ifndef CLI_DESTINATIONS_H
#define CLI_DESTINATIONS_H

#include "cli/command.h"
#include "compile/overwrite.h"

typedef struct {
    const char **paths; /* one for each job; "-" is stdout */
    bool in_folder;     /* their folders may have to be made */
} Destinations;

/* `output` is a file for one source, unless it is a folder. Several sources go into a folder, which
 * mirrors the ones that they are in. Returns false after reporting a result that would overwrite a
 * source, an input or another result. */
bool destinations_choose(const Command *command, Plan *plan, const char *output, bool several,
                         const char *extension, Destinations *destinations);

/* Returns false after reporting an output that would overwrite a source or an input. */
bool destinations_are_safe(const OverwriteQuery *query);

Status destinations_write(Arena *arena, const Destinations *destinations, size_t index,
                          const Text *result);

#endif

#include "cli/filecheck.h"

#include "match/filecheck.h"
#include "support/file.h"
#include "support/status.h"
#include "support/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int filecheck_command(int argc, char **argv) {
    Arena *arena = arena_create();
    FilecheckResult result =
        filecheck_run(arena, &(FilecheckRequest){.arguments = (const char *const *)argv,
                                                 .argument_count = (size_t)argc,
                                                 .environment_options = getenv("FILECHECK_OPTS"),
                                                 .colour = terminal_has_colour(STDERR_FILENO)});
    /* Warnings come last, so that the first line of a failure is FileCheck's. */
    text_append_bytes(&result.err, result.warnings.data, result.warnings.length);
    if (!descriptor_write(STDOUT_FILENO, result.out.data, result.out.length)) {
        text_printf(&result.err, "error: cannot write to stdout: %s\n", strerror(errno));
        result.status = STATUS_ERROR;
    }
    if (!descriptor_write(STDERR_FILENO, result.err.data, result.err.length) && !result.status)
        result.status = STATUS_ERROR;
    arena_destroy(arena);
    return result.status;
}

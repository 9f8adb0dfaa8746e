#include "runner/program.h"

#include "runner/stand_in.h"
#include "support/path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *find(Shell *shell, const Invocation *invocation, const char *name) {
    const char *program = NULL;
    /* As under lit, a relative path has to start with a dot. */
    if (!strchr(name, '/'))
        program = process_find(shell->arena, name, invocation_search_path(shell, invocation));
    else if (*name == '/' || *name == '.')
        program = process_find(shell->arena, path_join(shell->arena, shell->directory, name), NULL);
    if (!program && *name == '%')
        shell_halt(shell, VERDICT_FAIL, "%s is not a substitution; --substitute defines one", name);
    else if (!program)
        shell_halt(shell, VERDICT_FAIL, "cannot find the program '%s'", name);
    return program;
}

void program_start(Shell *shell, Stage *stage, const int streams[3]) {
    Arena *arena = shell->arena;
    const Invocation *invocation = &stage->invocation;
    const char *name = invocation->words.items[0];
    if (!stand_ins_prepare(shell, &invocation->words))
        return;
    StringVec words = {0};
    if (shell->limits.count) {
        vec_push(arena, &words, "prlimit");
        strings_append(arena, &words, shell->limits.items, shell->limits.count);
    }
    vec_push(arena, &words, find(shell, invocation, name));
    if (shell->halt_reason)
        return;
    strings_append(arena, &words, invocation->words.items + 1, invocation->words.count - 1);
    ProcessRequest request = {.arguments = words.items,
                              .argument_count = words.count,
                              .directory = shell->directory,
                              .environment = invocation_environment(arena, invocation)};
    mode_t usual_mask = umask(shell->file_mask);
    stage->process = process_start(arena, &request, streams);
    if (stage->process < 0)
        shell_halt(shell, VERDICT_FAIL, "cannot start %s in %s: %s", name, shell->directory,
                   strerror(errno));
    umask(usual_mask);
}

void program_await(Stage *stage) {
    if (stage->process > 0)
        stage->end = process_wait(stage->process);
    stage->process = 0;
}

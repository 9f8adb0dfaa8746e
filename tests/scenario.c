#include "scenario.h"

#include "harness.h"
#include "options/installation.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"
#include "support/scratch.h"

#include <string.h>

enum { TIMEOUT_SECONDS = 100 };

const char *scratch_create(Arena *arena) {
    Diagnostics diags = diag_new(arena);
    const char *folder = scratch_folder_create(&diags);
    ck_assert_ptr_nonnull(folder);
    return folder;
}

void scratch_remove(const char *folder) {
    scratch_folder_remove(folder);
    ck_assert(!file_is_folder(folder));
}

static bool shows(const Text *stream, const char *expected) {
    return expected ? strstr(stream->data, expected) != NULL : stream->length == 0;
}

void scenario_check(const char *prelude, const Scenario *scenario) {
    Arena *arena = arena_create();
    const char *programs = path_directory(arena, file_real_path(arena, "/proc/self/exe"));
    const char *script = arena_printf(arena, "PATH=$1:$2:$PATH\n%s\n%s", prelude, scenario->script);
    const char *words[] = {"sh", "-ec", script, "sh", programs, installation_llvm_programs};
    ProcessRequest request = {.arguments = words,
                              .argument_count = COUNT(words),
                              .directory = scratch_create(arena),
                              .timeout = TIMEOUT_SECONDS};
    ProcessResult result = process_run(arena, &request);
    scratch_remove(request.directory);
    ck_assert_msg(result.end.kind == PROCESS_EXITED && result.end.code == scenario->status &&
                      shows(&result.out, scenario->out) && shows(&result.err, scenario->err),
                  "%s: %s\nstdout: %.900s\nstderr: %.900s", scenario->rule,
                  process_describe(arena, result.end), result.out.data, result.err.data);
    arena_destroy(arena);
}

/* Programs in a pipeline run side by side, joined by pipes. A command that runs in process runs to
 * its end before the next one starts, so it writes to an anonymous file instead. */
#include "runner/shell.h"

#include "runner/builtin.h"
#include "runner/environment.h"
#include "runner/stage.h"
#include "runner/tool.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

typedef struct {
    Shell *shell;
    int nothing, report;       /* an empty stdin, and where output goes by default */
    int streams[STREAM_COUNT]; /* of the current stage */
    VEC(int) opened;           /* for the current stage */
} Plumbing;

static int keep(Plumbing *plumbing, int descriptor, const char *what) {
    if (descriptor < 0)
        shell_halt(plumbing->shell, VERDICT_FAIL, "cannot open %s: %s", what, strerror(errno));
    else
        vec_push(plumbing->shell->arena, &plumbing->opened, descriptor);
    return descriptor;
}

static int open_redirected(Plumbing *plumbing, const Redirect *redirect) {
    static const int modes[] = {[REDIRECT_READ] = O_RDONLY,
                                [REDIRECT_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [REDIRECT_APPEND] = O_WRONLY | O_CREAT | O_APPEND};
    if (redirect->kind == REDIRECT_COPY)
        return plumbing->streams[redirect->copied_stream];
    const char *path = stage_file(plumbing->shell, &redirect->file);
    if (string_equal(path, "/dev/stdout") || string_equal(path, "/dev/stderr"))
        return plumbing->streams[string_equal(path, "/dev/stdout") ? 1 : 2];
    if (plumbing->shell->halt_reason)
        return -1;
    return keep(plumbing, open(path, modes[redirect->kind] | O_CLOEXEC, 0666), path);
}

/* Gives the stage a stdout that the next can read, and returns the end to read from. */
static int link_to_next(Plumbing *plumbing, bool in_process) {
    int ends[2] = {-1, -1};
    if (in_process) {
        ends[1] = anonymous_file_create();
        ends[0] = fcntl(ends[1], F_DUPFD_CLOEXEC, STREAM_COUNT);
    } else if (pipe2(ends, O_CLOEXEC) != 0) {
        ends[1] = -1;
    }
    plumbing->streams[1] = keep(plumbing, ends[1], "a pipe");
    return ends[0];
}

static void report_missing(Shell *shell, const char *name) {
    if (string_starts_with(name, "%clang"))
        shell_halt(shell, VERDICT_UNDECIDED, "arcrepro cannot stand in for %s here", name);
    else if (*name == '%')
        shell_halt(shell, VERDICT_FAIL, "%s is not a substitution; --substitute defines one", name);
    else
        shell_halt(shell, VERDICT_FAIL, "cannot find the program '%s'", name);
}

static void start_program(Shell *shell, Stage *stage, const int streams[STREAM_COUNT]) {
    Arena *arena = shell->arena;
    StringVec *words = &stage->invocation.words;
    const char *name = words->items[0];
    for (size_t i = 0; i < words->count; i++)
        if (string_starts_with(words->items[i], "%clang")) {
            report_missing(shell, words->items[i]);
            return;
        }
    const char *search_path = environment_get(&stage->invocation.environment, "PATH");
    words->items[0] =
        process_find(arena, strchr(name, '/') ? path_join(arena, shell->directory, name) : name,
                     search_path ? search_path : environment_get(&shell->environment, "PATH"));
    if (!words->items[0]) {
        report_missing(shell, name);
        return;
    }
    StringVec environment = {0};
    strings_append(arena, &environment, stage->invocation.environment.items,
                   stage->invocation.environment.count);
    vec_push(arena, &environment, NULL);
    ProcessRequest request = {.arguments = words->items,
                              .argument_count = words->count,
                              .directory = shell->directory,
                              .environment = environment.items};
    stage->process = process_start(arena, &request, streams);
    if (stage->process < 0)
        shell_halt(shell, VERDICT_FAIL, "cannot start %s: %s", name, strerror(errno));
}

static void await_program(Stage *stage) {
    if (stage->process > 0)
        stage->end = process_wait(stage->process);
    stage->process = 0;
}

static void run_in_process(Plumbing *plumbing, Stage *stage, InProcessCommand *command) {
    const int usual[STREAM_COUNT] = {plumbing->nothing, plumbing->report, plumbing->report};
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (plumbing->streams[stream] != usual[stream])
            dup2(plumbing->streams[stream], stream);
    stage->invocation.errors_are_read = plumbing->streams[2] != plumbing->report;
    int status = command(plumbing->shell, &stage->invocation);
    stage->end = (ProcessEnd){PROCESS_EXITED, status};
    if (status == RUN_PROGRAM) {
        start_program(plumbing->shell, stage, (int[]){0, 1, 2});
        await_program(stage);
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(usual[stream], stream);
}

/* Takes over `input`, or -1 for none. Returns the next stage's, if `is_piped`. */
static int start_stage(Plumbing *plumbing, Stage *stage, const SimpleCommand *command, int input,
                       bool is_piped) {
    Shell *shell = plumbing->shell;
    *stage = stage_prepare(shell, command);
    const char *name = shell->halt_reason ? "" : stage->invocation.words.items[0];
    InProcessCommand *in_process = builtin_find(name);
    in_process = in_process ? in_process : tool_find(name);

    plumbing->streams[0] = input < 0 ? plumbing->nothing : keep(plumbing, input, "a pipe");
    plumbing->streams[1] = plumbing->streams[2] = plumbing->report;
    int next_input = is_piped ? link_to_next(plumbing, in_process != NULL) : -1;
    for (size_t i = 0; i < command->redirects.count && !shell->halt_reason; i++) {
        const Redirect *redirect = &command->redirects.items[i];
        plumbing->streams[redirect->stream] = open_redirected(plumbing, redirect);
    }
    if (!shell->halt_reason && in_process)
        run_in_process(plumbing, stage, in_process);
    else if (!shell->halt_reason)
        start_program(shell, stage, plumbing->streams);

    while (plumbing->opened.count)
        close(plumbing->opened.items[--plumbing->opened.count]);
    if (is_piped && in_process)
        lseek(next_input, 0, SEEK_SET);
    return next_input;
}

static const char *run_pipeline(Plumbing *plumbing, const Pipeline *pipeline) {
    Shell *shell = plumbing->shell;
    size_t count = pipeline->commands.count, started = 0;
    Stage *stages = ARENA_ARRAY(shell->arena, Stage, count);
    int input = -1;
    for (; started < count && !shell->halt_reason; started++)
        input = start_stage(plumbing, &stages[started], &pipeline->commands.items[started], input,
                            started + 1 < count);
    if (input >= 0)
        close(input);
    /* The first failure is the cause of any after it. */
    const char *failure = NULL;
    for (size_t i = 0; i < started; i++) {
        await_program(&stages[i]);
        failure = failure ? failure : stage_failure(shell->arena, &stages[i]);
    }
    return failure;
}

const char *shell_run(Shell *shell, const CommandLine *line) {
    Plumbing plumbing = {.shell = shell,
                         .nothing = open("/dev/null", O_RDONLY | O_CLOEXEC),
                         .report = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STREAM_COUNT)};
    dup2(plumbing.nothing, STDIN_FILENO);
    const char *failure = NULL;
    for (size_t i = 0; i < line->count && !shell->halt_reason; i++) {
        RunCondition condition = line->items[i].condition;
        if (condition == RUN_ALWAYS || (condition == RUN_AFTER_FAILURE) == (failure != NULL))
            failure = run_pipeline(&plumbing, &line->items[i]);
    }
    close(plumbing.nothing);
    close(plumbing.report);
    return shell->halt_reason ? shell->halt_reason : failure;
}

/* Programs in a pipeline run side by side, joined by pipes. A command that runs in process runs to
 * its end before the next one starts, so it writes to an anonymous file instead. The shell keeps
 * each pipe open and reads what a stage leaves unread, so `| head` does not kill its writer. */
#include "runner/shell.h"

#include "runner/builtin.h"
#include "runner/echo.h"
#include "runner/omissions.h"
#include "runner/program.h"
#include "runner/stand_in.h"
#include "runner/tool.h"
#include "runner/utility.h"
#include "support/file.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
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
        shell_halt_unresolved(
            plumbing->shell,
            arena_printf(plumbing->shell->arena, "cannot open %s: %s", what, strerror(errno)));
    else
        vec_push(plumbing->shell->arena, &plumbing->opened, descriptor);
    return descriptor;
}

static int open_redirected(Plumbing *plumbing, const Redirect *redirect) {
    static const int modes[] = {[REDIRECT_READ] = O_RDONLY,
                                [REDIRECT_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [REDIRECT_APPEND] = O_WRONLY | O_CREAT | O_APPEND};
    const char *path = stage_file(plumbing->shell, &redirect->file);
    if (words_find_choice("/dev/stdout|/dev/stderr", path, NULL))
        return plumbing->report;
    if (plumbing->shell->halt_reason)
        return -1;
    return keep(plumbing, open(path, modes[redirect->kind] | O_CLOEXEC, 0666), path);
}

/* Only the files that a stream ends up at are opened. */
static void redirect_streams(Plumbing *plumbing, const SimpleCommand *command) {
    const Redirect *files[STREAM_COUNT] = {0};
    for (size_t i = 0; i < command->redirects.count; i++) {
        const Redirect *redirect = &command->redirects.items[i];
        bool is_copy = redirect->kind == REDIRECT_COPY;
        files[redirect->stream] = is_copy ? files[redirect->copied_stream] : redirect;
        if (is_copy)
            plumbing->streams[redirect->stream] = plumbing->streams[redirect->copied_stream];
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (files[stream])
            plumbing->streams[stream] = stream && files[stream] == files[stream - 1]
                                            ? plumbing->streams[stream - 1]
                                            : open_redirected(plumbing, files[stream]);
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

typedef struct {
    InProcessCommand *run; /* NULL for a program */
    bool is_builtin;       /* part of lit itself, and not a program under lit */
    bool is_redirected;
} Handler;

static Handler find_handler(const Shell *shell, const Stage *stage) {
    const char *name = stage->invocation.words.items[0];
    InProcessCommand *builtin = builtin_find(name);
    if (builtin)
        return (Handler){builtin, .is_builtin = true};
    if (words_find_choice("echo|@echo", name, NULL))
        return (Handler){echo_run, !stage->invocation.in_pipeline, true};
    if (string_equal(name, "diff"))
        return (Handler){utility_diff, false, true};
    if (string_equal(name, "cat"))
        return (Handler){utility_cat, false, true};
    return (Handler){tool_find(shell, &stage->invocation), false, true};
}

static void check_builtin(Shell *shell, const Stage *stage, const SimpleCommand *command,
                          Handler handler) {
    const char *misuse = stage->invocation.in_pipeline ? "be part of a pipeline"
                         : stage->under_env            ? "be run by 'env'"
                         : stage_expects_crash(stage)  ? "be run by 'not --crash'"
                                                       : NULL;
    for (size_t i = 0; i < command->redirects.count && handler.is_redirected; i++)
        if (command->redirects.items[i].stream != STDOUT_FILENO)
            misuse = "have its stdin or stderr redirected";
    if (misuse)
        shell_halt(shell, VERDICT_FAIL, "in lit's shell, '%s' cannot %s", stage->name, misuse);
    else if (stage->has_glob && !words_find_choice("rm|mkdir|:", stage->name, NULL))
        shell_halt_unresolved(
            shell,
            arena_printf(shell->arena, "in lit's shell, '%s' takes no wildcards", stage->name));
}

static int call(Shell *shell, Stage *stage, Handler handler) {
    if (handler.is_builtin)
        return handler.run(shell, &stage->invocation);
    if (!file_is_folder(shell->directory))
        return shell_halt(shell, VERDICT_FAIL, "there is no folder '%s'", shell->directory);
    mode_t usual_mask = umask(shell->file_mask);
    int status = handler.run(shell, &stage->invocation);
    umask(usual_mask);
    return status;
}

static void run_in_process(Plumbing *plumbing, Stage *stage, Handler handler) {
    const int usual[STREAM_COUNT] = {plumbing->nothing, plumbing->report, plumbing->report};
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (plumbing->streams[stream] != usual[stream])
            dup2(plumbing->streams[stream], stream);
    stage->invocation.errors_are_read = plumbing->streams[2] != plumbing->report;
    int status = call(plumbing->shell, stage, handler);
    stage->end = (ProcessEnd){PROCESS_EXITED, status};
    if (status == RUN_PROGRAM) {
        program_start(plumbing->shell, stage, (int[]){0, 1, 2});
        program_await(stage);
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        dup2(usual[stream], stream);
}

/* Returns the next stage's input, if `is_piped`. */
static int start_stage(Plumbing *plumbing, Stage *stage, const SimpleCommand *command,
                       bool is_piped) {
    Shell *shell = plumbing->shell;
    Handler handler = find_handler(shell, stage);
    if (handler.is_builtin)
        check_builtin(shell, stage, command, handler);
    if (string_equal(stage->name, "grep"))
        omissions_try_grep(shell, &stage->invocation);
    if (handler.is_redirected && command->unsupported)
        shell_halt(shell, VERDICT_FAIL, "lit's shell has no redirection '%s'",
                   command->unsupported);

    plumbing->streams[0] = stage->input < 0 ? plumbing->nothing : stage->input;
    plumbing->streams[1] = plumbing->streams[2] = plumbing->report;
    int next_input = is_piped ? link_to_next(plumbing, handler.run != NULL) : -1;
    if (handler.is_redirected)
        redirect_streams(plumbing, command);
    if (!shell->halt_reason && handler.run)
        run_in_process(plumbing, stage, handler);
    else if (!shell->halt_reason)
        program_start(shell, stage, plumbing->streams);

    while (plumbing->opened.count)
        close(plumbing->opened.items[--plumbing->opened.count]);
    if (is_piped && handler.run)
        lseek(next_input, 0, SEEK_SET);
    return next_input;
}

/* After a halt, the writer is not waited for. */
static void finish_reading(const Shell *shell, int input) {
    if (input < 0)
        return;
    for (char unread[BUFSIZ]; !shell->halt_reason && read(input, unread, sizeof unread) > 0;)
        continue;
    close(input);
}

static const char *run_pipeline(Plumbing *plumbing, const Pipeline *pipeline) {
    Shell *shell = plumbing->shell;
    size_t count = pipeline->commands.count, started = 0;
    Stage *stages = ARENA_ARRAY(shell->arena, Stage, count);
    int input = -1;
    for (; started < count && !shell->halt_reason; started++) {
        Stage *stage = &stages[started];
        const SimpleCommand *command = &pipeline->commands.items[started];
        *stage = stage_prepare(shell, command);
        stage->input = input;
        stage->invocation.in_pipeline = count > 1;
        input =
            shell->halt_reason ? -1 : start_stage(plumbing, stage, command, started + 1 < count);
    }
    finish_reading(shell, input);
    /* The first failure is the cause of any after it. */
    const char *failure = NULL;
    for (size_t i = started; i-- > 0;) {
        program_await(&stages[i]);
        finish_reading(shell, stages[i].input);
        const char *own = stage_failure(shell->arena, &stages[i]);
        failure = own && (shell->pipefail || i + 1 == count) ? own : failure;
    }
    stand_ins_collect(shell);
    return failure;
}

const char *shell_run(Shell *shell, const CommandLine *line) {
    Plumbing plumbing = {.shell = shell,
                         .nothing = open("/dev/null", O_RDONLY | O_CLOEXEC),
                         .report = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STREAM_COUNT)};
    dup2(plumbing.nothing, STDIN_FILENO);
    const char *failure = NULL;
    CommandLine pipelines = stage_insert_files(shell, line);
    for (size_t i = 0; i < pipelines.count && !shell->halt_reason; i++) {
        RunCondition condition = pipelines.items[i].condition;
        if (condition == RUN_ALWAYS || (condition == RUN_AFTER_FAILURE) == (failure != NULL))
            failure = run_pipeline(&plumbing, &pipelines.items[i]);
    }
    close(plumbing.nothing);
    close(plumbing.report);
    return shell->halt_reason ? shell->halt_reason : failure;
}

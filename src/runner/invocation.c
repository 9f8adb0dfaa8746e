#include "runner/invocation.h"

#include "runner/environment.h"
#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int shell_halt(Shell *shell, Verdict verdict, const char *format, ...) {
    if (!shell->halt_reason) {
        va_list arguments;
        va_start(arguments, format);
        shell->halt_reason = arena_vprintf(shell->arena, format, arguments);
        va_end(arguments);
        shell->halt_verdict = verdict;
    }
    return 1;
}

int shell_refuse(Shell *shell, const char *diagnostics) {
    static const char label[] = "error: ";
    shell->refusal = diagnostics;
    Text plain = text_new(shell->arena);
    for (const char *at = diagnostics; *at; at++) {
        if (*at == '\033' && strchr(at, 'm'))
            at = strchr(at, 'm');
        else
            text_append_char(&plain, *at);
    }
    const char *found = strstr(plain.data, label);
    const char *reason = found ? found + strlen(label) : "arcrepro cannot lower this";
    return shell_halt(shell, VERDICT_UNDECIDED, "%.*s", (int)strcspn(reason, "\n"), reason);
}

int shell_halt_unresolved(Shell *shell, const char *reason) {
    shell->is_unresolved |= !shell->halt_reason;
    return shell_halt(shell, VERDICT_FAIL, "%s", reason);
}

static bool make_stdin_of(const Text *input) {
    int copy = anonymous_file_create();
    bool made = copy >= 0 && descriptor_write(copy, input->data, input->length) &&
                lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, STDIN_FILENO) >= 0;
    if (copy >= 0)
        close(copy);
    return made;
}

bool invocation_keep_input(Shell *shell, Text *input) {
    off_t position = lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (!file_read("-", input))
        shell_halt(shell, VERDICT_ERROR, "cannot read stdin: %s", file_read_error());
    else if (position >= 0 ? lseek(STDIN_FILENO, position, SEEK_SET) < 0 : !make_stdin_of(input))
        shell_halt(shell, VERDICT_ERROR, "cannot keep a copy of stdin: %s", strerror(errno));
    return !shell->halt_reason;
}

const char *invocation_search_path(const Shell *shell, const Invocation *invocation) {
    const char *own = environment_get(&invocation->environment, "PATH");
    return own ? own : environment_get(&shell->environment, "PATH");
}

const char **invocation_environment(Arena *arena, const Invocation *invocation) {
    StringVec entries = {0};
    strings_append(arena, &entries, invocation->environment.items, invocation->environment.count);
    vec_push(arena, &entries, NULL);
    return entries.items;
}

int invocation_finish(int status, const Text *out, const Text *err) {
    if (err)
        fwrite(err->data, 1, err->length, stderr);
    if (!out || descriptor_write(STDOUT_FILENO, out->data, out->length))
        return status;
    fprintf(stderr, "error: cannot write to stdout: %s\n", strerror(errno));
    return 1;
}

#include "runner/invocation.h"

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

int invocation_finish(int status, const Text *out, const Text *err) {
    if (err)
        fwrite(err->data, 1, err->length, stderr);
    if (!out || descriptor_write(STDOUT_FILENO, out->data, out->length))
        return status;
    fprintf(stderr, "error: cannot write to stdout: %s\n", strerror(errno));
    return 1;
}

#include "runner/builtin.h"

#include "runner/environment.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int run_colon(Shell *shell, Invocation *invocation) {
    (void)shell;
    (void)invocation;
    return 0;
}

static int run_cd(Shell *shell, Invocation *invocation) {
    const StringVec *words = &invocation->words;
    if (words->count != 2)
        return shell_halt(shell, VERDICT_FAIL, "'%s' takes one folder", words->items[0]);
    const char *folder = path_join(shell->arena, shell->directory, words->items[1]);
    if (!file_is_folder(folder))
        return shell_halt(shell, VERDICT_FAIL, "there is no folder '%s'", words->items[1]);
    shell->directory = folder;
    return 0;
}

static int run_pushd(Shell *shell, Invocation *invocation) {
    vec_push(shell->arena, &shell->pushed_directories, shell->directory);
    return run_cd(shell, invocation);
}

static int run_popd(Shell *shell, Invocation *invocation) {
    (void)invocation;
    if (!shell->pushed_directories.count)
        return shell_halt(shell, VERDICT_FAIL, "'popd' has no 'pushd' before it");
    shell->directory = shell->pushed_directories.items[--shell->pushed_directories.count];
    return 0;
}

static int run_export(Shell *shell, Invocation *invocation) {
    for (size_t i = 1; i < invocation->words.count; i++)
        if (strchr(invocation->words.items[i], '='))
            environment_change(shell->arena, &shell->environment, invocation->words.items[i]);
    return 0;
}

static int run_umask(Shell *shell, Invocation *invocation) {
    const char *mask = invocation->words.count == 2 ? invocation->words.items[1] : "";
    if (!*mask || mask[strspn(mask, "01234567")])
        return shell_halt(shell, VERDICT_FAIL, "'umask' takes one octal number");
    umask((mode_t)strtoul(mask, NULL, 8));
    return 0;
}

/* Reads at most `limit` digits, and advances the cursor. */
static char read_byte_code(const char **cursor, size_t limit, int base) {
    char digits[4] = {0}, *end;
    size_t count = strspn(*cursor, base == 8 ? "01234567" : "0123456789abcdefABCDEF");
    memcpy(digits, *cursor, count < limit ? count : limit);
    char byte = (char)strtoul(digits, &end, base);
    *cursor += end - digits;
    return byte;
}

static void append_unescaped(Text *out, const char *at) {
    static const char letters[] = "abefnrtv\\'\"", meanings[] = "\a\b\033\f\n\r\t\v\\'\"";
    while (*at) {
        char byte = *at++;
        const char *letter = byte == '\\' && *at ? strchr(letters, *at) : NULL;
        if (letter) {
            byte = meanings[letter - letters];
            at++;
        } else if (byte == '\\' && *at == 'x') {
            at++;
            byte = read_byte_code(&at, 2, 16);
        } else if (byte == '\\' && *at >= '0' && *at <= '7') {
            byte = read_byte_code(&at, 3, 8);
        }
        text_append_char(out, byte);
    }
}

/* lit's echo, which knows -n and -e, and not -ne. */
static int run_echo(Shell *shell, Invocation *invocation) {
    const StringVec *words = &invocation->words;
    bool newline = true, escapes = false;
    size_t first = 1;
    for (; first < words->count; first++)
        if (string_equal(words->items[first], "-n"))
            newline = false;
        else if (string_equal(words->items[first], "-e"))
            escapes = true;
        else
            break;
    Text out = text_new(shell->arena);
    for (size_t i = first; i < words->count; i++) {
        text_append(&out, i > first ? " " : "");
        (escapes ? append_unescaped : text_append)(&out, words->items[i]);
    }
    text_append(&out, newline ? "\n" : "");
    return invocation_finish(0, &out, NULL);
}

InProcessCommand *builtin_find(const char *name) {
    static const struct {
        const char *name;
        InProcessCommand *run;
    } builtins[] = {
        {":", run_colon},     {"cd", run_cd},         {"pushd", run_pushd}, {"popd", run_popd},
        {"umask", run_umask}, {"export", run_export}, {"echo", run_echo},
    };
    for (size_t i = 0; i < COUNT(builtins); i++)
        if (string_equal(name, builtins[i].name))
            return builtins[i].run;
    return NULL;
}

#include "runner/builtin.h"

#include "runner/environment.h"
#include "runner/utility.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

static int run_colon(Shell *shell, Invocation *invocation) {
    (void)shell;
    (void)invocation;
    return 0;
}

static int run_cd(Shell *shell, Invocation *invocation) {
    const StringVec *words = &invocation->words;
    if (words->count != 2)
        return shell_halt(shell, VERDICT_FAIL, "'%s' takes one folder", words->items[0]);
    /* A missing folder fails only the programs that would start in it. */
    shell->directory = path_join(shell->arena, shell->directory, words->items[1]);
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
    if (invocation->words.count != 2)
        return shell_halt(shell, VERDICT_FAIL, "'export' takes one NAME=VALUE");
    if (strchr(invocation->words.items[1], '='))
        environment_change(shell->arena, &shell->environment, invocation->words.items[1]);
    return 0;
}

static int run_umask(Shell *shell, Invocation *invocation) {
    const char *mask = invocation->words.count == 2 ? invocation->words.items[1] : "";
    if (!*mask || mask[strspn(mask, "01234567")])
        return shell_halt(shell, VERDICT_FAIL, "'umask' takes one octal number");
    shell->file_mask = (mode_t)strtoul(mask, NULL, 8);
    return 0;
}

static int run_ulimit(Shell *shell, Invocation *invocation) {
    static const struct {
        const char *flag, *resource;
        unsigned long long unit;
    } limits[] = {
        {"-v", "as", 1024}, {"-s", "stack", 1024}, {"-n", "nofile", 1}, {"-f", "fsize", 1}};
    const StringVec *words = &invocation->words;
    for (size_t i = 0; i < COUNT(limits) && words->count == 3; i++) {
        const char *amount = words->items[2];
        if (!string_equal(words->items[1], limits[i].flag))
            continue;
        if (*amount && !amount[strspn(amount, "0123456789")])
            amount =
                arena_printf(shell->arena, "%llu", strtoull(amount, NULL, 10) * limits[i].unit);
        else if (!string_equal(amount, "unlimited"))
            break;
        vec_push(shell->arena, &shell->limits,
                 arena_printf(shell->arena, "--%s=%s", limits[i].resource, amount));
        return 0;
    }
    return shell_halt(shell, VERDICT_FAIL, "'ulimit' takes -f, -n, -s or -v, and an amount");
}

InProcessCommand *builtin_find(const char *name) {
    static const struct {
        const char *name;
        InProcessCommand *run;
    } builtins[] = {
        {":", run_colon},       {"cd", run_cd},           {"pushd", run_pushd},
        {"popd", run_popd},     {"umask", run_umask},     {"export", run_export},
        {"ulimit", run_ulimit}, {"mkdir", utility_mkdir}, {"rm", utility_rm},
    };
    for (size_t i = 0; i < COUNT(builtins); i++)
        if (string_equal(name, builtins[i].name))
            return builtins[i].run;
    return NULL;
}

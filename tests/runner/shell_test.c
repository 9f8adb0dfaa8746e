/* Each case is a whole test, and real lit has to reach the same verdict as we do. */
#include "harness.h"
#include "options/installation.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
static const struct {
    const char *rule, *verdict, *test;
} cases[] = {
    {"every line must pass", "FAIL", "RUN: false\nRUN: true"},
    {"pipefail", "FAIL", "RUN: false | true"},
    {"; takes the last status", "PASS", "RUN: false; true"},
    {"&& stops", "FAIL", "RUN: false && true"},
    {"|| recovers", "PASS", "RUN: false && false || true"},
    {"|| does not run needlessly", "PASS", "RUN: true || touch %t; not test -e %t"},
    {"not", "PASS", "RUN: not false && not not true && ! false"},
    {"not of a success", "FAIL", "RUN: not true"},
    {"a crash is not what not expects", "FAIL", "RUN: not sh -c 'kill -KILL $$'"},
    {"not --crash", "PASS", "RUN: not --crash sh -c 'kill -KILL $$'"},
    {"not --crash of a failure", "FAIL", "RUN: not --crash false"},
    {"a missing program cannot be negated", "FAIL", "RUN: not no-such-program || true"},
    {"programs and our tools in one pipeline", "PASS",
     "RUN: echo b a | tr ' ' '\\n' | sort | FileCheck %s\nCHECK: a\nCHECK-NEXT: b"},
    {"more than a pipe holds", "PASS", "RUN: seq 99999 | cat | FileCheck %s\nCHECK: 99999"},
    {"a mismatch", "FAIL", "RUN: echo a | FileCheck %s\nCHECK: b"},
    {"files", "PASS",
     "RUN: echo x > %t; echo a > %t; echo b >> %t\nRUN: FileCheck %s --implicit-check-not=x < %t\n"
     "CHECK: a\nCHECK: b"},
    {"redirections apply in order", "PASS",
     "RUN: sh -c 'echo out; echo err >&2' 2>&1 >/dev/null | FileCheck %s --implicit-check-not=out\n"
     "CHECK: err"},
    {"FileCheck's own messages can be checked", "PASS",
     "RUN: echo a | not FileCheck %s --check-prefix=B 2>&1 | FileCheck %s\nB: b\n"
     "CHECK: expected string not found\nCHECK: scanning from here"},
    {"FILECHECK_OPTS", "PASS",
     "RUN: export FILECHECK_OPTS=--ignore-case\nRUN: echo A | FileCheck %s\n"
     "RUN: echo A | %ProtectFileCheckOutput not FileCheck %s\nCHECK: a"},
    {"env lasts for one command", "PASS", "RUN: env A=1 printenv A\nRUN: not printenv A"},
    {"cd lasts, for our tools too", "PASS",
     "RUN: mkdir %t && cd %t\nRUN: echo a > f\nRUN: FileCheck %s --input-file f\nRUN: test -e %t/f\n"
     "CHECK: a"},
    {"pushd and popd", "PASS", "RUN: mkdir %t; pushd %t; touch only-here; popd; not test -e only-here"},
    {"globs", "PASS", "RUN: touch %t.1 %t.2; ls %t.? | count 2; not ls '%t.?'"},
    {"echo's escapes", "PASS",
     "RUN: echo -n -e 'a\\tb\\x41\\101\\n' > %t.1; printf 'a\\tbAA\\n' > %t.2; cmp %t.1 %t.2"},
    {"readfile", "PASS", "RUN: echo -n a > %t\nRUN: test a = %{readfile:%t}"},
    {"an expected failure", "XFAIL", "XFAIL: *\nRUN: false"},
    {"an unexpected pass", "XPASS", "XFAIL: x86-registered-target\nRUN: true"},
    {"opt's errors are its own", "PASS",
     "RUN: echo junk | opt -S 2>%t || FileCheck %s < %t\nCHECK: opt: <stdin>:1:1: error"},
};
// clang-format on

static void expect_verdicts(Arena *arena, const char *const *command, size_t count,
                            const char *prefix) {
    ProcessResult result =
        process_run(arena, &(ProcessRequest){.arguments = command, .argument_count = count});
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *line = arena_printf(arena, "%s: %s%zu.test", cases[i].verdict, prefix, i);
        const char *found = strstr(result.out.data, line);
        ck_assert_msg(found && (found == result.out.data || found[-1] == '\n'),
                      "%s: %s did not say '%s'", cases[i].rule, command[0], line);
    }
}

START_TEST(verdicts_are_lits) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena);
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert(file_write(arena_printf(arena, "%s/%zu.test", folder, i), cases[i].test,
                             strlen(cases[i].test)));
    Text configuration = text_new(arena);
    ck_assert(file_read("corpus/lit.cfg", &configuration));
    ck_assert(file_write(arena_printf(arena, "%s/lit.cfg", folder), configuration.data,
                         configuration.length));
    setenv("LLVM_BINDIR", installation_llvm_programs, 1);
    setenv("XDG_CACHE_HOME", arena_printf(arena, "%s/.cache", folder), 1);

    const char *build = path_directory(arena, file_real_path(arena, "/proc/self/exe"));
    const char *ours[] = {path_join(arena, build, "arcrepro"), "check", "-v", folder};
    expect_verdicts(arena, ours, COUNT(ours), arena_printf(arena, "%s/", folder));
    const char *lit[] = {path_join(arena, installation_llvm_programs, "lit"), "-a", folder};
    expect_verdicts(arena, lit, COUNT(lit), "arcrepro :: ");
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(shell) {
    tcase_add_test(tests, verdicts_are_lits);
}

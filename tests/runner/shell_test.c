/* Each case is a whole test, and real lit has to reach the same verdict as we do, with our
 * defaults and when lit's library reads the configuration for us. */
#include "harness.h"
#include "options/installation.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

#define CC1 "%clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-arc -x objective-c"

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

    {"a reader may exit early", "PASS",
     "RUN: seq 99999 | head -1 | grep -x 1; sh -c 'echo a; sleep 0.1; echo b' | grep -q a"},
    {"or read nothing", "PASS", "RUN: seq 99999 | true && seq 99999 | grep RUN < %s"},
    {"its writer can still fail", "FAIL", "RUN: sh -c 'seq 99999; exit 1' | head -1"},
    {"%clang_cc1 in quotes is a compiler", "FAIL",
     "// RUN: not sh -c \"cd /; " CC1 " -fsyntax-only %s\"\n"
     "void f(id x) {}"},
    {"%clang_cc1 under other programs", "PASS",
     "// RUN: echo %s | xargs " CC1 " -emit-llvm -o - | FileCheck %s\n"
     "// RUN: echo '" CC1 " -emit-llvm -o - %s' > %t; sh %t | FileCheck %s\n"
     "// CHECK: storeStrong\nvoid f(id x) {}"},
    {"%clang in quotes", "PASS",
     "// RUN: sh -c \"%clang -x c -S -emit-llvm -o - %s\" | FileCheck %s\n// CHECK: define\n"
     "void f(void) {}"},
    {"%% hides it", "PASS", "RUN: echo %%clang_cc1 | grep -x .clang_cc1"},
    {"a response file", "PASS",
     "// RUN: echo \"-emit-llvm -o -\" > %t\n"
     "// RUN: " CC1 " @%t %s | FileCheck %s\n"
     "// CHECK: storeStrong\nvoid f(id x) {}"},
    {"one for FileCheck", "PASS", "RUN: echo --check-prefix=A > %t; echo a | FileCheck %s @%t\nA: a"},
    {"diagnostics have clang's form", "PASS",
     "// RUN: " CC1 " -Wall %s 2>&1 | FileCheck %s\n"
     "// RUN: cat %s | " CC1 " -Wall 2>&1 | FileCheck %s\n"
     "void f(void) { int unused; }\n// CHECK: 3 | void f\n// CHECK-NEXT: | ^~~~~~\n"
     "// CHECK-NEXT: 1 warning generated."},
    {"the driver's warnings", "PASS",
     "// RUN: %clang -S -emit-llvm -x c -o /dev/null -L/a %s 2>&1 | FileCheck %s\n"
     "// CHECK: warning: argument unused"},
    {"the driver's environment", "PASS",
     "// RUN: env MACOSX_DEPLOYMENT_TARGET=11.3 %clang -target x86_64-apple-darwin -S -emit-llvm -x c -o - %s | FileCheck %s\n"
     "// CHECK: macosx11.3.0"},
    {"few variables are inherited", "PASS",
     "RUN: not printenv LLVM_BINDIR && not printenv PWD && printenv LLVM_DISABLE_CRASH_REPORT TEMP"},
    {"a pattern past our matcher's limits", "FAIL",
     "RUN: echo a | not FileCheck %s\nCHECK: a{{((b|cd){200}){30}|$}}"},
    {"a continued command keeps its spaces", "PASS",
     "RUN: echo \"a  \\\nRUN:   b\" c\\\nRUN:d | grep -x 'a     b cd'"},
    {"a definition cannot interrupt it", "UNRESOLVED", "RUN: true \\\nDEFINE: %{a} = 1\nRUN: x"},
    {"END. hides the rest of its line", "PASS", "RUN: true\nEND. RUN: false"},
    {"a skipped test needs a RUN line", "UNRESOLVED", "REQUIRES: no"},
    {"and sound conditions", "UNRESOLVED", "RUN: true\nREQUIRES: no\nXFAIL: a ||"},
    {"only XFAIL takes a star", "UNRESOLVED", "RUN: true\nUNSUPPORTED: *"},
    {"Python's classes", "FAIL", "REQUIRES: target={{[\\w-]+}}, {{[^\\s\\d]+?\\-linux}}\nRUN: false"},
    {"and not POSIX's", "UNSUPPORTED", "REQUIRES: {{[[:alpha:]]+}}\nRUN: true"},
    {"echo in a pipeline is the system's", "PASS",
     "RUN: echo -ne 'a\\nb\\n' | count 2 && echo -ne a > %t && grep -e -ne %t"},
    {"alone, it has Python's escapes", "PASS", "RUN: echo -e '\\u0041\\e' > %t; grep -Fx 'A\\e' %t"},
    {"and no stderr", "FAIL", "RUN: echo a 2> %t"},
    {"a built-in command in a pipeline", "FAIL", "RUN: cd . | true || true"},
    {"or under env", "FAIL", "RUN: env A=1 mkdir %t"},
    {"export takes one variable", "FAIL", "RUN: export A=1 B=2"},
    {"cd does not look", "PASS", "RUN: cd %t"},
    {"but a command does", "FAIL", "RUN: cd %t; FileCheck --version"},
    {"mkdir accepts a folder that exists", "PASS", "RUN: mkdir %t; mkdir %t"},
    {"and few options", "FAIL", "RUN: mkdir -v %t"},
    {"so does rm", "FAIL", "RUN: touch %t; not rm -v %t.none"},
    {"so do cat and diff", "PASS",
     "RUN: not cat -n %s && not diff -q %s %s && diff -u %s %s && not diff %S %S"},
    {"they need no PATH", "PASS", "RUN: export PATH=/none\nRUN: cat %s > %t && diff %s %t && rm %t"},
    {"diff shows context", "PASS", "RUN: echo a > %t; echo b | not diff - %t | grep '^! a'"},
    {"diff -b passes over indentation", "PASS",
     "RUN: echo 'a b' > %t; echo ' a  b' | diff -b - %t && echo ab | not diff -b - %t"},
    {"ulimit", "PASS",
     "RUN: ulimit -n 50\nRUN: ulimit -s 1000\n"
     "RUN: sh -c 'ulimit -n; ulimit -s' | xargs | grep -x '50 1000'"},
    {"one that lit lacks", "FAIL", "RUN: ulimit -c 0"},
    {"umask is for programs", "PASS",
     "RUN: umask 777; touch %t.1 > %t.2; ls -l %t.? | grep -c -e ---------- | grep -x 1"},
    {"a redirection that lit lacks", "FAIL", "RUN: true 1> %t"},
    {"only the last file is opened", "PASS", "RUN: true > %t/none > %t.2"},
    {"XFAIL does not expect a missing file", "UNRESOLVED", "XFAIL: *\nRUN: true < %t"},
    {"a crash under two nots", "FAIL", "RUN: not not sh -c 'kill -KILL $$'"},
    {"and under !", "PASS", "RUN: ! sh -c 'kill -KILL $$'"},
    {"readfile reads before its line runs", "FAIL", "RUN: echo -n a > %t; test a = %{readfile:%t}"},
    {"a relative program needs a dot", "FAIL", "RUN: cd /; bin/true"},
};
// clang-format on

static const char *our_label(const char *lits) {
    return string_equal(lits, "UNRESOLVED")    ? "FAIL"
           : string_equal(lits, "UNSUPPORTED") ? "SKIP"
                                               : lits;
}

typedef enum { BY_OUR_DEFAULTS, BY_THE_CONFIGURATION, BY_LIT, WAY_COUNT } Way;

static void write_suite(Arena *arena, const char *folder, Way way) {
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert(file_write(arena_printf(arena, "%s/%zu.test", folder, i), cases[i].test,
                             strlen(cases[i].test)));
    Text configuration = text_new(arena);
    ck_assert(file_read("corpus/lit.cfg", &configuration));
    text_append(&configuration, way == BY_THE_CONFIGURATION ? "# edited\n" : "");
    ck_assert(file_write(arena_printf(arena, "%s/lit.cfg", folder), configuration.data,
                         configuration.length));
}

START_TEST(verdicts_are_lits) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena);
    write_suite(arena, folder, (Way)_i);
    setenv("LLVM_BINDIR", installation_llvm_programs, 1);
    setenv("XDG_CACHE_HOME", arena_printf(arena, "%s/.cache", folder), 1);

    const char *build = path_directory(arena, file_real_path(arena, "/proc/self/exe"));
    const char *ours[] = {path_join(arena, build, "arcrepro"), "check", "-v", folder};
    const char *lit[] = {path_join(arena, installation_llvm_programs, "lit"), "-a", folder};
    bool is_lit = _i == BY_LIT;
    ProcessRequest request = {.arguments = is_lit ? lit : ours,
                              .argument_count = is_lit ? COUNT(lit) : COUNT(ours)};
    const char *report = arena_printf(arena, "\n%s", process_run(arena, &request).out.data);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *line =
            is_lit
                ? arena_printf(arena, "\n%s: arcrepro :: %zu.test", cases[i].verdict, i)
                : arena_printf(arena, "\n%s: %s/%zu.test", our_label(cases[i].verdict), folder, i);
        ck_assert_msg(strstr(report, line), "%s: there is no line%s", cases[i].rule, line);
    }
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(shell) {
    tcase_add_loop_test(tests, verdicts_are_lits, 0, WAY_COUNT);
}

/* Whose opt, llc and FileCheck a test gets. Those in my/ are broken. */
#include "harness.h"
#include "scenario.h"

// clang-format off
static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/.cache\"\n"
    "put() { name=t/$1; shift; mkdir -p \"$(dirname \"$name\")\"; printf '%s\\n' \"$@\" > \"$name\"; }\n"
    "llvm=$(dirname \"$(command -v opt)\")\n"
    "mkdir my\n"
    "printf '#!/bin/sh\\nexec \"%s/clang\" \"$@\"\\n' \"$llvm\" > my/clang; chmod +x my/clang\n"
    "broken() { printf '#!/bin/sh\\necho my %s >&2; exit 1\\n' $1 > my/$1; chmod +x my/$1; }\n"
    "put a.ll '; RUN: opt -S %s | FileCheck %s' '; RUN: llc < %s' '; CHECK: ModuleID'\n"
    "configure() { put lit.cfg 'import lit.formats' 'config.test_format = lit.formats.ShTest()' 'config.suffixes = [\".ll\"]' \"$@\"; }\n";

static const Scenario scenarios[] = {
    {"opt beside the compiler",
     "broken opt; arcrepro check t --with my/clang",
     1, "my opt", NULL},
    {"llc beside a link to it",
     "broken llc; ln -sf \"$llvm/clang\" my/clang; arcrepro check t --with my/clang",
     1, "my llc", NULL},
    {"beside where a link leads",
     "broken opt; mkdir bin; ln -s ../my/clang bin; arcrepro check t --with bin/clang",
     1, "my opt", NULL},
    {"beside a compiler that a launcher starts",
     "broken opt; arcrepro check t --with 'env A=b/c nice my/clang -w'",
     1, "my opt", NULL},
    {"which also starts its cc1",
     "put a.m '// RUN: %clang_cc1 -emit-llvm -o - %s' '#include <stddef.h>'\n"
     "arcrepro verify t/a.m --with 'env A=1 my/clang'; arcrepro check t/a.m --with 'env A=1 my/clang'",
     0, "1 passed", NULL},
    {"sound ones",
     "ln -s \"$llvm/opt\" \"$llvm/llc\" my; arcrepro check t --with my/clang",
     0, "1 passed", NULL},
    {"a missing one is not LLVM 22's",
     "arcrepro check t --with my/clang",
     3, "there is no opt beside the compiler", NULL},
    {"however the test hides it",
     "put a.ll '; XFAIL: *' \"; RUN: not sh -c 'llvm-as < %s'\"; arcrepro check t --with my/clang",
     3, "there is no llvm-as", NULL},
    {"a configuration does not bring LLVM 22's back",
     "configure \"config.environment['PATH'] = '$llvm:/usr/bin'\" \"config.substitutions += [('opt', '$llvm/opt')]\"\n"
     "broken opt; arcrepro check t --with my/clang",
     1, "my opt", NULL},
    {"on the PATH",
     "broken opt; PATH=my:$PATH arcrepro check t",
     1, "my opt", NULL},
    {"on one command's PATH",
     "broken llc; put a.ll \"; RUN: env PATH=$PWD/my llc < %s\"; arcrepro check t",
     1, "my llc", NULL},
    {"on a configuration's",
     "broken opt; configure \"config.environment['PATH'] = '$PWD/my:$llvm'\"; arcrepro check t",
     1, "my opt", NULL},
    {"by a substitution",
     "broken opt; arcrepro check t --substitute \"opt=$PWD/my/opt\"",
     1, "my opt", NULL},
    {"another FileCheck has the last word",
     "broken FileCheck; PATH=my:$PATH arcrepro check t",
     1, "my FileCheck", NULL},
    {"and --strict still holds",
     "printf '#!/bin/sh\\n' > my/FileCheck; chmod +x my/FileCheck; echo '; CHECK-NXT: a' >> t/a.ll\n"
     "PATH=my:$PATH arcrepro check t --strict",
     1, "CHECK-NEXT", NULL},
    {"a refusal inside another program is undecided",
     "put a.ll \"; RUN: not sh -c '%clang_cc1 -fobjc-gc %s'\"; arcrepro check t",
     3, "garbage collection", NULL},
    {"so is a compiler that we are not",
     "put a.ll \"; RUN: not sh -c '%clangxx %s'\"; arcrepro check t",
     3, "cannot stand in for %clangxx", NULL},
    {"so is a test that looks where we differ from clang",
     "for way in 'cat > %t; FileCheck %s --input-file %t' 'FileCheck %s' 'not FileCheck %s'; do for check in '-NOT: ssse3' '-NOT: {{clang.*22}}' ': +rare'; do\n"
     "  put $((n += 1)).m \"// RUN: %clang_cc1 -triple x86_64-apple-macos12 -target-cpu penryn -emit-llvm -o - %s | $way\" \"// CHECK$check\" 'void f(void) {}'\n"
     "done; done; sed 's/not FileCheck %s/not grep ssse3/' t/9.m > t/0.m; arcrepro check t/*.m",
     3, "0 passed, 0 failed, 0 skipped, 10 undecided", NULL},
    {"our compiler does not see the caller's variables",
     "mkdir include; touch include/a.h; put a.m '// RUN: not %clang_cc1 %s' '#include <a.h>'\n"
     "CPATH=$PWD/include arcrepro check t/a.m",
     0, "1 passed", NULL},
    {"cc1 as a program reads response files and counts its diagnostics",
     "echo -Wall > flags; echo 'int f(void) { int a; return; }' | arcrepro cc1 @flags -x c -",
     1, NULL, "1 warning and 1 error generated.\n"},
};
// clang-format on

START_TEST(check_tools_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(check_tools) {
    tcase_add_loop_test(tests, check_tools_scenario, 0, COUNT(scenarios));
}

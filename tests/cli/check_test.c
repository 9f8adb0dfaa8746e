#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/cache\" TMPDIR=\"$PWD/tmp\"\n"
    "mkdir t tmp\n"
    "put() { name=$1; shift; printf '%s\\n' \"$@\" > \"t/$name\"; }\n"
    "put good.test 'RUN: echo a > %t; touch stray; FileCheck %s < %t' 'CHECK: a'\n"
    "bad() { put bad.test 'RUN: true' 'RUN: echo a | FileCheck %s' 'CHECK: b'; }\n"
    "cc1='%clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -emit-llvm'\n"
    "arc() { put arc.m \"// RUN: $cc1 -o - %s | FileCheck %s\" \"// CHECK: $1\" 'void f(id x) {}'; "
    "}\n"
    "await() { until test -s \"$1\"; do sleep 0.01; done; }\n"
    "gone() { while grep -qs '^State:.[^Z]' /proc/$(cat \"$1\")/status; do sleep 0.01; done; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a failure shows its line, its cause and how to repeat it", "bad; arcrepro check t", 1,
     "FAIL: t/bad.test (FileCheck exited with status 1)\n"
     "RUN at line 2: echo a | FileCheck %s\nt/bad.test:3:8: error: CHECK: expected string", NULL},
    {"the closing line", "bad; put skip.test 'REQUIRES: no' 'RUN: false'; arcrepro check t | tail -1",
     0, "1 passed, 1 failed, 1 skipped\n", NULL},
    {"the command to repeat it works, whatever the name",
     "put \"it's \\\"a\\\" %t;.test\" 'RUN: test -f %s && %tool' 'REQUIRES: x'\n"
     "arcrepro check t --substitute %tool=false --feature x | sed -n 's/^repeat with: //p' > again\n"
     "sh again", 1, "(false exited with status 1)", NULL},
    {"nothing is left behind",
     "put cc.m \"// RUN: $cc1 %s\" '// RUN: mkdir -p %t/d; ln -s %S %t/d/link; chmod 500 %t/d'\n"
     "arcrepro check t --with clang > out; find t tmp | sort | tr '\\n' ' '", 0,
     "t t/cc.m t/good.test tmp ", NULL},

    {"Inputs, hidden files, and texts without RUN are no tests",
     "mkdir t/Inputs; put Inputs/a.m; put .b.m; put notes.txt; put c.txt 'RUN: true'; ln -s . t/loop\n"
     "arcrepro check t t/good.test", 0, "2 passed, 0 failed", NULL},
    {"no tests", "arcrepro check tmp", 2, NULL, "no tests were found"},
    {"nothing but skipped tests", "put good.test 'REQUIRES: no' 'RUN: true'; arcrepro check t", 3,
     "1 skipped", "nothing was judged"},
    {"a missing path", "arcrepro check t none", 2, NULL, "cannot read none"},
    {"no RUN line", "put a.m 'int x;'; arcrepro check t", 2, "(it has no RUN line)", NULL},
    {"UTF-16", "printf '\\377\\376R\\0' > t/a.m; arcrepro check t", 2, "UTF-16", NULL},
    {"a RUN line that cannot be read", "put a.m '// RUN: a |'; arcrepro check t", 2,
     "t/a.m:1:4: error: expected a command", NULL},
    {"a redirection that fails cannot be negated", "put a.test 'RUN: not cat < none'; arcrepro check t",
     1, "none: No such file or directory)", NULL},
    {"ALLOW_RETRIES", "put a.test 'ALLOW_RETRIES: 1' 'RUN: echo >> %t; count 2 < %t'; arcrepro check t",
     0, "2 passed", NULL},
    {"--filter", "bad; arcrepro check t --filter 'go+d'", 0, "1 passed, 0 failed", NULL},
    {"--filter that leaves nothing", "arcrepro check t --filter z", 2, NULL, "no tests are selected"},
    {"--shard", "bad; put z.test 'RUN: :'; arcrepro check t -v --shard 2/2", 0,
     "PASS: t/good.test\n1 passed", NULL},
    {"a shard out of range", "arcrepro check t --shard 0/2", 2, NULL, "I from 1 to N"},
    {"--rerun-failed runs a test until it passes",
     "bad; arcrepro check t > out || put bad.test 'RUN: :'\n"
     "arcrepro check t --rerun-failed -v; arcrepro check t --rerun-failed", 2,
     "PASS: t/bad.test\n1 passed", "none failed when last run"},

    {"a hang fails alone, and its programs are killed",
     "put a.test 'RUN: :' \"RUN: sh -c 'echo \\$\\$ > %S/../pid; exec sleep 100'\"\n"
     "for seconds in 0.5 5 50; do test -s pid || arcrepro check t -j1 --timeout $seconds > out || :; done\n"
     "gone pid; grep -A1 '(timed out after' out", 0, " s)\nRUN at line 2", NULL},
    {"a crash fails alone",
     "put a.test \"RUN: sh -c 'kill -KILL \\$PPID'\"; arcrepro check t -j1", 1, "1 passed, 1 failed", NULL},
    {"an interrupt leaves no workers or files",
     "put a.test \"RUN: touch %t; sh -c 'echo \\$\\$ > %S/../pid; exec sleep 100'\"\n"
     "env --default-signal=INT arcrepro check t & await pid\n"
     "kill -INT $!; wait $! || echo status $?; gone pid; rmdir tmp", 0, "status 130", NULL},
    {"no room for temporary files", "rmdir tmp; arcrepro check t", 2, NULL, "temporary folder"},
    {"a full stdout", "arcrepro check t > /dev/full", 2, NULL, "No space left"},

    {"JSON", "bad; arcrepro check t --format json", 1, "\"verdict\": \"fail\"", NULL},
    {"JUnit does not replace a test", "echo '// RUN: true' | tee a.m > b.m; arcrepro check --junit a.m b.m || cat a.m",
     0, "// RUN: true\n", "writing a.m would overwrite a source"},
    {"JUnit", "bad; arcrepro check t --junit r.xml > out || cat r.xml", 0,
     "tests=\"2\" failures=\"1\"", NULL},
    {"a directive that checks nothing is a warning",
     "echo 'CHECK-NXT: b' >> t/good.test; arcrepro check t", 0, "1 passed", "t/good.test:3:1: warning"},
    {"and under --strict a failure",
     "echo 'CHECK-NXT: b' >> t/good.test; arcrepro check t --strict", 1, "CHECK-NEXT", NULL},

    {"our lowering starts no compiler", "arc @llvm.objc.storeStrong; PATH=$(dirname $(command -v arcrepro)) arcrepro check t/arc.m",
     0, "1 passed", NULL},
    {"%clang", "put a.m '// RUN: %clang -target arm64-apple-ios15 -fobjc-arc -S -emit-llvm %s -o - | FileCheck %s' "
     "'// CHECK: @llvm.objc.storeStrong' 'void f(id x) {}'; arcrepro check t", 0, "2 passed", NULL},
    {"each undecided test has its reason, and the reasons are ranked",
     "for name in a b; do put $name.m \"// RUN: $cc1 -debug-info-kind=limited %s\"; done; put c.m \"// RUN: $cc1 -emit-pch %s\"\n"
     "arcrepro check t | tail -4 | cut -c1-30; arcrepro check t --format json | grep '\"reason\\|count' | cut -c1-37", 0,
     "Why tests are undecided:\n     2  the flag '-debug-info-\n     1  the flag '-emit-pch' i\n1 passed, 0 failed, 0 skipped,\n"
     "      \"reason\": \"the flag '-debug-inf\n      \"reason\": \"the flag '-debug-inf\n      \"reason\": \"the flag '-emit-pch'\n"
     "      \"reason\": \"the flag '-debug-inf\n      \"count\": 2\n      \"reason\": \"the flag '-emit-pch'\n      \"count\": 1\n", NULL},
    {"%clang that links", "put a.m '// RUN: %clang %s -o %t'; arcrepro check t", 3, "UNDECIDED", NULL},
    {"the edition follows the CHECK lines", "arc '@objc_storeStrong(i8**'; arcrepro check t", 0,
     "2 passed", "chose edition 3.7 for t/arc.m"},
    {"unless it is given", "arc '@objc_storeStrong(i8**'; arcrepro check t --as 22", 1, "1 failed", NULL},
    {"what we cannot lower never passes",
     "put a.m \"// RUN: not $cc1 -fsanitize=address %s 2>/dev/null || true\" '// XFAIL: *'\n"
     "arcrepro check t > out || echo status $?; grep -q sanitize out; tail -1 out", 0,
     "status 3\n1 passed, 0 failed, 0 skipped, 1 undecided", NULL},
    {"source that does not compile", "arc x; echo 'int y = ;' >> t/arc.m; arcrepro check t", 2,
     "t/arc.m:4:9: error: expected expression", NULL},
    {"--with", "arc @llvm.objc.storeStrong; arcrepro check t --with clang", 0, "2 passed", NULL},
    {"--with a compiler that crashes",
     "arc x; printf '#!/bin/sh\\nkill -KILL $$\\n' > cc; chmod +x cc; arcrepro check t --with ./cc", 1,
     "(%clang_cc1 was killed by signal 9", NULL},
    {"--with one that is missing", "arcrepro check t --with no-such-clang", 2, NULL,
     "cannot find the compiler 'no-such-clang'"},
};
// clang-format on

START_TEST(check_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(check) {
    tcase_add_loop_test(tests, check_scenario, 0, COUNT(scenarios));
}

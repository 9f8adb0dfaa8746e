/* The limit on each step, in every command. */
#include "harness.h"
#include "scenario.h"

/* Nobody writes to the pipe that stuck.m includes. */
static const char prelude[] =
    "run='// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -emit-llvm -o - %s | FileCheck "
    "%s'\n"
    "mkfifo pipe.h; printf '%s\\n' \"$run\" '#include \"pipe.h\"' > stuck.m\n"
    "printf '%s\\n' \"$run\" 'void test(id x) {}' > clean.m\n"
    "program() { printf '#!/bin/sh\\n%s\\n' \"$2\" > $1; chmod +x $1; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a file that runs into the limit is undecided",
     "for command in lower verify run explain update 'diff --to spec'; do\n"
     "  { arcrepro $command stuck.m --timeout 1 || echo status $?; } > \"$command.log\" 2>&1 & done; wait\n"
     "cat *.log | grep -cx 'status 3\\|stuck.m: error: timed out after 1 s; --timeout sets the limit'", 0, "12\n", NULL},
    {"the other files go on, and the report names it",
     "ARCREPRO_TIMEOUT=2 arcrepro verify stuck.m clean.m --format json > out || grep -c '\"sound\": 1\\|timed out after 2 s' out",
     0, "2\n", "1 of 2 files could not be judged"},
    {"no report is written", "arcrepro report stuck.m --with clang --out r --timeout 1", 3, NULL, "timed out after 1 s"},
    {"waiting for a compiler is the compiler's step, not ours",
     "program cc 'case $* in *-o*) sleep 2;; esac; exec clang \"$@\"'\n"
     "ARCREPRO_COMPILER_TIMEOUT=60 arcrepro lower clean.m --with ./cc --timeout 1", 0, "define void @test(", NULL},
    {"a compiler has the same limit", "program cc 'sleep 100'; arcrepro lower clean.m --with ./cc --timeout 1",
     2, NULL, "cc timed out after 1 s"},
    {"cc1 has it too", "{ echo '#define A0 1+'; for i in $(seq 40); do echo \"#define A$i A$((i-1)) A$((i-1))\"; done\n"
     "echo '#if A40 1'; } > a.m; ARCREPRO_TIMEOUT=0.3 arcrepro cc1 a.m", 3, NULL, "timed out after 0.3 s; ARCREPRO_TIMEOUT sets"},
    {"but not while it waits for its input",
     "echo 'CHECK: a' > c; { sleep 1; echo a; } | ARCREPRO_TIMEOUT=0.5 arcrepro-filecheck c", 0, NULL, NULL},
    {"a test that hangs on the file", "program t 'sleep 100'; echo > a.ll\n"
     "for file in clean.m a.ll; do { arcrepro reduce $file --test ./t --timeout 1 || echo status $?; } > $file.log 2>&1 & done; wait\n"
     "cat *.log | grep -c 'status 3\\|the test timed out after 1 s on the file as it is'", 0, "4\n", NULL},
    {"a candidate on which it hangs is not kept",
     "printf 'int kept;\\nint needed;\\n' > a.m; program t 'grep -q kept $1 || exit 1; grep -q needed $1 || exec sleep 100'\n"
     "arcrepro reduce a.m --test ./t --timeout 1 -j2", 0, "needed", "candidates, which were not kept"},
    {"a hang is reduced under a shorter limit, and confirmed under the real one",
     "printf 'int spins;\\nint other;\\n' > a.m\n"
     "program cc 'case $* in *-emit-llvm*) ;; *) exec clang \"$@\";; esac; [ \"$1\" = -cc1 ] || exec clang \"$@\"\n"
     "case $(cat) in *spins*) echo ${ARCREPRO_COMPILER_TIMEOUT:-real} >> limits; exec sleep 100;; esac; exit 1'\n"
     "arcrepro reduce a.m --with ./cc --timeout 2 -j1 > out; grep -q spins out; test $(grep -c other out) = 0\n"
     "grep -q 'after 2 s' out; uniq limits | xargs", 0, "real 0.5 real\n", NULL},
    {"a limit is a number", "arcrepro lower clean.m --timeout soon", 2, NULL, "takes a number of seconds, not 'soon'"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(time_limit) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}

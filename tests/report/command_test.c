#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "echo 'void use(id); void f(id x) { use((__strong id){x}); }' > fault.m\n"
    "echo 'void use(id); void f(id x) { use(x); }' > sound.m\n"
    "report() { arcrepro report --with clang --versions clang -j1 \"$@\"; }\n"
    "status() { \"$@\" > /dev/null 2>&1 && echo 0 || echo $?; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"the test and the script fail with the faulty compiler alone",
     "report fault.m --out 'a \"b' > /dev/null; cd 'a \"b'\n"
     "printf '%s\\n' 'case $* in *-emit-obj*) exec clang \"$@\" ;; esac' 'shift; arcrepro cc1 --as spec \"$@\"' > right\n"
     "echo $(status ./run.sh clang) $(status ./run.sh sh right) $(status ./run.sh false) $(status ./run.sh true)"
     " $(status arcrepro check test.m --with clang) $(status arcrepro check test.m --as spec)"
     " $(status arcrepro verify reduced.m --with clang) $(grep -c '^The front end' issue.md)",
     0, "1 0 125 125 1 0 1 1\n", NULL},
    {"a pass is named, and its fault is shown",
     "echo 'void stop(void), use(id); void f(id x) { ^{ stop(); use(x); }(); }' > pass.m\n"
     "report pass.m --out out -- -O2 > /dev/null; grep -q '^objc-arc' out/issue.md; out/run.sh clang",
     1, "after it was freed", NULL},
    {"a fault that only a run shows is reported as that",
     "echo 'int more; @interface Box @property id item; @end void f(Box *box) {\n"
     "  while (more) switch (1) { case 1: ({ break; box; }).item; } }' > jump.m\n"
     "report jump.m --out out > /dev/null; grep -c 'was executed beside\\|^The front end' out/issue.md",
     0, "2\n", NULL},
    {"the source stays text",
     "printf '%s\\n' '// RUN" ": %clang_cc1 -triple x86_64-apple-macosx11 -fobjc-arc -DA=\"\\$(touch made) ```\" -emit-llvm %s' "
     "'void END_OF_FILE(id); void CHECK(id x) { END_OF_FILE((__strong id){x}); }' > odd.m\n"
     "report odd.m --out out > /dev/null; grep -q '^````sh' out/issue.md\n"
     "echo $(status out/run.sh clang) $(status arcrepro check out/test.m --as spec) $(status test -e made)",
     0, "1 0 1\n", NULL},
    {"another target gets no script, and loses an earlier one; an edited file stays",
     "report fault.m --out out > /dev/null; echo mine > out/notes\n"
     "report fault.m --out out -- -target arm64-apple-macosx13 | grep left; test ! -e out/run.sh\n"
     "echo mine >> out/issue.md; report fault.m --out out || cat out/notes; tail -n 1 out/issue.md",
     0, "cannot run on this machine\nmine\nmine\n", "issue.md: error: this is not as `report` wrote it"},
    {"a user's file is not replaced", "echo mine > test.m; report fault.m --out . || cat test.m; test ! -e issue.md",
     0, "mine\n", "test.m: error"},
    {"nor is the input", "cp fault.m reduced.m; report reduced.m --out .", 2, NULL, "its own input"},
    {"no fault, no report", "report sound.m --out out || test ! -e out", 0, NULL, "nothing to report"},
    {"a compile error is no fault", "echo 'void f(' > bad.m; report bad.m --out out", 2, NULL, "expected"},
    {"the folder must be named", "report fault.m", 2, NULL, "--out"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(report_command) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}

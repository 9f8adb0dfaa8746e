#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "echo 'void use(id); void f(id list) { for (id x in list) use(x); }' > loop.m\n"
    "echo 'void use(id); void f(id x) { use((__strong id){x}); }' > fault.m\n"
    "echo 'void f(void) { __builtin_unwind_init(); }' > refused.m\n"
    "arcrepro lower loop.m -o a.ll\n"
    "grep -v 'call void @llvm.objc.release' a.ll > b.ll\n";

// clang-format off
static const Scenario scenarios[] = {
    {"dead code beside funclets does not stop LLVM's reader",
     "echo 'void f(id x) { do { @throw x; } while (0); }' > dead.m\n"
     "arcrepro diff dead.m --to clang -- -target x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc -fobjc-arc-exceptions",
     0, "0 differ", NULL},
    {"ours against a compiler", "arcrepro diff loop.m --to clang",
     0, "1 function the same, 0 differ, 0 could not be compared\n", NULL},
    {"text against bitcode", "llvm-as a.ll; arcrepro diff a.ll a.bc", 0, "0 differ", NULL},
    {"the first difference is marked", "arcrepro diff a.ll b.ll --level arc", 1, ">   release(%1)", NULL},
    {"two editions", "arcrepro diff fault.m --to spec --level arc", 1, "retain(%1)", NULL},
    {"typed pointers", "arcrepro diff loop.m --to 3.7 --level arc", 0, "1 function the same", NULL},
    {"auto is the compiler's edition", "arcrepro diff loop.m --from auto --to clang --format json", 0, "\"from\": \"22\"", NULL},
    {"auto is the edition that IR names",
     "arcrepro lower loop.m --as 19 | sed 's/!\"arcrepro\"/!\"clang version 19.1.7\"/' > c.ll\n"
     "arcrepro diff loop.m --as auto --ir c.ll --format json", 0, "\"from\": \"19\"", NULL},
    {"auto takes no neighbouring edition",
     "sed 's/!\"arcrepro\"/!\"clang version 18.1.8\"/' a.ll > c.ll; arcrepro diff loop.m --from auto --ir c.ll",
     2, NULL, "clang 18, for which there is no edition"},
    {"another release's passes are refused", "arcrepro diff loop.m --from 23 --to 22 -- -O2", 3, "could not be compared", "LLVM's passes"},
    {"JSON", "arcrepro diff a.ll b.ll --format json", 1, "\"different\": 1,", NULL},
    {"a refusal is undecided", "arcrepro diff refused.m loop.m --to clang",
     3, "1 function the same, 0 differ, 1 could not be compared", "cannot lower"},
    {"a missing compiler", "arcrepro diff loop.m --to no-such-clang", 2, "could not be compared", "no-such-clang"},
    {"text that is not IR", "echo junk > c.ll; arcrepro diff a.ll c.ll", 2, "could not be compared", "c.ll"},
    {"nor is an empty file", ": > c.ll; arcrepro diff c.ll a.ll", 2, "could not be compared", "there is no IR here"},
    {"a missing IR file is counted", "arcrepro diff none.ll a.ll --format json", 2, "\"files_not_compared\": 1", "none.ll"},
    {"a full disk is named once", "arcrepro diff a.ll b.ll 2>&1 > /dev/full | wc -l", 0, "1\n", NULL},
    {"--as and --with name the sides", "arcrepro diff fault.m --as spec --with clang --format json",
     1, "\"from\": \"spec\",\n  \"to\": \"clang\"", NULL},
    {"a source against its IR", "arcrepro diff loop.m --ir - < a.ll", 0, "1 function the same", NULL},
    {"a compiler against other IR", "arcrepro diff loop.m --from clang --ir b.ll --level arc", 1, ">   release(%1)", NULL},
    {"IR is held to the configuration that it is of",
     "printf '// RUN" ": %%clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -emit-llvm %s %%s\\n' -O0 -O2 >> loop.m\n"
     "arcrepro cc1 -triple arm64-apple-ios15 -fobjc-arc -emit-llvm -O2 loop.m; arcrepro diff loop.m --ir loop.ll",
     0, "1 function the same", NULL},
    {"JSON has the refusals", "arcrepro diff refused.m --to clang --format json", 3, "\"kind\": \"refusal\"", "cannot lower"},
    {"the first side named twice", "arcrepro diff loop.m --from 22 --as spec", 2, NULL, "only one of --from and --as"},
    {"the second side named twice", "arcrepro diff loop.m --with clang --ir a.ll", 2, NULL, "only one of"},
    {"IR is of one source", "arcrepro diff loop.m fault.m --ir a.ll", 2, NULL, "exactly one source"},
    {"one IR file", "arcrepro diff a.ll", 2, NULL, "give two IR files"},
};
// clang-format on

START_TEST(diff_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(diff) {
    tcase_add_loop_test(tests, diff_scenario, 0, COUNT(scenarios));
}

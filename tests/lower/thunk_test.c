#include "harness.h"
#include "scenario.h"

static const char prelude[] = "cat > t.mm <<'END'\n"
                              "struct First { virtual void key(); };\n"
                              "struct Second { virtual ~Second(); };\n"
                              "struct Both : First, Second { void key() override; };\n"
                              "void Both::key() {}\n"
                              "END\n"
                              "linux='-target x86_64-pc-linux-gnu -fobjc-runtime=gnustep-2.0'\n";

/* On ELF an inline destructor has only its variant for a base. */
// clang-format off
static const Scenario scenarios[] = {
    {"the complete one's thunk is still defined", "arcrepro lower t.mm -- $linux",
     0, "define linkonce_odr dso_local void @_ZThn8_N4BothD1Ev(", NULL},
    {"as clang defines it", "arcrepro diff t.mm --to clang -- $linux", 0, " 0 differ", NULL},
    {"also for the optimiser", "arcrepro diff t.mm --to clang -- $linux -O1 -Xclang -disable-llvm-passes",
     0, " 0 differ", NULL},
};
// clang-format on

START_TEST(thunk_of_replaced_destructor) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(thunks) {
    tcase_add_loop_test(tests, thunk_of_replaced_destructor, 0, COUNT(scenarios));
}

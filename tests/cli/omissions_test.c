#include "harness.h"
#include "scenario.h"

static const char prelude[] = "cat > t.m <<'END'\n"
                              "void use(id);\n"
                              "void odd(id x) { ^{ use(x); }(); __builtin_unwind_init(); }\n"
                              "void plain(id x) { odd(x); use(x); }\n"
                              "__attribute__((objc_root_class)) @interface A @end\n"
                              "@implementation A\n"
                              "- (void)odd { __builtin_unwind_init(); }\n"
                              "- (id)plain { return self; }\n"
                              "@end\n"
                              "END\n";

// clang-format off
static const Scenario scenarios[] = {
    {"diff compares the rest", "arcrepro diff t.m --to clang",
     3, "2 functions the same, 0 differ, 5 could not be compared", "t.m:2:34: error: cannot lower a call to '__builtin_unwind_init'; going on without odd"},
    {"and still finds a difference there",
     "echo 'void g(id x) { use((__strong id){x}); }' >> t.m; arcrepro diff t.m --as spec --with clang -- -fno-objc-exceptions",
     1, "1 differs", "going on without -[A odd]"},
    {"explain", "arcrepro explain t.m", 3, "plain", "going on without odd"},
    {"explain of a function that is whole", "arcrepro explain t.m --function plain", 0, "plain", NULL},
    {"verify", "arcrepro verify t.m", 3, "2 sound", "going on without -[A odd]"},
    {"run", "arcrepro run t.m", 3, "2 survived", "going on without odd"},
    {"lower writes nothing", "arcrepro lower t.m", 3, NULL, "cannot lower"},
    {"a pragma costs the file",
     "printf '#pragma STDC FENV_ROUND FE_UPWARD\\nvoid f(void) {}' > p.m; arcrepro explain p.m", 3, NULL, "FENV_ROUND"},
};
// clang-format on

START_TEST(omission_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(omissions) {
    tcase_add_loop_test(tests, omission_scenario, 0, COUNT(scenarios));
}

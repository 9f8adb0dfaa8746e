#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "compare() { printf '%s\\n' 'void use(id); int get(), odd(int); struct S { ~S(); };' \"$1\" > "
    "t.mm\n"
    "  shift; arcrepro diff t.mm --to clang \"$@\"; }\n"
    "globals='int a = (__builtin_unwind_init(), get()), b = odd(1), c = odd(2);'\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a numbered function may be another on each side", "compare \"$globals\"",
     3, "0 differ", "cannot compare __cxx_global_var_init.1: it differs, but what is left out may have renumbered"},
    {"and its callers name it", "compare \"$globals\" --level arc",
     3, "0 differ", "cannot compare _GLOBAL__sub_I_t.mm"},
    {"the mark survives another edition's writer", "compare \"$globals\" --from 21",
     3, "0 differ", "may have renumbered"},
    {"what is left out may catch an object",
     "compare 'void f() { @try { get(); } @catch (id x) { __builtin_unwind_init(); } } void g() { S s; get(); }' \\\n"
     "  -- -fexceptions -fobjc-exceptions",
     3, "0 differ", "cannot compare _Z1gv: it differs, but what is left out may have chosen the module's personality"},
    {"an alias is left out with what it names",
     "compare 'S::~S() { __builtin_unwind_init(); } struct D : S { ~D(); }; D::~D() {} void g() { get(); }' \\\n"
     "  -- -target x86_64-pc-linux-gnu -fobjc-runtime=gnustep-2.0 -O1 -Xclang -disable-llvm-passes",
     3, "2 functions the same, 0 differ", "cannot lower a destructor that is an alias of one that is left out"},
    {"any other function still differs",
     "compare \"$globals void g(id x) { __weak id w = x; use(w); }\" --from 3.7",
     1, "t.mm: _Z1gP11objc_object", "going on without a"},
};
// clang-format on

START_TEST(partial_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(partial_modules) {
    tcase_add_loop_test(tests, partial_scenario, 0, COUNT(scenarios));
}

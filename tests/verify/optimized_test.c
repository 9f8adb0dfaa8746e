/* What LLVM's passes may do without a fault, though the result no longer looks like its reference.
 */
#include "harness.h"
#include "scenario.h"

#include "support/vec.h"

static const char prelude[] =
    "cat > api.h <<'E'\n"
    "typedef void (^Action)(void);\n"
    "typedef struct { __weak id watched; } Watch;\n"
    "typedef struct { id first, others[2]; } Nest;\n"
    "extern Watch watch; extern id shared, other; extern Action action; extern int flag;\n"
    "Watch *cell(void); id find(void); void *create(void); void take(Nest); int length(void);\n"
    "E\n"
    "given() { echo \"#include \\\"api.h\\\"\n$1\" > it.m; }\n"
    "judge() { given \"$1\"; shift; arcrepro verify it.m --with clang -- -w -O2 \"$@\"; }\n";

static const Scenario scenarios[] = {
    {"a block takes in its inner block, which makes most of the calls",
     "judge 'void f(void) { ^{ *cell() = watch; ^{ for (id e in find()); }(); }(); }'", 0, "sound",
     NULL},
    {"one call of a block is inlined, and another is copied",
     "judge 'void f(void) { (shared ? ^Action(id x) { watch = *cell(); return 0; }(0) : "
     "action)(); }'",
     0, "sound", NULL},
    {"a result is known to be the argument",
     "judge '__attribute__((noinline)) id same(id x) { return x; }\n"
     "id drop(id x) { static id kept; kept = 0; return 0; }\n"
     "void f(void) { flag ? drop(same(shared)) : same(shared); }'",
     0, "sound", NULL},
    {"a result that is known to be nil is consumed",
     "judge 'static __attribute__((noinline)) id same(id x) { return x; }\n"
     "void f(void) { take((Nest){same(0)}); }'",
     0, "sound", NULL},
    {"the reference's conditional cleanups are joined",
     "judge 'id either(id a, id b) { return shared ?: 0; } id part(id x) { return x ?: 0; }\n"
     "void f(void) { id kept = shared ?: 0;\n"
     "    for (other in flag ? either(part(shared), 0) : (__bridge_transfer id)create()) {} }'",
     0, "sound", NULL},
    {"a block that is known to be nil is not copied",
     "judge 'id get(void) { static id kept; id old = kept; return old; }\n"
     "void put(id x) { static id kept; kept = x; } Action as_block(id x) { return x; }\n"
     "void f(void) { put(as_block(get())); }'",
     3, "may be known to be nil", NULL},
    {"an empty array hides no precise lifetime",
     "judge 'id f(void) { id all[length()]; id x = shared;\n"
     "    __attribute__((objc_precise_lifetime)) id y = x; return find(); }' \\\n"
     "    -Xclang -disable-llvm-passes",
     0, "sound", NULL},
    {"but a member cannot be overwritten unread",
     "given 'void f(Nest *nest) { nest->first = 0; }'\n"
     "arcrepro lower it.m --with clang -- -O2 | sed '/= load/d; /call.*release/d' > it.ll\n"
     "arcrepro verify it.m --ir it.ll -- -O2",
     1, "does not release the old value", NULL},
    {"nor can two optimised sides differ by a release",
     "given 'void f(void) { id x = find(); length(); other = x; }'\n"
     "arcrepro lower it.m --with clang -- -O2 | sed '/call.*objc.release/d' > it.ll\n"
     "arcrepro diff --level run it.m --as spec --ir it.ll -- -O2",
     1, "never released", NULL},
    {"nor can unoptimised code lose a store to a static variable",
     "given 'static id kept; void f(id x) { kept = x; }'\n"
     "arcrepro lower it.m --with clang | sed '/storeStrong(ptr @kept/d' > it.ll\n"
     "arcrepro verify it.m --ir it.ll",
     1, "it lacks a store", NULL},
    {"a literal is merged with a constant",
     "given 'const char word[] = \"it\"; void f(void) { if (!(flag && \"it\" == word)) find(); }'\n"
     "arcrepro diff --level run it.m --as spec --with clang -- -w -O2",
     0, "1 function the same", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(verify_optimized) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}

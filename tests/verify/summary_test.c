/* Functions that hold objects by the thousand are decided, and a summary hides none of their
 * faults.
 */
#include "harness.h"

#include "scenario.h"

static const char prelude[] =
    "target='-target x86_64-apple-macosx13 -fobjc-arc'\n"
    "calls() { yes 'get()' | head -n $1 | paste -s -d@ | sed \"s/@/ $2 /g\"; }\n"
    "begin() { echo 'id get(void); void take(void *), use(id), work(void);'; }\n"
    "array() { { begin; echo \"void f(void) { $3 id t[] = {$(calls $1 ,)}; $2 }\"; } > it.m; }\n"
    "chain() { { begin; echo \"int f(void) { return $(calls $1 '\\&\\&'); }\"; } > it.m; }\n"
    "verify() { arcrepro verify it.m \"$@\" -- $target; }\n"
    "lower() { arcrepro lower it.m -o it.ll -- $target; }\n"
    "# Has awk do something to the Nth line that matches.\n"
    "mutant() { lower; awk \"/$2/ && ++n == $1 { $3 } 1\" it.ll > mutant.ll; "
    "verify --ir mutant.ll; }\n";

static const Scenario scenarios[] = {
    {"an array of which any element may throw is decided", "array 3000 'take(t);'; verify", 0,
     "1 sound", NULL},
    {"also when unwinding must release everything",
     "array 3000 'work();'; target=\"$target -fobjc-arc-exceptions\"; verify", 0, "1 sound", NULL},
    {"and so is a long chain of &&", "chain 3000; verify", 0, "1 sound", NULL},
    {"an element that is used is followed in full", "array 50 'use(t[7]);'; verify", 0, "1 sound",
     NULL},
    {"an element that is not retained",
     "array 50 'work();'; mutant 45 'notail call' '$0 = $1 \" = bitcast ptr \" $7 \" to ptr\"; "
     "sub(/\\)/, \"\")'",
     1, "[over-release]", NULL},
    {"an element that is overwritten",
     "array 50 'work();'; mutant 1 'call void @work' 'print \"  store ptr null, ptr %t\"'", 1,
     "[leak]", NULL},
    {"an element that is left behind by a throw",
     "array 50 'work();'; target=\"$target -fobjc-arc-exceptions\"; "
     "mutant 45 'store.*endOfInit' next",
     1, "[leak]", NULL},
    {"an element that a throw releases before it is there",
     "array 50 'work();'; mutant 45 'store.*endOfInit' "
     "'print \"  %over = getelementptr ptr, ptr %t, i64 46\"; $3 = \"%over,\"'",
     1, "[uninitialised]", NULL},
    {"likewise in an array that is too short to summarise",
     "array 20 'work();'; mutant 15 'store.*endOfInit' "
     "'print \"  %over = getelementptr ptr, ptr %t, i64 16\"; $3 = \"%over,\"'",
     1, "[uninitialised]", NULL},
    {"an array that is never destroyed", "array 50 'work();'; mutant 1 'call.*storeStrong' next", 1,
     "[leak]", NULL},
    {"an element that is released before its time",
     "array 50 'work();' '__attribute__((objc_precise_lifetime))'; mutant 1 'call void @work' "
     "'print \"  call void @llvm.objc.storeStrong(ptr %t, ptr null)\"'",
     1, "[early-release]", NULL},
    {"a temporary that is not released", "chain 50; mutant 20 'call void.*release' next", 1,
     "[leak]", NULL},
    {"a temporary that is released at once as well",
     "chain 50; mutant 20 'store ptr.*save' "
     "'print \"  call void @llvm.objc.release(ptr \" substr($3, 1, length($3) - 1) \")\"'",
     1, "[over-release]", NULL},
    {"a flag that is not raised", "chain 50; mutant 20 'store i1 true' next", 1, "[leak]", NULL},
    {"a flag that is not lowered", "chain 50; mutant 20 'store i1 false' next", 1,
     "[uninitialised]", NULL},
    {"an exit that goes past the cleanups",
     "chain 50; mutant 20 'br i1.*land.end' 'sub(/%land.end/, \"%out\"); print; "
     "print \"out:\"; $0 = \"  ret i32 0\"'",
     1, "[leak]", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(summary) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}

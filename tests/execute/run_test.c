/* `run` shows what the IR does not protect and its source does. With -DDROPPED, clang stands in for
 * a compiler that drops a balanced retain and release. */
#include "harness.h"

#include "scenario.h"

static const char prelude[] =
    "cat > api.h <<'E'\n"
    "#ifdef DROPPED\n"
    "#define KEPT __unsafe_unretained\n"
    "#define INNER\n"
    "#else\n"
    "#define KEPT __strong\n"
    "#define INNER __attribute__((objc_returns_inner_pointer))\n"
    "#endif\n"
    "__attribute__((objc_root_class)) @interface Node { @public id next; }\n"
    "- (char *)text INNER; - (void)visit;\n"
    "@end\n"
    "typedef struct { id first; __weak id second; } Pair;\n"
    "extern Node *root; extern __weak id observed;\n"
    "void work(void), take(id), both(id, id), print(char *), run(void (^)(void));\n"
    "void fill(__autoreleasing id *, void (^)(void)), list(__unsafe_unretained id *);\n"
    "id find(void); int more(void); Pair pair(void);\n"
    "E\n"
    "MAC='-triple arm64-apple-macosx14 -fobjc-runtime=macosx-14'\n"
    "EH='-fexceptions -fobjc-exceptions'\n"
    "source_for() { echo \"// RUN: %clang_cc1 $1 -fobjc-arc -fblocks -w -emit-llvm -o - %s\" > "
    "a.m\n"
    "    cat api.h - >> a.m; }\n"
    "kept() { source_for \"$1 $EH\" <<'E'\n"
    "void a_global(void) { KEPT id x = root; work(); take(x); }\n"
    "void a_pool(void) { KEPT id x; @autoreleasepool { x = find(); } take(x); }\n"
    "void an_alias(Node *node) { KEPT id x = node->next; root->next = 0; take(x); }\n"
    "void a_lent_argument(KEPT id x) { root = 0; take(x); }\n"
    "void a_rare_branch(int n) { KEPT id x = root; if (n == 4711) work(); take(x); }\n"
    "void a_weak_load(void) { KEPT id x = observed; take(x); }\n"
    "void an_inner_pointer(void) { Node *n = root; char *t = [n text]; n = 0; work(); print(t); }\n"
    "void an_element(id all) { for (id e in all) { KEPT id x = e; work(); take(x); } }\n"
    "void a_handler(void) { KEPT id x = root; @try { work(); } @catch (...) { take(x); } }\n"
    "void a_struct(void) { KEPT id x = pair().first; take(x); }\n"
    "E\n"
    "}\n"
    "dropped() { arcrepro lower a.m --with \"clang -DDROPPED $1\" -o a.ll; arcrepro run a.m --ir "
    "a.ll; }\n"
    "own() { source_for \"$MAC $1\" <<'E'\n"
    "void unretained(void) { __unsafe_unretained id u = root; work(); take(u); }\n"
    "void earlier_argument(void) { both(root, find()); }\n"
    "void imprecise(void) { id x = root; work(); __unsafe_unretained id u[] = {x}; list(u); }\n"
    "void *bridged(id x, void *p) { take((__bridge_transfer id)p); return (__bridge_retained void "
    "*)x; }\n"
    "void cycle(void) { __block void (^b)(void); b = ^{ run(b); }; run(b); }\n"
    "@implementation Node\n"
    "- (void)visit { work(); run(^{ take(self); }); }\n"
    "@end\n"
    "E\n"
    "}\n";

static const Scenario scenarios[] = {
    {"every dropped pair is a fault", "kept \"$MAC\"; dropped -O0", 1, "10 faulty", NULL},
    {"also once it is optimised", "kept \"$MAC\"; dropped -O2", 1, "10 faulty", NULL},
    {"and with 32-bit pointers",
     "kept '-triple armv7-apple-ios10 -fobjc-runtime=ios-10'; dropped -O0", 1, "10 faulty", NULL},
    {"and with GNUstep's dispatch",
     "kept '-triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0'; dropped -O0", 1, "10 faulty",
     NULL},
    {"and in funclets",
     "kept '-triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0'; dropped -O0", 1,
     "faulty: a_handler", NULL},
    {"none is without that", "kept \"$MAC\"; arcrepro run a.m", 0, "survived", NULL},
    {"a hazard of the source's own is no fault", "own -O0; arcrepro run a.m --with clang -v", 0,
     "hazard: earlier_argument", NULL},
    {"nor is an early release that ARC allows", "own -O2; arcrepro run a.m --with clang -v", 0,
     "hazard: imprecise", NULL},
    {"leaving early is no survival where every normal run crashes",
     "source_for \"$MAC $EH\" <<'E'\n"
     "void abort(void); static int *volatile nowhere;\n"
     "void unwinds(void) { work(); *nowhere = 1; }\n"
     "void catches(void) { @try { work(); *nowhere = 1; } @catch (...) {} }\n"
     "void throws(id x) { if (more()) @throw x; *nowhere = 1; }\n"
     "void asserts(void) { if (more()) abort(); *nowhere = 1; }\n"
     "void loops(id all) { for (id x in all) take(x); *nowhere = 1; }\n"
     "E\n"
     "arcrepro run a.m --with clang -- -O2 | grep -q '5 undecided'\n"
     "arcrepro diff --level run a.m --to spec 2> log | grep -q '5 could not'; arcrepro run a.m",
     3, "0 survived, 5 undecided", NULL},
    {"but it is where there is no other way out",
     "source_for \"$MAC $EH\" <<'E'\n"
     "void fails(int *p, id x) { if (*p) work(); @throw x; }\n"
     "void handles(id x) { @try { work(); } @catch (...) { run(^{ take(x); }); } }\n"
     "E\n"
     "arcrepro run a.m",
     0, "survived", NULL},
    {"a bridged cast's retain is demanded",
     "own -O0; arcrepro lower a.m |\n"
     "    sed '/@bridged/,/^}/s/call ptr @llvm.objc.retain(ptr \\(%[0-9]*\\)).*/bitcast ptr \\1 to "
     "ptr/' > a.ll\n"
     "arcrepro run a.m --ir a.ll",
     1, "faulty: bridged", NULL},
    {"the command in a story repeats it",
     "kept \"$MAC\"; dropped -O0 | sed -n '/a_rare_branch:/,/repeat/p' > first\n"
     "eval \"$(sed -n 's/  repeat with: //p' first)\" | sed -n '1,/repeat/p' | cmp - first\n"
     "cat first",
     0, "n is 4711", NULL},
    {"the result does not depend on -j",
     "kept \"$MAC -DDROPPED\"; cp a.m b.m\n"
     "for j in 1 2; do arcrepro run a.m b.m --seed 3 -j$j --format json > $j; done\n"
     "cmp 1 2; cat 1",
     0, "\"move\": \"sweep\"", NULL},
    {"faults of clang's are shown, and spec has none",
     "source_for \"$MAC\" <<'E'\n"
     "void leaks(id x) { for (; (run(^{ take(x); }), more());) {} }\n"
     "void unregistered(id x) { take((__weak id){x}); }\n"
     "void stale(void) { __block id x; fill(&x, ^{ take(x); }); }\n"
     "void endless(int n) { Pair pairs[2][n]; }\n"
     "void early(void) { struct { id x; } s = {(run(^{ take(s.x); }), find())}; }\n"
     "E\n"
     "arcrepro run a.m --as spec > log\n"
     "arcrepro run a.m | grep 'faulty: [a-z]' | grep -o '\\[[a-z-]*\\]$' | xargs",
     0, "[leak] [weak-unregistered] [stale-byref] [endless] [uninitialised]", NULL},
    {"IR alone is faulty only where its conventions are known",
     "cat > a.ll <<'E'\n"
     "declare ptr @objc_retain(ptr)\n"
     "declare void @objc_release(ptr)\n"
     "declare ptr @objc_initWeak(ptr, ptr)\n"
     "declare ptr @objc_autoreleasePoolPush()\n"
     "declare void @take(ptr)\n"
     "declare i32 @setjmp(ptr) returns_twice\n"
     "define void @leaks(ptr %x) { call ptr @objc_retain(ptr %x) ret void }\n"
     "define void @passes(ptr %x) { call ptr @objc_retain(ptr %x) call void @take(ptr %x) ret void "
     "}\n"
     "define void @takes(ptr %x) { call void @objc_release(ptr %x) ret void }\n"
     "define void @weak(ptr %x) { %w = alloca ptr call ptr @objc_initWeak(ptr %w, ptr %x) ret void "
     "}\n"
     "define void @pool() { call ptr @objc_autoreleasePoolPush() ret void }\n"
     "define void @jumps(ptr %x) { call i32 @setjmp(ptr %x) ret void }\n"
     "define void @spins() { br label %l l: br label %l }\n"
     "E\n"
     "arcrepro run a.ll | sed -n 's/^a.ll: \\([a-z]*: [a-z]*\\).*/\\1/p' | xargs",
     0,
     "faulty: leaks undecided: passes undecided: takes faulty: weak faulty: pool undecided: jumps "
     "undecided: spins",
     NULL},
    {"the host is out of reach",
     "source_for \"$MAC\" <<'E'\n"
     "int system(const char *), puts(const char *);\n"
     "void test(void) { system(\"touch made\"); puts(\"hello\"); }\n"
     "E\n"
     "arcrepro run a.m > log; test ! -e made; test $(grep -c hello log) = 0; cat log",
     0, "1 survived", NULL},
    {"a function that is not there is an error", "own -O0; arcrepro run a.m --function nothing", 2,
     "0 functions", "there is no function 'nothing'"},
    {"a function that given IR lacks is undecided",
     "echo 'void f(void) {}' > a.m; arcrepro lower a.m -o a.ll; echo 'void g(void) {}' >> a.m\n"
     "arcrepro run a.m --ir a.ll",
     3, "g: the IR does not define it", NULL},
    {"the IR of another source is an error",
     "own -O0; echo 'define void @other() { ret void }' > a.ll; arcrepro run a.m --ir a.ll", 2,
     NULL, "no function in common"},
    {"ObjFW's ivars lie where the loader puts them, also without ARC",
     "echo '__attribute__((objc_root_class)) @interface R { Class isa; } @end' > w.m\n"
     "echo '@interface W : R { __weak id w; } @end @implementation W @end' >> w.m\n"
     "arcrepro run w.m -- -target x86_64-linux-gnu -fobjc-runtime=objfw -fno-objc-arc -fobjc-weak",
     0, "1 survived", NULL},
};

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(run) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}

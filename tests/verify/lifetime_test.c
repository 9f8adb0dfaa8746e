/* Objects must stay alive wherever the source says that they do. With -DDROPPED, clang stands in
 * for a compiler that drops a balanced retain and release; its IR is judged by the plain source. */
#include "harness.h"

#include "scenario.h"

static const char prelude[] =
    "cat > api.h <<'E'\n"
    "#ifdef DROPPED\n#define KEPT __unsafe_unretained\n#define INNER\n#define "
    "PRECISE\n#else\n#define KEPT "
    "__strong\n"
    "#define INNER __attribute__((objc_returns_inner_pointer))\n"
    "#define PRECISE __attribute__((objc_precise_lifetime))\n#endif\n"
    "__attribute__((objc_root_class)) @interface Node { @public id next; }\n"
    "- (char *)text INNER; - (void)visit;\n"
    "- (unsigned long)countByEnumeratingWithState:(void *)state objects:(id *)items "
    "count:(unsigned long)count;\n"
    "@end\n"
    "extern Node *root; extern __weak id observed;\n"
    "void work(void), take(id), pair(id, id), print(char *), run(void (^)(void)), fill(__strong id "
    "*);\n"
    "id find(void); int more(void);\n"
    "E\n"
    "cat > kept.m <<'E'\n"
    "#include \"api.h\"\n"
    "void a_global(void) { KEPT id x = root; work(); take(x); }\n"
    "void a_result(void) { KEPT id x = find(); work(); take(x); }\n"
    "void a_pool(void) { KEPT id x; @autoreleasepool { x = find(); } take(x); }\n"
    "void an_owner(void) { KEPT id x = root->next; root = 0; take(x); }\n"
    "void an_alias(Node *node) { KEPT id x = node->next; root->next = 0; take(x); }\n"
    "void a_later_pass(void) { KEPT id x = root; while (more()) take(x); }\n"
    "void one_branch(int c) { KEPT id x = root; if (c) work(); take(x); }\n"
    "void a_capture(void) { KEPT id x = root; run(^{ take(x); }); }\n"
    "void an_inner_pointer(void) { Node *node = root; char *text = [node text]; node = 0; work(); "
    "print(text); }\n"
    "void a_precise_lifetime(void) { PRECISE KEPT id x = root; work(); }\n"
    "void an_escaped_variable(void) { id y; fill(&y); KEPT id x = y; work(); take(x); }\n"
    "void an_element(void) { for (KEPT id x in root) { work(); take(x); } }\n"
    "void beside_a_hazard(void) { __unsafe_unretained id u = root; work(); KEPT id x = u; work(); "
    "take(x); }\n"
    "static void helper(KEPT id x) { work(); take(x); }\n"
    "void inlined(void) { helper(root); }\n"
    "@implementation Node (Kept)\n"
    "- (void)itself { KEPT Node *keep = self; work(); [keep visit]; }\n"
    "@end\n"
    "E\n"
    "cat > own.m <<'E'\n"
    "#include \"api.h\"\n"
    "void unretained(void) { __unsafe_unretained id u = root; work(); take(u); }\n"
    "void earlier_argument(void) { pair(root, find()); }\n"
    "void element(void) { for (id x in root) { work(); take(x); } }\n"
    "void bridged(void *p) { work(); take((__bridge id)p); }\n"
    "void given_away(void) { __unsafe_unretained id u; { id x = observed; take(x); u = x; } "
    "take(u); }\n"
    "void address(void) { __block int n = 0; int *p = &n; run(^{ n++; }); *p = 1; }\n"
    "@implementation Node (Own)\n"
    "- (void)itself { work(); [self visit]; take(next); }\n"
    "@end\n"
    "E\n"
    "cat > optimized.m <<'E'\n"
    "#include \"api.h\"\n"
    "void *create(void);\n"
    "__attribute__((noinline)) id same(id x) { return x; }\n"
    "void transferred(void) { id x = same((__bridge_transfer id)create()); take(x); }\n"
    "void endless_pool(void) { @autoreleasepool { for (;;) work(); } }\n"
    "void caught(id x) { @try { ^{ take(x); }(); take(find()); } @catch (id e) { work(); } }\n"
    "__attribute__((always_inline)) id found(id x) { return find(); }\n"
    "void marked(id x) { found(x); }\n"
    "void kept_call(id x) { ^{ return 0; }() || more() ? ^{ observed = x; work(); }() : 0; }\n"
    "void peeled(id x) { while (more()) { x = 0; struct { id a, b; } s = {root, find()}; } }\n"
    "E\n"
    "compile() { clang -cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc "
    "-fblocks -w -emit-llvm \"$@\"; }\n"
    "judge() { compile $1.m $2 -o it.ll; arcrepro verify $1.m --ir it.ll -- -target "
    "arm64-apple-macosx14; }\n";

static const Scenario scenarios[] = {
    {"every dropped pair is a fault", "judge kept -DDROPPED", 1, "2 sound, 15 faulty", NULL},
    {"also once it is optimised", "judge kept '-DDROPPED -O2'", 1, "1 sound, 15 faulty", NULL},
    {"and none is without that", "judge kept -O0; judge kept -O2", 0, "sound", NULL},
    {"the story says where the object may die", "judge kept -DDROPPED", 1,
     "it may be freed: nothing here holds it, and the callee may release its owners", NULL},
    {"the source's own hazards are no faults", "judge own -O0; judge own -O2", 0, "sound", NULL},
    {"nor is what passes and exceptions make of correct code",
     "for level in 0 1 2 s; do arcrepro verify optimized.m --as spec -- -O$level -w -target "
     "arm64-apple-macosx14 "
     "-fobjc-arc-exceptions || exit; done",
     0, "sound", NULL},
    {"IR alone cannot tell the two apart",
     "compile kept.m -DDROPPED -o it.ll; arcrepro verify it.ll", 3,
     "undecided: a_global: an object that it does not hold is used after it may have been freed",
     NULL},
    {"but it shows which object is self", "compile own.m -o it.ll; arcrepro verify -v it.ll", 3,
     "sound: -[Node(Own) itself]", NULL},
    {"a write-back misses a __block variable that has moved",
     "echo 'void get(__autoreleasing id *, void (^)(void)); void f(void) { __block id x; get(&x, "
     "^{ (void)x; }); }' > moved.m\n"
     "arcrepro verify moved.m --as spec > /dev/null; arcrepro verify moved.m --with clang",
     1, "[stale-byref]", NULL},
    {"without a lowering of ours, the compiler's own IR shows what its passes did",
     "echo 'void work(), take(id); struct B {}; struct S : virtual B {}; void g() { S s; }"
     " void f(id x, S *s) { ^{ work(); take(x); }(); }' > cxx.mm; arcrepro verify cxx.mm --with "
     "clang -- "
     "-O2",
     1, "[unprotected-use]", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(lifetime) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}

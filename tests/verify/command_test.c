#include "harness.h"
#include "scenario.h"

static const char prelude[] = "cat >h.h <<'E'\n"
                              "id make(void) __attribute__((ns_returns_retained));\n"
                              "void use(id); int again(void (^)(void));\n"
                              "E\n"
                              "echo '#include \"h.h\"\n"
                              "void f(id x) { use(make()); again(^{ use(x); }); }' >good.m\n"
                              "echo '#include \"h.h\"\n"
                              "void f(id x) { do {} while (again(^{ use(x); })); }' >bad.m\n";

static const Scenario scenarios[] = {
    {"sound code passes", "arcrepro verify good.m", 0, "4 functions: 4 sound\n", NULL},
    {"a long chain of temporaries is decided, and so is its lost release",
     "{ echo 'id get(void); int f(void) { return 1'; yes '&& get()' | head -120; echo ';}'; } "
     ">s.m\n"
     "arcrepro verify s.m; arcrepro lower s.m | awk '!(/call.*objc.release/ && ++n == 60)' >s.ll\n"
     "arcrepro verify s.m --ir s.ll | grep -o '1 faulty'",
     0, "1 sound\n1 faulty\n", NULL},
    {"a large array is followed to its last element",
     "echo 'id get(void); void f(void) { id a[40000]; a[0] = get(); }' >s.m; arcrepro verify s.m\n"
     "arcrepro lower s.m | sed 's/i64 40000$/i64 39999/; s/\\(array.begin = .*\\)i32 0$/\\1i32 1/' "
     ">s.ll\n"
     "arcrepro verify s.m --ir s.ll | grep -o '1 faulty'",
     0, "1 sound\n1 faulty\n", NULL},
    {"a fault has its line", "arcrepro verify bad.m --with clang", 1,
     "line 2    +2  it is retained", NULL},
    {"declarations settle what IR alone cannot",
     "arcrepro lower good.m -o g.bc; arcrepro verify good.m --ir g.bc; arcrepro verify g.bc", 3,
     "undecided: f: ", NULL},
    {"a helper that lacks a release disagrees",
     "arcrepro lower good.m | sed '/^define.*destroy_helper/,/^}/{/storeStrong/d}' >g.ll\n"
     "arcrepro verify good.m --ir g.ll",
     1, "[helper-mismatch]", NULL},
    {"two conventions of one selector are told apart",
     "echo '@interface A - (id)get; @end @interface B - (id)get "
     "__attribute__((ns_returns_retained)); @end\n"
     "void use(id); void f(A *a, B *b) { use([a get]); use([b get]); }' >two.m\n"
     "arcrepro verify two.m",
     0, "1 sound", NULL},
    {"a bridged retain may leak",
     "echo 'void *f(id x) { return (__bridge_retained void *)x; }' >b.m; arcrepro verify b.m", 0,
     "1 sound", NULL},
    {"a nil receiver leaves a struct result as it was",
     "echo 'typedef struct { id a[4]; } S; @interface A - (S)s; @end void f(A *a) { [a s]; }' "
     ">n.m\n"
     "arcrepro verify n.m --with clang",
     1, "[uninitialised]", NULL},
    {"optimised code is read",
     "arcrepro verify good.m bad.m --with clang -- -target arm64-apple-macos14 -fobjc-arc -O2", 1,
     "sound, 1 faulty", NULL},
    {"so are structs in integers, and blocks that are inlined in blocks",
     "echo 'typedef struct { id a, b; } P; id g; void eat(__attribute__((ns_consumed)) id);\n"
     "@interface A - (void)eat:(id) __attribute__((ns_consumed)) x; @end\n"
     "P half(void) { return (P){.b = g}; }\n"
     "__attribute__((noinline)) P same(P p) { eat(g); return p; } void f(P *p) { same(*p); }\n"
     "id h(A *a) { return ^{ ^{ [a eat:g]; }(); }; }' >o.m\n"
     "arcrepro verify o.m --with clang -- -target arm64-apple-macos14 -fobjc-arc -O2",
     0, " sound", NULL},
    {"no exception leaves a cleanup funclet",
     "echo 'void end(__strong id *), work(void); void f(void) {\n"
     "__attribute__((cleanup(end))) id x; work(); }' >w.m\n"
     "arcrepro verify w.m --with clang -- -target x86_64-pc-windows-msvc "
     "-fobjc-runtime=gnustep-2.0 -fobjc-arc -fobjc-arc-exceptions",
     0, "2 sound", NULL},
    {"JSON has the cause", "arcrepro verify bad.m --format json", 1,
     "\"cause\": \"leak: from retain\"", NULL},
    {"SARIF has the rule", "arcrepro verify bad.m --format sarif", 1, "\"ruleId\": \"leak\"", NULL},
    {"a baseline survives moved lines",
     "arcrepro verify bad.m --baseline b.json --update-baseline >/dev/null; sed -i '1a\\\\' bad.m\n"
     "arcrepro verify bad.m --baseline b.json",
     0, "1 set aside by the baseline", "recorded"},
    {"but lets a new fault through",
     "arcrepro verify bad.m --baseline b.json --update-baseline >/dev/null; sed -n 's/void f(/void "
     "g(/p' bad.m "
     ">more; cat more >>bad.m\n"
     "arcrepro verify bad.m --baseline b.json",
     1, "faulty: g: ", "recorded"},
    {"another file is not taken for a baseline",
     "arcrepro verify bad.m --baseline h.h --update-baseline || grep -c again h.h", 0, "1",
     "not a baseline"},
    {"an error records no baseline",
     "arcrepro verify bad.m missing.m --baseline b.json --update-baseline >/dev/null || test ! -e "
     "b.json",
     0, NULL, "not written"},
    {"bad IR is an error", "echo junk >j.ll; arcrepro verify j.ll", 2, NULL, "j.ll:1:1: error"},
    {"IR is known by its text", "arcrepro lower bad.m | tee bad.txt | arcrepro verify - bad.txt", 1,
     "2 faulty", NULL},
    {"and takes no compiler", "arcrepro lower bad.m >bad.txt; arcrepro verify bad.txt --with clang",
     2, NULL, "this is IR"},
    {"a compiler's invalid IR is judged",
     "echo 'typedef struct { __weak id w[2]; } S; void f(S *a, S *b) { *a = *b; }' >w.m\n"
     "arcrepro verify w.m --with clang",
     1, "faulty: __copy_assignment", NULL},
    {"an array that a callee may assign to must own its elements",
     "echo 'void set(__strong id *); void f(id x) { set((id[]){x, x}); }' >a.m\n"
     "arcrepro verify a.m --with clang",
     1, "[over-release]", NULL},
    {"a weak global is not written by a store",
     "echo '__weak id w; void f(id x) { w = x; }' >w.m\n"
     "arcrepro lower w.m | sed 's/%[0-9]* = call .*storeWeak(\\(.*\\), \\(.*\\)).*/store \\2, "
     "\\1/' >w.ll\n"
     "arcrepro verify w.m --ir w.ll",
     1, "[weak-unregistered]", NULL},
    {"helpers agree on what is a __block variable",
     "echo 'void keep(void (^)(void)); void f(void) { __block int n; keep(^{ n++; }); }' >k.m\n"
     "arcrepro lower k.m | sed '/_Block_object_assign(/s/i32 8/i32 3/' >k.ll\n"
     "arcrepro verify k.m --ir k.ll",
     1, "[helper-mismatch]", NULL},
    {"the runtime calls no helper that a block's flags deny",
     "arcrepro lower good.m | sed '/store.*%block.flags/s/i32 [-0-9]*/i32 0/' >g.ll\n"
     "arcrepro verify good.m --ir g.ll",
     1, "[helper-mismatch]", NULL},
    {"a callee without a prototype takes its struct",
     "echo 'typedef struct { id a; } S; void g(); void f(S s) { g(s); }' >k.m\n"
     "arcrepro verify k.m --with clang",
     0, "3 sound", NULL},
    {"one test of self does not make it nil for later sends",
     "echo 'typedef struct { id a[4]; } S; @interface A - (S)s; - (void)t:(S)s; @end\n"
     "@implementation A - (void)m { [self t:[self s]]; [self s]; } @end' >s.m\n"
     "arcrepro verify s.m --with clang",
     0, " sound", NULL},
    {"a broken baseline is located", "echo '{,}' >b.json; arcrepro verify bad.m --baseline b.json",
     2, NULL, "b.json:1:2: error"},
    {"no IR is an error", ": >E.LL; arcrepro verify E.LL", 2, NULL, "no IR"},
    {"a cleanup function may fill a variable that unwinding leaks",
     "echo 'void work(void); void finish(__strong id *); void f(void) {\n"
     "@try { __attribute__((cleanup(finish))) id x; work(); } @catch (...) {} }' >c.m\n"
     "arcrepro verify c.m -- -target arm64-apple-macos14 -fobjc-arc",
     0, "1 sound", NULL},
    {"signed helpers are helpers, and any target's declarations are read",
     "echo 'void keep(void (^)(void)); id get(void); void f(id x) { __weak id w = x; __block id "
     "b;\n"
     "__unsafe_unretained id u = get(); keep(^{ b = w; b = u; }); }' >p.m\n"
     "arcrepro verify p.m --with clang -- -target x86_64-unknown-freebsd14 "
     "-fobjc-runtime=gnustep-2.0 -w >/dev/null\n"
     "arcrepro verify p.m --with clang -- -target arm64e-apple-ios15 -w -Xclang -fptrauth-calls "
     "-Xclang -fptrauth-block-descriptor-pointers",
     0, "6 sound", NULL},
    {"a large struct is followed",
     "echo 'struct S { id a[4097]; }; void f(struct S *p, struct S *q) { *p = *q; }' >s.m; "
     "arcrepro verify s.m",
     0, "2 sound", NULL},
    {"and a larger one is undecided",
     "echo 'struct S { id a[9000]; }; void f(struct S *p, struct S *q) { *p = *q; }' >s.m; "
     "arcrepro verify s.m",
     3, "0 sound, 2 undecided", NULL},
    {"weak calls by hand are the programmer's if an exception skips them",
     "echo 'id objc_initWeak(id *, id); void objc_destroyWeak(id *), work(void);\n"
     "void f(id x) { id w; objc_initWeak(&w, x); work(); objc_destroyWeak(&w); }' >w.m\n"
     "clang -target arm64-apple-macos14 -S -emit-llvm w.m; arcrepro verify w.ll >/dev/null\n"
     "arcrepro verify w.m --ir w.ll -- -target arm64-apple-macos14 -fno-objc-arc",
     0, "1 sound", NULL},
    {"a pool may be made by messages",
     "echo 'void f(void) { @autoreleasepool {} }' >p.m\n"
     "clang -cc1 -triple x86_64-apple-darwin10 -fobjc-arc -emit-llvm p.m; arcrepro verify p.ll\n"
     "sed '/call void @objc_msgSend/d' p.ll | arcrepro verify -",
     1, "[unbalanced-pool]", NULL},
    {"IR of another source is an error",
     "echo 'void g(void) {}' >b.m; arcrepro lower b.m -o b.ll; arcrepro verify good.m --ir b.ll", 2,
     NULL, "no function in common"},
    {"IR must define what the source does",
     "arcrepro lower good.m -o g.ll; echo 'void g(void) {}' >>good.m; arcrepro verify good.m --ir "
     "g.ll",
     3, "undecided: g: the IR does not define it", NULL},
    {"and no more",
     "cp good.m b.m; echo 'void g(void) {}' >>b.m; arcrepro lower b.m -o b.ll; arcrepro verify "
     "good.m --ir b.ll",
     3, "the source does not define it", NULL},
    {"a function of the same name must make the source's calls",
     "sed 's/use(make());//' good.m >b.m; arcrepro lower b.m -o b.ll -- -O2; arcrepro verify "
     "good.m --ir b.ll",
     3, "lacks a call of make", NULL},
    {"and no others",
     "arcrepro lower good.m -o g.ll; sed -i 's/use(make());//' good.m; arcrepro verify good.m --ir "
     "g.ll",
     3, "it calls make", NULL},
    {"and take its parameters",
     "sed 's/f(id x)/f(id x, int n)/' good.m >b.m; arcrepro lower b.m -o b.ll; arcrepro verify "
     "good.m --ir b.ll",
     3, "its parameters", NULL},
    {"its own IR may be optimised and moved",
     "mkdir d; cp good.m d/other.m; arcrepro lower d/other.m -o d/x.bc -- -O2 -I.; arcrepro verify "
     "good.m --ir d/x.bc",
     0, "4 sound", NULL},
    {"and is of any one of its configurations",
     "printf '// RUN: %%clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -DNAME=%s %%s\\n' f g "
     ">c.m\n"
     "echo 'void NAME(void) {}' >>c.m; clang -DNAME=g -S -emit-llvm c.m -o - | arcrepro verify c.m "
     "--ir -",
     0, "1 sound", NULL},
    {"one module at a time", "arcrepro verify good.m --with clang --as 22", 2, NULL, "only one of"},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(verify_command) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}

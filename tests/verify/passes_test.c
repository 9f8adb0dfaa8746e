#include "harness.h"
#include "scenario.h"

/* `wrapper NAME PROGRAM PATTERN COMMAND` makes a script that pipes the program's output through the
 * command if its arguments match the pattern. */
static const char prelude[] =
    "cat >a.ll <<'E'\n"
    "target triple = \"arm64-apple-macosx14.0.0\"\n"
    "@g = global ptr null\n"
    "declare ptr @llvm.objc.retain(ptr)\n"
    "declare void @llvm.objc.release(ptr)\n"
    "declare void @change()\n"
    "declare void @use(ptr)\n"
    "define void @f() {\n"
    "  %x = load ptr, ptr @g\n"
    "  call ptr @llvm.objc.retain(ptr %x)\n"
    "  call void @change()\n"
    "  call void @use(ptr %x)\n"
    "  call void @llvm.objc.release(ptr %x)\n"
    "  ret void\n"
    "}\n"
    "define void @other() {\n"
    "  ret void\n"
    "}\n"
    "E\n"
    "cat >dead.ll <<'E'\n"
    "target triple = \"arm64-apple-ios15\"\n"
    "@hits = global i32 0\n"
    "declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)\n"
    "define internal ptr @nothing() noinline {\n"
    "  store i32 7, ptr @hits\n"
    "  ret ptr null\n"
    "}\n"
    "define void @test() {\n"
    "  call ptr @nothing() [ \"clang.arc.attachedcall\"(ptr "
    "@llvm.objc.retainAutoreleasedReturnValue) ]\n"
    "  ret void\n"
    "}\n"
    "E\n"
    "DROP=\"sed '/call.*objc.release/d'\"\n"
    "sed '/call.*\\(objc.release\\|@use\\)/d' a.ll >leaky.ll\n"
    "wrapper() {\n"
    "  printf '#!/bin/sh\\ncase \"$*\" in %s) %s \"$@\" | %s;; *) exec %s \"$@\";; esac\\n' \\\n"
    "    \"$3\" \"$2\" \"$4\" \"$2\" >$1; chmod +x $1\n"
    "}\n"
    "echo 'void use(id); int again(void (^)(void));\n"
    "void test(id x) { for (; again(^{ use(x); });) {} }' >loop.m\n"
    "echo 'void stop(void), use(id); id make(void); void test(void) {\n"
    "@try { stop(); } @catch (...) { id y = make(); __weak id w = y; use(w); } }' >catch.m\n"
    "WINDOWS='-target x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fexceptions -O2'\n";

static const Scenario before_scenarios[] = {
    {"a module keeps its own promises", "arcrepro verify a.ll --before a.ll", 0,
     "2 functions: 2 sound\n", NULL},
    {"a dropped release is a fault", "arcrepro verify leaky.ll --before a.ll", 1, "[leak]", NULL},
    {"so is a dropped pair",
     "sed '/call.*llvm.objc/d' a.ll >b.ll; arcrepro verify b.ll --before a.ll", 1,
     "faulty: f: ", NULL},
    {"bitcode and stdin serve on either side",
     "llvm-as a.ll; arcrepro verify - --before a.bc <leaky.ll || llvm-as <leaky.ll |\n"
     "arcrepro verify a.bc --before - 2>/dev/null || true",
     0, "[leak]", NULL},
    {"but not stdin on both", "arcrepro verify - --before - <a.ll", 2, NULL, "only one file"},
    {"a fault of the input is named, and not counted", "arcrepro verify leaky.ll --before leaky.ll",
     0, "2 sound", "faults of its own, which are not counted: f [leak]"},
    {"a source gives its declarations",
     "echo 'id make(void) __attribute__((ns_returns_retained)); void f(void) { make(); }' >s.m\n"
     "arcrepro lower s.m -o s.ll; eval \"$DROP\" s.ll >t.ll\n"
     "arcrepro verify s.m --ir t.ll --before s.ll",
     1, "s.m:1:68: faulty: f: ", NULL},
    {"strangers are an error", "arcrepro verify dead.ll --before a.ll", 2, NULL,
     "no function in common"},
    {"a lost function is undecided",
     "sed '/define void @other/,$d' a.ll >b.ll; arcrepro verify b.ll --before a.ll", 3,
     "undecided: other: others can call it", NULL},
    {"unless it was local",
     "sed '/define void @other/,$d' a.ll >b.ll; sed -i 's/void @other/internal &/' a.ll\n"
     "arcrepro verify b.ll --before a.ll",
     0, "1 function: 1 sound", NULL},
    {"a source alone has no IR to hold to it", "arcrepro verify loop.m --before a.ll", 2, NULL,
     "--before needs the IR that came after"},
};

static const Scenario pass_scenarios[] = {
    {"the ARC passes keep a needed pair",
     "arcrepro verify a.ll --passes objc-arc,objc-arc-contract", 0, "2 sound", NULL},
    {"so does a preset, in opt", "arcrepro verify a.ll --passes 'default<O2>' --opt opt", 0,
     "2 sound", NULL},
    {"the pass at fault is named", "arcrepro verify dead.ll --passes ipsccp,deadargelim,sroa", 1,
     "introduced by deadargelim (DeadArgumentEliminationPass)", NULL},
    {"also within a preset", "arcrepro verify dead.ll --passes 'default<O2>' --format json", 1,
     "\"introduced_by\": \"deadargelim\"", NULL},
    {"and within a group, by opt",
     "arcrepro lower catch.m -o c.ll -- $WINDOWS -Xclang -disable-llvm-passes\n"
     "arcrepro verify c.ll --passes 'cgscc(inline,function(sroa,objc-arc,dce))' --opt opt "
     "--format sarif",
     1, "\"introduced_by\": \"objc-arc\"", NULL},
    {"and in a module that is too large to trace whole",
     "for i in $(seq 300); do echo \"define i32 @f$i() { ret i32 $i }\"; done >>dead.ll\n"
     "arcrepro verify dead.ll --passes 'default<O1>'",
     1, "introduced by deadargelim", NULL},
    {"--blame shows its work", "arcrepro verify dead.ll --passes ipsccp,deadargelim --blame", 1,
     "  after deadargelim:\n    define void @test() {\n      call void @nothing()", NULL},
    {"what a wrapper gives is judged, and blamed",
     "wrapper o opt '*objc-arc*' \"$DROP\"\n"
     "arcrepro verify a.ll --passes 'function(sroa,objc-arc,dce)' --opt ./o",
     1, "introduced by objc-arc (", NULL},
    {"even if no dump has it",
     "wrapper o opt '*' \"$DROP\"; arcrepro verify a.ll --passes 'default<O1>' --opt ./o", 1,
     "introduced by default<O1>\n", NULL},
    {"invalid IR is a fault",
     "wrapper o opt '*dce*' \"sed 's/^  %x = load.*/  %x = select i1 1, ptr %x, ptr %x/'\"\n"
     "arcrepro verify a.ll --passes sroa,dce,gvn --opt ./o",
     1, "undecided: other: dce gives invalid IR", NULL},
    {"no IR at all is an error",
     "wrapper o opt '*' 'tail -0'; arcrepro verify a.ll --passes sroa --opt ./o", 2, "2 undecided",
     "sroa gives IR that cannot be read"},
    {"a crash names its pass",
     "wrapper o opt '*gvn*' 'kill -SEGV $$'; arcrepro verify a.ll --passes sroa,gvn,dce --opt ./o",
     2, "2 undecided", "./o crashes in gvn"},
    {"so does one of our own LLVM", "arcrepro verify a.ll --passes sroa,trigger-crash-function", 2,
     "2 undecided", "LLVM crashes in trigger-crash-function"},
    {"and a hang",
     "printf '#!/bin/sh\\nsleep 30' >o; chmod +x o\n"
     "ARCREPRO_COMPILER_TIMEOUT=1 arcrepro verify a.ll --passes gvn --opt ./o",
     2, "2 undecided", "./o hangs in gvn"},
    {"an unknown pass is an error", "arcrepro verify a.ll --passes sroa,nonesuch", 2, NULL,
     "'nonesuch'"},
    {"so is a missing opt", "arcrepro verify a.ll --passes sroa --opt ./none", 2, NULL, "./none"},
    {"and an invalid input",
     "opt -passes=ipsccp,deadargelim -disable-verify -S dead.ll | arcrepro verify - --passes sroa",
     2, NULL, "passes need valid IR"},
    {"no pass is blamed for the input's fault", "arcrepro verify leaky.ll --passes objc-arc", 0,
     "2 sound", "not counted: f [leak]"},
};

static const Scenario blame_scenarios[] = {
    {"the front end's fault stays its own after the passes",
     "arcrepro verify loop.m --with clang --blame -- -O2", 1, "  introduced by the front end\n",
     NULL},
    {"the ARC optimiser's is shown", "arcrepro verify catch.m --with clang --blame -- $WINDOWS", 1,
     "  introduced by objc-arc (ObjCARCOptPass)\n  before objc-arc:\n", NULL},
    {"also in an edition", "arcrepro verify catch.m --blame --format json -- $WINDOWS", 1,
     "\"introduced_by\": \"objc-arc\",\n              \"pass_class\": \"ObjCARCOptPass\"", NULL},
    {"and in a method, with cc1's flags",
     "echo '// RUN: %clang_cc1 -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 "
     "-fobjc-arc -fexceptions -fobjc-exceptions -O2 -emit-llvm %s' >m.m\n"
     "sed 's/void test(void)/@implementation A - (void)test/; $a@end' catch.m >>m.m\n"
     "arcrepro verify m.m --with clang --blame",
     1, "introduced by objc-arc", NULL},
    {"the inliner is not blamed for its callee's fault",
     "sed 's/void test/static void inner/; $avoid test(id y) { inner(y); }' loop.m >i.m\n"
     "arcrepro verify i.m --with clang --blame -- -O2",
     1, "introduced by the front end", NULL},
    {"nor is any pass for a wrapper's",
     "echo 'id g; void use(id); void f(void) { id x = g; use(x); use(x); }' >s.m\n"
     "wrapper c clang '*' \"sed '/tail call.*objc.release/d'\"\n"
     "arcrepro verify s.m --with ./c --blame -- -O2",
     1, "its origin is unknown: it is in the output, but no pass", NULL},
    {"a sound file is compiled once",
     "printf '#!/bin/sh\\n[ $1 = -### ] || echo >>runs; exec clang \"$@\"' >c; chmod +x c; echo "
     "'void f(id x) {}' "
     ">s.m\n"
     "arcrepro verify s.m --with ./c --blame -- -target arm64-apple-macos14 -O2; wc -l <runs",
     0, "1 sound\n1\n", NULL},
    {"IR does not say who made it", "arcrepro verify a.ll --blame", 2, NULL, "needs a source"},
};

static const Scenario reduce_scenarios[] = {
    {"a fault stays, and the input too",
     "cp leaky.ll copy; arcrepro reduce leaky.ll -o s.ll; cmp leaky.ll copy\n"
     "! grep '@other\\|@change' s.ll || exit 9; arcrepro verify s.ll",
     1, "[leak]", NULL},
    {"so does a pass's, from bitcode",
     "llvm-as dead.ll; arcrepro reduce dead.bc --passes deadargelim,ipsccp,deadargelim >s.ll\n"
     "! grep @hits s.ll || exit 9; arcrepro verify s.ll --passes ipsccp,deadargelim",
     1, "introduced by deadargelim", NULL},
    {"a test decides for itself",
     "arcrepro reduce a.ll --test 'grep -q call.*@change' | grep -c call", 0, "1\n", NULL},
    {"a new kind of fault is no step",
     "arcrepro reduce leaky.ll --check --symptom leak; arcrepro reduce leaky.ll --check --symptom "
     "over-release",
     1, NULL, NULL},
    {"sound IR has nothing to reduce", "arcrepro reduce a.ll", 2, NULL, "nothing to reduce"},
    {"nor has one that fails the test", "arcrepro reduce a.ll --test false", 2, NULL,
     "nothing to reduce"},
    {"the input is never the output", "arcrepro reduce leaky.ll -o ./leaky.ll", 2, NULL,
     "would overwrite"},
};

START_TEST(before) {
    scenario_check(prelude, &before_scenarios[_i]);
}
END_TEST

START_TEST(passes) {
    scenario_check(prelude, &pass_scenarios[_i]);
}
END_TEST

START_TEST(blame) {
    scenario_check(prelude, &blame_scenarios[_i]);
}
END_TEST

START_TEST(reduce_ir) {
    scenario_check(prelude, &reduce_scenarios[_i]);
}
END_TEST

TEST_SUITE(verify_passes) {
    tcase_add_loop_test(tests, before, 0, COUNT(before_scenarios));
    tcase_add_loop_test(tests, passes, 0, COUNT(pass_scenarios));
    tcase_add_loop_test(tests, blame, 0, COUNT(blame_scenarios));
    tcase_add_loop_test(tests, reduce_ir, 0, COUNT(reduce_scenarios));
}

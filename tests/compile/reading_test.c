/* Judging a compiler's output for targets and flags that we cannot lower with. */
#include "harness.h"
#include "scenario.h"

/* Only its declarations make `own` sound, and only a reference excuses the hazard in -lend. */
static const char prelude[] = "cat >a.m <<'END'\n"
                              "typedef struct { long x, y, z; } Big;\n"
                              "void use(id); id make(void) __attribute__((ns_returns_retained));\n"
                              "void own(void) { id x = make(); use(x); }\n"
                              "__attribute__((objc_root_class)) @interface Box { id item; } @end\n"
                              "@implementation Box\n"
                              "- (Big)lend { use(item); return (Big){0}; }\n"
                              "- (void)keep:(id)x { item = x; }\n"
                              "@end\n"
                              "END\n";

static const Scenario scenarios[] = {
    {"a target that is in no table is measured",
     "arcrepro verify a.m --with clang -- -target riscv32-linux-gnu -fobjc-runtime=objfw -O2", 0,
     "5 functions: 5 sound", NULL},
    {"and has a reference, though we cannot lower for it",
     "arcrepro run a.m --with clang -- -target i686-linux-gnu -fobjc-runtime=gnustep-2.0", 0,
     "4 functions: 4 survived", NULL},
    {"a lost release is found there",
     "f='-target wasm32 -fobjc-runtime=objfw -fobjc-arc -O1'\n"
     "clang $f -S -emit-llvm -o - a.m | sed '/call void @llvm.objc.release/d' >a.ll\n"
     "arcrepro verify a.m --ir a.ll -- $f",
     1, "faulty: own: an object is retained and never released", NULL},
    {"the lowering still refuses it", "arcrepro lower a.m -- -target riscv32-linux-gnu", 3, NULL,
     "the target 'riscv32-unknown-linux-gnu' is not supported"},
    {"the parser gets a flag that the lowering does not know",
     "echo 'enum E { A }; _Static_assert(sizeof(enum E) == 1, \"\");' >>a.m\n"
     "arcrepro verify a.m --with clang -- -fshort-enums",
     0, "4 sound", NULL},
    {"the compiler's own driver is asked, and libclang is spared what it lacks",
     "cat >cc <<'END'\n"
     "#!/bin/bash\n"
     "[[ $* == *'-###'*-fnew* ]] || exec clang \"${@/#-fnew/-w}\"\n"
     "clang \"${@/#-fnew/-w}\" 2>&1 | sed 's/\"-w\"/\"-fnew\" \"-target-cpu\" \"new\" \"-DNEW\"/' "
     ">&2\n"
     "END\n"
     "chmod +x cc; printf '#if __clang__ && !NEW && !COMPILING\\n#error\\n#endif\\n' >>a.m\n"
     "sed -i 's/exec clang/& -DCOMPILING/' cc\n"
     "arcrepro verify a.m --with ./cc -- -target arm64-apple-macos14 -fnew",
     0, "4 sound", NULL},
    {"a sanitizer's hooks free nothing",
     "arcrepro run a.m --with clang -- -target arm64-apple-macos14 -O2 -fsanitize=thread "
     "-finstrument-functions",
     0, "5 functions: 5 survived", NULL},
    {"big-endian code is not run",
     "arcrepro run a.m --with clang -- -target s390x-linux-gnu -fobjc-runtime=objfw", 3,
     "own: its target is big-endian", NULL},
    {"nor are its packed pointers verified",
     "echo 'struct S { id a; int b; } get(void); void f(void) { use(get().a); }' >>a.m\n"
     "arcrepro verify a.m --with clang -- -target powerpc-unknown-netbsd -fobjc-runtime=objfw -O2",
     3, "f: it packs a pointer", NULL},
    {"nor the fragile runtime's handlers",
     "echo 'void f(id x) { @synchronized(x) { use(x); } }' >>a.m\n"
     "echo '// RUN: %clang_cc1 -triple i386-apple-macosx10.10 -fobjc-runtime=macosx-fragile-10.10 "
     "-fobjc-arc -emit-llvm %s' >>a.m; arcrepro verify a.m --with clang",
     3, "5 functions: 4 sound, 1 undecided", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(reading) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}

/* Mending as a user meets it: with compilers, opt and llc. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "cat > t.m <<'END'\n"
    "// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc "
    "-emit-llvm -o - %s | FileCheck %s\n"
    "@class View; void use(View *);\n"
    "// CHECK-LABEL: define void @show(\n"
    "// CHECK:      [[T0:%.*]] = call i8* @objc_loadWeakRetained(\n"
    "// CHECK-NEXT: [[T1:%.*]] = bitcast i8* [[T0]] to [[VIEW:%.*]]*\n"
    "// The object is held for the call.\n"
    "// CHECK-NEXT: call void @use([[VIEW]]* [[T1]])\n"
    "// CHECK-NEXT: [[T2:%.*]] = bitcast [[VIEW]]* [[T1]] to i8*\n"
    "// CHECK-NEXT: call void @objc_release(i8* [[T2]])\n"
    "void show(__weak View *view) { use(view); }\n"
    "// CHECK-LABEL: define i8* @same(\n"
    "void *same(void *p) { return p; }\n"
    "END\n"
    "cat > t.ll <<'END'\n"
    "; RUN: opt -passes=instcombine -S %s | FileCheck %s\n"
    "; CHECK-LABEL: define i32 @f(i32* %p)\n"
    "; CHECK-NEXT: [[V:%.*]] = load i32, i32* %p\n"
    "; CHECK-NEXT: ret i32 [[V]]\n"
    "define i32 @f(ptr %p) {\n  %v = load i32, ptr %p\n  %w = add i32 %v, 0\n  ret i32 %w\n}\n"
    "END\n"
    "update() { arcrepro update \"$@\" > log; }\n"
    "unchanged() { file=$1; cp $file old; status=0; update \"$@\" || status=$?; cmp $file old;\n"
    "    return $status; }\n"
    "edited() { printf '#!/bin/sh\\n%s \"$@\" | sed \"%s\"\\n' $1 \"$2\" > tool; chmod +x tool; }\n"
    "generate() { sed -i '/CHECK/d' t.m; update t.m \"$@\"; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"an old test passes under clang, and a second run changes nothing",
     "update t.m; unchanged t.m; arcrepro check --with clang t.m > log; sed -n 4,7p t.m; ls t.m*", 0,
     "loadWeakRetained(\n// The object is held for the call.\n// CHECK-NEXT: call void @use(ptr noundef [[T0]])\n"
     "// CHECK-NEXT: call void @llvm.objc.release(ptr [[T0]])\nt.m\n", NULL},
    {"it still tests what it did", "update t.m; sed -i s/__weak// t.m; arcrepro check t.m", 1, "1 failed", NULL},
    {"a test that passes is left as it is", "unchanged t.m --as 3.7; cat log", 0, "0 files updated, 1 up to date", NULL},
    {"a dropped release is not blessed", "edited clang /call.*objc.release/d; unchanged t.m --with ./tool",
     1, NULL, "t.m:9:16: warning: change of ownership"},
    {"unless it is accepted", "edited clang /call.*objc.release/d; update t.m --with ./tool --accept; grep -c release t.m",
     1, "0\n", "accepted: what this checks is gone"},
    {"nor is it in generated lines", "generate; edited clang /call.*objc.release/d; unchanged t.m --with ./tool",
     1, NULL, "change of ownership"},
    {"even if it is only made a comment", "generate; edited clang '/call.*objc.release/s/^/;/'; unchanged t.m --with ./tool",
     1, NULL, "change of ownership"},
    {"but an edit of the source is followed",
     "generate; sed -i 's/use(view);/& &/' t.m; update t.m --with clang; grep -c 'call void @use' t.m", 0, "2\n", NULL},
    {"--function mends one function", "update t.m --function same; grep -c 'i8\\*' t.m; grep LABEL t.m", 0,
     "4\n// CHECK-LABEL: define void @show(\n// CHECK-LABEL: define ptr @same(", "lines outside same need mending too"},
    {"and replaces one", "update t.m; update t.m --replace --function same 2> log; unchanged t.m\n"
     "grep -c 'T0\\|alloca' t.m; arcrepro check t.m > log", 0, "4\n", NULL},
    {"a function that is not there is an error", "unchanged t.m --function other", 2, NULL, "'other'"},
    {"Objective-C++", "sed 's/@show(/@_Z4showP4View(/; s/@use(/@_Z3useP4View(/; /same/d' t.m > t.mm; update t.mm; arcrepro check t.mm",
     0, "1 passed", NULL},
    {"line endings and a byte order mark are kept",
     "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' t.m > u.m; update t.m u.m; sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' t.m | cmp - u.m", 0, NULL, NULL},
    {"__LINE__ follows the lines that go",
     "printf '%s\\n' '// CHECK: ret i32 14' 'int line(void) { return __LINE__; }' >> t.m; update t.m 2> log; grep 'ret i32' t.m",
     0, "ret i32 12\n", NULL},
    {"XFAIL is respected", "echo '// XFAIL: *' >> t.m; unchanged t.m", 0, NULL, "XFAIL"},
    {"a source with an error is left alone", "echo 'int x = y;' >> t.m; unchanged t.m", 2, NULL, "undeclared"},
    {"a test of opt", "update t.ll; arcrepro check t.ll > log; grep load t.ll", 0, "; CHECK-NEXT: [[V:%.*]] = load i32, ptr %p\n", NULL},
    {"--opt runs the user's build", "edited opt 's/load i32/load volatile i32/'; update t.ll --opt ./tool; grep load t.ll",
     0, "load volatile i32, ptr %p\n", NULL},
    {"a test of llc", "sed -i '/CHECK/d; 1s/opt .* -S/llc -mtriple=x86_64 -o -/' t.ll\n"
     "printf '%s\\n' '; CHECK-LABEL: f:' '; CHECK: movl (%rsi), %eax' '; CHECK-NEXT: ret' >> t.ll; update t.ll 2> log; tail -2 t.ll",
     0, "; CHECK: movl (%rdi), %eax\n; CHECK-NEXT: ret\n", NULL},
    {"check gives the command", "arcrepro check --as 22 t.m", 1, "\nmend with: arcrepro update --as 22 t.m\n", NULL},
    {"also for a test that is too new for the edition that its lines choose",
     "sed -i s/@objc_/@llvm.objc./ t.m; arcrepro check t.m", 1, "\nmend with: arcrepro update t.m\n", "3.7"},
    {"and none for a test that is past mending", "echo '// CHECK-LABEL: @absent(' >> t.m; arcrepro check --as 22 t.m | grep -c mend",
     1, "0\n", NULL},
    {"--accept and --replace exclude each other", "unchanged t.m --accept --replace", 2, NULL, "choose one"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(mend_command) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}

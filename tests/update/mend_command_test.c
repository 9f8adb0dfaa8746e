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
    "checks() { printf '// CHECK%s\\n' \"$@\" >> t.m; }\n"
    "write() { sed -i '2,$d' t.m; printf '%s\\n' \"$1\" >> t.m; shift; checks \"$@\"; }\n"
    "optimise() { sed -i '1s/-emit-llvm/-O2 -disable-llvm-passes &/' t.m; }\n"
    /* The mended -NOT has to notice the statement. */
    "forbids() { write 'struct S { int i; __unsafe_unretained id a; }; id get(void); void out(id "
    "*);\n"
    "    void f(__strong id *q) { struct S s; id x; /**/ }' '-LABEL: @f(i8** %q)' \"-NOT: $1\" ': "
    "ret void'\n"
    "    update t.m; arcrepro check t.m > log; sed -i \"s|/[*][*]/|$2|\" t.m; arcrepro check t.m; "
    "}\n"
    "conditional() { write 'id make(void) __attribute__((ns_returns_retained)); void use(id);\n"
    "    void f(int c) { use(c ? make() : 0); }' ': icmp ne i32' ': @make()' '-NEXT: store ptr' "
    "'-NEXT: store i1 true'; }\n"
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
    {"a cleanup's flag is guarded", "conditional; edited clang 's/i1 true/i1 false/'; unchanged t.m --with ./tool",
     1, NULL, "change of value"},
    {"also in generated lines", "conditional; generate; edited clang 's/i1 true/i1 false/'; unchanged t.m --with ./tool",
     1, NULL, "change of value"},
    {"so is a predicate", "conditional; edited clang 's/icmp ne/icmp eq/'; unchanged t.m --with ./tool", 1, NULL, "change of value"},
    {"and a string, until that is accepted",
     "write 'char s[] = \"copy\";' ': @s = global [5 x i8] c\"self'; sed -i '$s/$/\\\\00\"/' t.m; unchanged t.m || update t.m --accept; tail -1 t.m",
     0, "c\"copy", "change of value"},
    {"a -NOT gains a load's type", "forbids 'load i8*** %q.addr' 'x = *q;'", 1, "1 failed", NULL},
    {"and room for a flag that the output does not show",
     "forbids 'getelementptr inbounds %struct.S, %struct.S* %s' 'x = s.a;'", 1, "1 failed", NULL},
    {"it follows a variadic call", "optimise; forbids 'call void (...)* @clang.arc.use' 'out(\\&x);'", 1, "1 failed", NULL},
    {"and a claim that would be a bundle",
     "optimise; forbids 'call i8* @objc_retainAutoreleasedReturnValue(' 'x = get();'", 1, "1 failed", NULL},
    {"or a call that is no tail call",
     "forbids '= call i8* @objc_retainAutoreleasedReturnValue(' 'x = get();'", 1, "1 failed", NULL},
    {"one that may be past mending gets a warning",
     "checks '-NOT: @llvm.memset.p0i8.i64(i8* %p, i8 0, i64 8, i32 8'; update t.m", 0, NULL, "may check nothing"},
    {"no release can hide behind a bundle",
     "write 'id get(void); void f(void) { id x = get(); }' ': [[T:%.*]] = call i8* @get()' \\\n"
     "    '-NEXT: @objc_retainAutoreleasedReturnValue(i8* [[T]])' '-NEXT: store i8*'; optimise; update t.m\n"
     "edited clang '/call.*noop.use/a call void @llvm.objc.release(ptr null)'; arcrepro check --with ./tool t.m", 1, "1 failed", NULL},
    {"nor in the gap of a loosened -NEXT",
     "write 'void use(int); void f(id x, int n) { use(1); use(n * n + n); }' ': @use(i32 1)' '-NEXT: call void @use(i32 %'\n"
     "update t.m; edited clang '/ = mul /a call void @llvm.objc.release(ptr null)'; arcrepro check --with ./tool t.m", 1, "1 failed", NULL},
    {"the old getelementptr is only spelling",
     "write 'void f(void) { id x[5]; }' ': getelementptr inbounds [5 x i8*]* %x, i32 0, i32 0'; update t.m; tail -1 t.m",
     0, "inbounds [5 x ptr], ptr %x, i32 0, i32 0\n", NULL},
    {"so is a landing pad's personality",
     "write 'void g(void); void f(void) { @try { g(); } @catch (...) {} }' \\\n"
     "    ': landingpad { i8*, i32 } personality i8* bitcast (i32 (...)* @__objc_personality_v0 to i8*)'\n"
     "sed -i '1s/-emit-llvm/-fexceptions -fobjc-exceptions &/' t.m; update t.m; tail -1 t.m", 0, "landingpad { ptr, i32 }\n", NULL},
    {"and a block helper's name, until that tells what it captures",
     "write 'void run(id (^)(void)); void f(id x) { run(^{ return x; }); }' '-LABEL: define {{.*}} @__copy_helper_block_('\n"
     "sed -i '1s/-emit-llvm/-fblocks &/' t.m; update t.m; edited clang s/_8_32s/_8_32w/; unchanged t.m --with ./tool",
     1, NULL, "@__copy_helper_block_8_32w("},
    {"a jump through a table is the same jump",
     "printf '%s\\n' '; RUN: llc -mtriple=x86_64-apple-macosx < %s | FileCheck %s' '; CHECK: _f:' '; CHECK: jmp _objc_release' \\\n"
     "    'define void @f(ptr %p) { tail call void @llvm.objc.release(ptr %p) ret void }' > t.ll; update t.ll; grep jmp t.ll",
     0, "; CHECK: jmpq *_objc_release\n", NULL},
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

// __builtin_expect reaches the IR only when optimising; an assumption with effects never does.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,OPT

// CHECK-LABEL: @likely(
// PLAIN-NOT: llvm.expect
// OPT:       %expval = call i64 @llvm.expect.i64(i64 %{{.*}}, i64 1)
long likely(long x) { return __builtin_expect(x, 1); }

// CHECK-LABEL: @assume(
// CHECK:      call void @llvm.assume(i1 %cmp)
// CHECK-NEXT: call void @llvm.trap()
// CHECK-NEXT: unreachable
void assume(int x) {
    __builtin_assume(x > 0);
    __builtin_assume(x++);
    __builtin_trap();
    __builtin_unreachable();
}

// CHECK-LABEL: @known(
// CHECK: call i1 @llvm.is.constant.i32(
// CHECK: add nsw i32 %{{.*}}, 1
int known(int x) { return __builtin_constant_p(x) + __builtin_constant_p(3 * 4); }

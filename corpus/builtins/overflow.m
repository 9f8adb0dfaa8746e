// Checked arithmetic is done in a type that holds both operands and the result.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @same(
// CHECK: call { i64, i1 } @llvm.umul.with.overflow.i64(
// CHECK-NOT: trunc
// CHECK: ret i1
_Bool same(unsigned long a, unsigned long *out) { return __builtin_mul_overflow(a, a, out); }

// CHECK-LABEL: @mixed(
// CHECK: call { i33, i1 } @llvm.sadd.with.overflow.i33(
// CHECK: trunc i33 %{{.*}} to i16
// CHECK: icmp ne i33
_Bool mixed(int a, unsigned b, short *out) { return __builtin_add_overflow(a, b, out); }

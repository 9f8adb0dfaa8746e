// Signed arithmetic may not wrap, unsigned indices only go forwards, and a*b+c is fused.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -ffp-contract=on -emit-llvm %s -o - | FileCheck %s

int integers(int a, unsigned b) { return (a + 1) * (b >> 2); }
// CHECK-LABEL: @integers(
// CHECK: %add = add nsw i32
// CHECK: %shr = lshr i32
// CHECK: %mul = mul i32 %add, %shr

long pointers(int *p, unsigned i, int j) { return (p + i) - &p[j]; }
// CHECK-LABEL: @pointers(
// CHECK: %add.ptr = getelementptr inbounds nuw i32
// CHECK: %arrayidx = getelementptr inbounds i32
// CHECK: sdiv exact i64 %sub.ptr.sub, 4

double floats(double a, double b, double c) { return c - a * b; }
// CHECK-LABEL: @floats(
// CHECK: %neg = fneg double
// CHECK-NEXT: call double @llvm.fmuladd.f64(double %neg,

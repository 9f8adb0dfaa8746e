// An integer operand gets an imaginary zero, and a part is negated by subtraction.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

// CHECK-LABEL: @add_integer({ double, double }*
// CHECK: fadd double %{{.*}}, 0.000000e+00
void add_integer(_Complex double *z, int n) { *z += n; }

// CHECK-LABEL: @add_real(
// CHECK: fadd double
// CHECK-NOT: fadd
void add_real(_Complex double *z, int n) { *z += (double)n; }

// CHECK-LABEL: @subtract_from_real(
// CHECK: fsub double -0.000000e+00,
void subtract_from_real(double *x, _Complex double *z) { *x -= *z; }

// CHECK-LABEL: @multiply(
// CHECK: fcmp uno
// CHECK-NEXT: br i1 {{.*}}, !prof [[RARELY:![0-9]+]]
// CHECK: [[RARELY]] = !{!"branch_weights", i32 1, i32 1048575}
void multiply(_Complex double *z, _Complex double *w) { *z *= *w; }

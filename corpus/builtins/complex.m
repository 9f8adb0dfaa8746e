// A real operand stays real. A full product asks the runtime only if both parts are NaN.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

// CHECK: @unit = global { double, double } { double -1.000000e+00, double 2.000000e+00 }
_Complex double unit = 1i * 1i + 2.0i;

// CHECK-LABEL: @scale(
// CHECK:      %mul.rl = fmul double
// CHECK-NEXT: %mul.il = fmul double
// CHECK-NEXT: %conj.i = fneg double %mul.il
void scale(double factor) { unit = ~(unit * factor); }

// CHECK-LABEL: @square(
// CHECK: br i1 %isnan_cmp, label %complex_mul_imag_nan, label %complex_mul_cont
// CHECK: call { double, double } @__muldc3(
void square(void) { unit *= unit; }

// CHECK-LABEL: @real_part(
// CHECK:      %unit.real = load double, ptr @unit
// CHECK-NEXT: ret double %unit.real
double real_part(void) { return unit; }

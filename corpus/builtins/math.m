// A function that may set errno becomes an intrinsic only when errno does not matter.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,QUIET
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -fmath-errno -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ERRNO

double sqrt(double), fmod(double, double);
float floorf(float);

// CHECK-LABEL: @compute(
// CHECK: call float @llvm.floor.f32(
// QUIET: call double @llvm.sqrt.f64(
// ERRNO: call double @sqrt(
// QUIET: %fmod = frem double
// ERRNO: call double @fmod(
double compute(float x) { return fmod(sqrt(floorf(x)), 2); }

// CHECK-LABEL: @classify(
// CHECK: call i1 @llvm.is.fpclass.f64(double %{{.*}}, i32 3)
// CHECK: fcmp olt double %{{.*}}, 0x7FF0000000000000
int classify(double x) { return __builtin_isnan(x) | __builtin_isless(x, __builtin_inf()); }

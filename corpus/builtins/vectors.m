// Swizzles are shuffles, and three lanes are moved as four.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

typedef float Float2 __attribute__((ext_vector_type(2)));
typedef float Float3 __attribute__((ext_vector_type(3)));
typedef float Float4 __attribute__((ext_vector_type(4)));

// CHECK: @half = global <2 x float> <float 5.000000e-01, float 0.000000e+00>
Float2 half = {0.5};

// CHECK-LABEL: @lanes(
void lanes(Float4 *v, Float3 *t, float x, int i) {
    // CHECK: %splat.splat = shufflevector <4 x float> %splat.splatinsert
    *v = x;
    // CHECK: shufflevector <4 x float> %{{.*}}, <4 x float> %{{.*}}, <4 x i32> <i32 5, i32 1, i32 4, i32 3>
    v->zx = half;
    // CHECK: %vecext = extractelement <2 x float>
    // CHECK: %vecins = insertelement <4 x float> %{{.*}}, float %vecext, i32 1
    (*v)[1] = half[i];
    // CHECK: %loadVecN = load <4 x float>
    // CHECK: store <4 x float> %extractVec
    t[0] = t[1];
}

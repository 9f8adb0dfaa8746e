// As an arm of a conditional, `__builtin_constant_p` counts as cheap enough to need no branch.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

// CHECK: call i1 @llvm.is.constant.i32(
// CHECK: select i1
int test(int value) { return value ? __builtin_constant_p(value) : 2; }

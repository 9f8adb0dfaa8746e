// `a ?: b` evaluates `a` once, as both the test and the value.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int test(int a, int b) { return (a < b) ?: b; }

// CHECK: %conv = zext i1 %cmp to i32
// CHECK-NEXT: br i1 %cmp, label %cond.true, label %cond.false
// CHECK: %cond = phi i32 [ %conv, %cond.true ],

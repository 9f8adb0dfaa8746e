// Each pass compares the mutation counter with its first value.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void test(id bag) {
  for (id item in bag) {
  }
}

// CHECK: %forcoll.initial-mutations = load i64, ptr %mutationsptr
// CHECK: [[SAME:%.*]] = icmp eq i64 %statemutations, %forcoll.initial-mutations
// CHECK-NEXT: br i1 [[SAME]], label %forcoll.notmutated, label %forcoll.mutated
// CHECK-EMPTY:
// CHECK-NEXT: forcoll.mutated:
// CHECK-NEXT: call void @objc_enumerationMutation(

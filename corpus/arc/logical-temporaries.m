// Only the right operands of && and || need flags, and all are cleared before the first branch.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id make(void) __attribute__((ns_returns_retained));
int test(void) {
  return (make() && make()) || make();
}

// CHECK: %call = call ptr @make()
// CHECK-COUNT-2: store i1 false, ptr %cleanup.cond
// CHECK-NEXT: br i1 %tobool, label %land.lhs.true, label %lor.rhs
// CHECK-COUNT-2: %cleanup.is_active{{[0-9]*}} = load i1
// CHECK: call void @llvm.objc.release(ptr %call)

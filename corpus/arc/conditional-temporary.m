// A temporary made in one arm of ?: is released under a flag.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id make(void) __attribute__((ns_returns_retained));
void use(id);
void test(int fresh) {
  use(fresh ? make() : 0);
}

// CHECK: store i1 false, ptr %cleanup.cond
// CHECK-NEXT: br i1 %tobool
// CHECK: store ptr %call, ptr %cond-cleanup.save
// CHECK-NEXT: store i1 true, ptr %cleanup.cond
// CHECK: call void @use(
// CHECK-NEXT: %cleanup.is_active = load i1, ptr %cleanup.cond
// CHECK: cleanup.action:
// CHECK-NEXT: [[SAVED:%.*]] = load ptr, ptr %cond-cleanup.save
// CHECK-NEXT: call void @llvm.objc.release(ptr [[SAVED]])

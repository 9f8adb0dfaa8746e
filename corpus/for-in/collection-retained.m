// The collection is retained for the whole loop. One that arrives at +1 needs no second retain.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id make(void) __attribute__((ns_returns_retained));

void borrowed(id bag) {
  for (id item in bag) {
  }
}
// CHECK-LABEL: define void @borrowed(
// CHECK: [[BAG:%.*]] = call ptr @llvm.objc.retain(
// CHECK: forcoll.empty:
// CHECK-NEXT: call void @llvm.objc.release(ptr [[BAG]]) #{{[0-9]+}}, !clang.imprecise_release

void owned(void) {
  for (id item in make()) {
  }
}
// CHECK-LABEL: define void @owned(
// CHECK: %call = call ptr @make()
// CHECK-NOT: @llvm.objc.retain
// CHECK: call void @llvm.objc.release(ptr %call)

// The element's lvalue is evaluated anew for every store to it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

__weak id *next_slot(void);
void test(id bag) {
  for (*next_slot() in bag) {
  }
}

// CHECK: forcoll.notmutated:
// CHECK: [[SLOT:%.*]] = call ptr @next_slot()
// CHECK-NEXT: call ptr @llvm.objc.storeWeak(ptr [[SLOT]], ptr %
// CHECK: forcoll.empty:
// CHECK-NEXT: [[LAST:%.*]] = call ptr @next_slot()
// CHECK-NEXT: call ptr @llvm.objc.storeWeak(ptr [[LAST]], ptr null)

// A variable that its initialiser reads is nil until then.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id make(id) __attribute__((ns_returns_retained));
void test(void) {
  id node = make(node);
}

// CHECK: store ptr null, ptr %node
// CHECK: %call = call ptr @make(
// CHECK-NEXT: [[OLD:%.*]] = load ptr, ptr %node
// CHECK-NEXT: store ptr %call, ptr %node
// CHECK-NEXT: call void @llvm.objc.release(ptr [[OLD]])

// A strong variable retains its initial value, and releases what it holds when its scope ends.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id global;
void test(void) {
  id empty;
  id copy = global;
}

// CHECK: store ptr null, ptr %empty
// CHECK-NEXT: [[VALUE:%.*]] = load ptr, ptr @global
// CHECK-NEXT: [[HELD:%.*]] = call ptr @llvm.objc.retain(ptr [[VALUE]])
// CHECK-NEXT: store ptr [[HELD]], ptr %copy
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %copy, ptr null)
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %empty, ptr null)

// One weak variable is initialised from another without reading the object.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void test(__unsafe_unretained id value) {
  __weak id first = value;
  __weak id second = first;
  first = 0;
}

// CHECK: call ptr @llvm.objc.initWeak(ptr %first,
// CHECK-NEXT: call void @llvm.objc.copyWeak(ptr %second, ptr %first)
// CHECK-NEXT: call ptr @llvm.objc.storeWeak(ptr %first, ptr null)
// CHECK-NEXT: call void @llvm.objc.destroyWeak(ptr %second)
// CHECK-NEXT: call void @llvm.objc.destroyWeak(ptr %first)

// A __weak element is registered and unregistered on each pass.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(id bag) {
  for (__weak id item in bag)
    use(item);
}

// CHECK: [[ITEM:%.*]] = load ptr, ptr %currentitem.ptr
// CHECK-NEXT: call ptr @llvm.objc.initWeak(ptr %item, ptr [[ITEM]])
// CHECK-NEXT: [[READ:%.*]] = call ptr @llvm.objc.loadWeakRetained(ptr %item)
// CHECK-NEXT: call void @use(ptr noundef [[READ]])
// CHECK-NEXT: call void @llvm.objc.release(ptr [[READ]])
// CHECK-NEXT: call void @llvm.objc.destroyWeak(ptr %item)

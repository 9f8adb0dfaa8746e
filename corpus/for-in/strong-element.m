// A __strong element is retained at the start of each pass and released at its end.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(id bag) {
  for (__strong id item in bag)
    use(item);
}

// CHECK: [[ITEM:%.*]] = load ptr, ptr %currentitem.ptr
// CHECK-NEXT: [[HELD:%.*]] = call ptr @llvm.objc.retain(ptr [[ITEM]])
// CHECK-NEXT: store ptr [[HELD]], ptr %item
// CHECK: call void @use(
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %item, ptr null)
// CHECK-NEXT: br label %forcoll.next

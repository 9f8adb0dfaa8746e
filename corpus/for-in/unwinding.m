// With -fobjc-arc-exceptions, an exception from the body releases the element and the collection.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(__unsafe_unretained id bag) {
  for (__strong id item in bag)
    use(item);
}

// CHECK: [[BAG:%.*]] = call ptr @llvm.objc.retain(
// CHECK: invoke void @use(
// CHECK-NEXT: unwind label %[[PAD:.*]]
// CHECK: [[PAD]]:
// CHECK: call void @llvm.objc.storeStrong(ptr %item, ptr null)
// CHECK-NEXT: br label %ehcleanup
// CHECK: ehcleanup:
// CHECK-NEXT: call void @llvm.objc.release(ptr [[BAG]])

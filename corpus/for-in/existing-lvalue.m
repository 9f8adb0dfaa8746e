// An existing lvalue is assigned each element, and nil when the loop runs out, but not on break.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int wanted(id);
id test(id bag) {
  id found;
  for (found in bag)
    if (wanted(found))
      break;
  return found;
}

// CHECK: [[ITEM:%.*]] = load ptr, ptr %currentitem.ptr
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %found, ptr [[ITEM]])
// CHECK: if.then:
// CHECK-NEXT: store i32 2, ptr %cleanup.dest.slot
// CHECK-NEXT: br label %cleanup
// CHECK: forcoll.empty:
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %found, ptr null)

// A goto to a later label leaves through the loop's cleanups.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int wanted(id);
void missing(void);
void test(id bag) {
  for (__strong id item in bag)
    if (wanted(item))
      goto found;
  missing();
found:;
}

// CHECK: if.then:
// CHECK-NEXT: store i32 4, ptr %cleanup.dest.slot
// CHECK: call void @llvm.objc.storeStrong(ptr %item, ptr null)
// CHECK: call void @llvm.objc.release(
// CHECK-NEXT: load i32, ptr %cleanup.dest.slot
// CHECK-NEXT: switch i32 %{{.*}}, label %unreachable [
// CHECK-NEXT: i32 0, label %cleanup.cont
// CHECK-NEXT: i32 4, label %found

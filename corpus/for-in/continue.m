// `continue` releases the element, but stays inside the collection's cleanup.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int skip(id);
void use(id);
void test(id bag) {
  for (__strong id item in bag) {
    if (skip(item))
      continue;
    use(item);
  }
}

// CHECK: if.then:
// CHECK-NEXT: store i32 3, ptr %cleanup.dest.slot
// CHECK: cleanup:
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %item, ptr null)
// CHECK-NEXT: %cleanup.dest = load i32
// CHECK-NEXT: switch i32 %cleanup.dest, label %unreachable [
// CHECK-NEXT: i32 0, label %cleanup.cont
// CHECK-NEXT: i32 3, label %forcoll.next

// A __block element gets a fresh header on each pass, and is disposed of at its end.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void run(void (^)(void));
void test(id bag) {
  for (__block __strong id item in bag)
    run(^{ item = 0; });
}

// CHECK: forcoll.notmutated:
// CHECK-NEXT: %byref.isa = getelementptr
// CHECK: call ptr @llvm.objc.retain(
// CHECK: call void @run(
// CHECK-NEXT: call void @_Block_object_dispose(ptr %item, i32 8)
// CHECK-NEXT: call void @llvm.objc.storeStrong(
// CHECK-NEXT: br label %forcoll.next

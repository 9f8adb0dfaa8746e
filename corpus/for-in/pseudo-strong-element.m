// An element without a written ownership is neither retained nor released.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(__unsafe_unretained id bag) {
  for (id item in bag)
    use(item);
}

// CHECK: forcoll.notmutated:
// CHECK-NOT: @llvm.objc.
// CHECK: store ptr %{{[0-9]+}}, ptr %item
// CHECK-NOT: @llvm.objc.
// CHECK: forcoll.next:

// What is stored through an __autoreleasing pointer is kept alive by the pool.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id make(void) __attribute__((ns_returns_retained));
id global;
void test(__autoreleasing id *out) {
  *out = global;
  *out = make();
}

// CHECK: call ptr @llvm.objc.retainAutorelease(
// CHECK: %call = call ptr @make()
// CHECK-NEXT: call ptr @llvm.objc.autorelease(ptr %call)

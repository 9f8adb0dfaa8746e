// An externally retained variable is neither retained nor released.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id global;
void use(id);
__attribute__((objc_externally_retained)) void test(id argument) {
  __attribute__((objc_externally_retained)) id local = global;
  use(local);
}

// CHECK-LABEL: define void @test(
// CHECK-NOT: @llvm.objc.
// CHECK: ret void

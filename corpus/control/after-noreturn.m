// What follows a call that does not return is dropped, the release of its argument included.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

_Noreturn void die(id);
id make(void) __attribute__((ns_returns_retained));
void work(void);
void test(void) {
  die(make());
  work();
}

// CHECK: call void @die(
// CHECK-NEXT: unreachable
// CHECK-NEXT: }

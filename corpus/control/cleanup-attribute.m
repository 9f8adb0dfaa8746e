// A cleanup function also runs while unwinding, where nothing may escape it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fexceptions -emit-llvm %s -o - | FileCheck %s

void finish(int *);
void work(void);
void test(void) {
  __attribute__((cleanup(finish))) int resource = 0;
  work();
}

// CHECK: invoke void @work()
// CHECK: call void @finish(ptr noundef %resource)
// CHECK: lpad:
// CHECK: invoke void @finish(ptr noundef %resource)
// CHECK-NEXT: unwind label %terminate.lpad
// CHECK: call void @objc_terminate()

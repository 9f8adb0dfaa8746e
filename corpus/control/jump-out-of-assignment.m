// A jump shares the temporary's cleanup, but an assignment's unused value is not saved across it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int count(id, int);
id make(void) __attribute__((ns_returns_retained));
int total;
void test(int stop) {
  total = count(make(), ({ if (stop) return; 1; }));
}

// CHECK-NOT: tmp.exprcleanup
// CHECK: store i32 %call1, ptr @total
// CHECK: call void @llvm.objc.release(ptr %call)

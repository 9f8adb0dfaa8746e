// A goto to an earlier label releases the variables declared since.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int again(void);
void test(void) {
retry: {
  id attempt;
  if (again())
    goto retry;
}
}

// CHECK: if.then:
// CHECK-NEXT: store i32 2, ptr %cleanup.dest.slot
// CHECK: call void @llvm.objc.storeStrong(ptr %attempt, ptr null)
// CHECK: i32 2, label %retry

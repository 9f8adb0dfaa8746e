// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: none
// Correct: both forms are sound. Clang 19 tests &error for null around the write-back; clang 22 does not.

void attempt(id __autoreleasing *);
void run(__attribute__((noescape)) void (^)(void));
void test(void) {
  __block id error;
  run(^{ attempt(&error); });
}

// CHECK-LABEL: define internal void @__test_block_invoke(
// CHECK-NOT: icr.isnull
// CHECK: call void @attempt(ptr noundef %icr.temp)

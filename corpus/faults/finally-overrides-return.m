// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm -fexceptions -fobjc-exceptions %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: the value pending from @try is released when @finally returns another.
// Observed: %retval holding make()'s +1 is overwritten with null; the module has no llvm.objc call.

id make(void) __attribute__((ns_returns_retained));
int stop(void);
__attribute__((ns_returns_retained)) id test(void) {
  @try { return make(); } @finally { if (stop()) return 0; }
}

// CHECK: store ptr %call, ptr %retval
// CHECK-NOT: @llvm.objc.
// CHECK: store ptr null, ptr %retval
// CHECK-NOT: @llvm.objc.

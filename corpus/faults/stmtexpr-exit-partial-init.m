// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16
// Correct: the early return releases the element already initialised.
// Observed: if.then branches straight to the return; 19+ release the first element there.
// Reported: https://github.com/llvm/llvm-project/pull/85398

id make(void) __attribute__((ns_returns_retained));
int stop(void);
typedef struct { id first, second; } Pair;
void test(void) {
  Pair p = { make(), ({ if (stop()) return; make(); }) };
}
void test_array(void) {
  id a[2] = { make(), ({ if (stop()) return; make(); }) };
}

// CHECK: if.then:
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %first, ptr null)

// A list that is not constant is stored member by member, with its padding and its rest zeroed.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

struct Padded { char tag; long value; };
void test(long n) {
  struct Padded padded = {1, n};
  long few[3] = {n, n};
  long sparse[64] = {n};
}

// CHECK: store i8 1, ptr %tag
// CHECK: call void @llvm.memset.p0.i64(ptr align 1 %{{[0-9]+}}, i8 0, i64 7,
// CHECK: %arrayinit.cur = phi ptr [ %arrayinit.start,
// CHECK: call void @llvm.memset.p0.i64(ptr align {{8|16}} %sparse, i8 0, i64 512,
// CHECK-NOT: arrayinit

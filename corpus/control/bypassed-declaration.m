// A variable whose declaration can be jumped over gets no lifetime markers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

void use(int *);
void test(int skip) {
  int reached;
  if (skip)
    goto later;
  int skipped;
later:
  use(&skipped);
}

// CHECK: call void @llvm.lifetime.start.p0(ptr %reached)
// CHECK-NOT: @llvm.lifetime.start
// CHECK: call void @use(

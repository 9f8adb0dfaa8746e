// The back edge of a loop carries its metadata, and a constant test leaves no block behind.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void work(void);
void test(int n) {
  while (n--)
    work();
  do
    work();
  while (0);
  for (;;)
    work();
}

// CHECK: while.body:
// CHECK: br label %while.cond, !llvm.loop [[LOOP:![0-9]+]]
// CHECK-NOT: do.cond
// CHECK: for.cond:
// CHECK: br label %for.cond{{$}}
// CHECK: [[LOOP]] = distinct !{[[LOOP]], [[PROGRESS:![0-9]+]]}
// CHECK: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}

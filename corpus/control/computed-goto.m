// Every computed goto goes through one indirect branch.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int test(int n) {
  void *target = n ? &&yes : &&no;
  goto *target;
yes:
  return 1;
no:
  return 0;
}

// CHECK: br label %indirectgoto
// CHECK: indirectbr ptr %indirect.goto.dest, [label %yes, label %no]

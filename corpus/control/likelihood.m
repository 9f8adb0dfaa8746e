// When optimising, a likely or unlikely statement tells LLVM what to expect of each test that
// decides it, and a marked case gives its switch weights.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

#define UNLIKELY [[clang::unlikely]]
#define KEEP_GOING __attribute__((fallthrough))
#define FALL_THROUGH KEEP_GOING
void work(void);

// If the whole is unlikely, its first half need not be.
// CHECK-LABEL: @both(
// CHECK: br i1 %tobool, label %land.lhs.true
// CHECK: %tobool1.expval = call i1 @llvm.expect.i1(i1 %tobool1, i1 false)
void both(int a, int b) {
  if (a && b) UNLIKELY
    work();
}

// CHECK-LABEL: @loop(
// CHECK: %tobool.expval = call i1 @llvm.expect.i1(i1 %tobool, i1 true)
void loop(int n) {
  while (n--) [[clang::likely]]
    work();
}

// CHECK-LABEL: @choose(
// CHECK: ], !prof [[WEIGHTS:![0-9]+]]
// CHECK: [[WEIGHTS]] = !{!"branch_weights", i32 1, i32 715827883, i32 357913942}
void choose(int n) {
  switch (n) {
  [[clang::likely]] case 1:
    work();
    FALL_THROUGH;
  case 2:
    break;
  UNLIKELY default:
    work();
  }
}

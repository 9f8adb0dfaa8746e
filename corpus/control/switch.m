// Adjacent cases share a block; a wide range is tested outside the switch; a constant one folds.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void work(int);
void ranges(int n) {
  switch (n) {
  case 1:
  case 2: work(1); break;
  case 100 ... 900: work(2);
  }
}
// CHECK-LABEL: @ranges(
// CHECK: switch i32 %0, label %sw.caserange [
// CHECK-NEXT: i32 1, label %sw.bb
// CHECK-NEXT: i32 2, label %sw.bb
// CHECK: %inbounds = icmp ule i32 %1, 800

void constant(void) {
  switch (2) {
  case 1: work(1);
  case 2: work(2);
  case 3: work(3); break;
  default: work(4);
  }
}
// CHECK-LABEL: @constant(
// CHECK-NEXT: entry:
// CHECK-NEXT: call void @work(i32 noundef 2)
// CHECK-NEXT: call void @work(i32 noundef 3)
// CHECK-NEXT: ret void

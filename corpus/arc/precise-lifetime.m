// Only a variable without objc_precise_lifetime lets the optimiser release it early.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

void test(void) {
  __attribute__((objc_precise_lifetime)) id precise;
  id loose;
}

// CHECK: [[LOOSE:%.*]] = load ptr, ptr %loose
// CHECK-NEXT: call void @llvm.objc.release(ptr [[LOOSE]]) #{{[0-9]+}}, !clang.imprecise_release
// CHECK: [[PRECISE:%.*]] = load ptr, ptr %precise
// CHECK-NEXT: call void @llvm.objc.release(ptr [[PRECISE]]) #{{[0-9]+$}}

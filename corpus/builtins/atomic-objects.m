// An update of an _Atomic object is one instruction where there is one, and otherwise a loop.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @update(
void update(_Atomic int *n, _Atomic _Bool *flag) {
    // CHECK: store i32 1, ptr %local
    _Atomic int local = 1;
    // CHECK: %atomic-load = load atomic i8, ptr %{{.*}} seq_cst
    // CHECK: store atomic i32 %conv, ptr %{{.*}} seq_cst
    *n = *flag;
    // CHECK: atomicrmw add ptr %local, i32 1 seq_cst
    local++;
    // CHECK: atomicrmw or ptr %local, i32 4 seq_cst
    local |= 4;
    // CHECK: [[SEEN:%.*]] = phi i32
    // CHECK: cmpxchg ptr %local, i32 [[SEEN]], i32 %mul seq_cst seq_cst
    // CHECK: br i1 %{{.*}}, label %atomic_cont, label %atomic_op
    local *= 3;
}

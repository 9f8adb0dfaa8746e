// A local aggregate is copied from a constant, unless it is zero, or large and nearly zero or
// made of one byte.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

void use(void *);

// CHECK: @__const.fill.small = private unnamed_addr constant [3 x i32] [i32 1, i32 0, i32 0]
// CHECK-LABEL: @fill(
void fill(void) {
    // CHECK: call void @llvm.memcpy{{.*}} %small, ptr align 4 @__const.fill.small, i64 12,
    int small[3] = {1};
    // CHECK: call void @llvm.memset{{.*}} %zero, i8 0, i64 8,
    int zero[2] = {0};
    // CHECK:      call void @llvm.memset{{.*}} %sparse, i8 0, i64 40,
    // CHECK-NEXT: [[AT:%.*]] = getelementptr inbounds [10 x i32], ptr %sparse, i32 0, i32 9
    // CHECK-NEXT: store i32 5, ptr [[AT]], align 4
    int sparse[10] = {[9] = 5};
    // CHECK: call void @llvm.memset{{.*}} %ones, i8 -1, i64 56,
    long ones[] = {-1, -1, -1, -1, -1, -1, -1};
}

// _Countof gives the length of a variable array, and a type may control a _Generic.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @rows(
// CHECK:     [[LENGTH:%.*]] = zext i32
// CHECK-NOT: mul
// CHECK:     ret i64 [[LENGTH]]
unsigned long rows(int count) {
    return _Countof(int[count][2]);
}

// CHECK-LABEL: @chosen(
// CHECK: ret i32 1
int chosen(void) { return _Generic(int, int: 1, default: 2); }

// The return slot disappears when its one store is certain to reach the return.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @one_way(
// CHECK-NEXT: entry:
// CHECK-NEXT: ret i32 7
int one_way(void) { return 7; }

// CHECK-LABEL: @two_ways(
// CHECK: store i1 true, ptr %retval
// CHECK: store i1 false, ptr %retval
// CHECK: [[RESULT:%[0-9]+]] = load i1, ptr %retval
// CHECK-NEXT: ret i1 [[RESULT]]
_Bool two_ways(int x) {
    if (x)
        return 1;
    return 0;
}

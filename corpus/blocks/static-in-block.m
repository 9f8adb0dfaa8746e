// A static variable in a block is named as if the block were part of a constant.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: @_block_invoke.calls = internal global i32 0

void take(int (^)(void));

// CHECK-LABEL: define internal i32 @__run_block_invoke(
// CHECK:         load i32, ptr @_block_invoke.calls
void run(void) {
    take(^{
        static int calls;
        return ++calls;
    });
}

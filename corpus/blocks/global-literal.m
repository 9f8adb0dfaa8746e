// A block that captures nothing is a constant, which ARC's optimiser knows to be inert.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: @__block_literal_global = internal constant { ptr, i32, i32, ptr, ptr } { ptr @_NSConcreteGlobalBlock, i32 1342177280, i32 0, ptr @__run_block_invoke, ptr @"__block_descriptor_32_e8_i12\01?0i8l" }, align 8 [[INERT:#[0-9]+]]

void take(int (^)(int));

// CHECK-LABEL: define void @run(
// CHECK-NOT:     alloca
// CHECK:         call void @take(ptr noundef @__block_literal_global)
void run(void) {
    take(^(int n) { return n + 1; });
}

// CHECK: define internal i32 @__run_block_invoke(ptr noundef %.block_descriptor, i32 noundef %n)
// CHECK: attributes [[INERT]] = { "objc_arc_inert" }

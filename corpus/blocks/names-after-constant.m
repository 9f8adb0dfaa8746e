// Emitting a block as part of a constant restarts the numbering of the function's own blocks.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));

// CHECK: define internal void @__run_block_invoke(
// CHECK: define internal void @_block_invoke(
// CHECK: define internal void @__run_block_invoke.{{[0-9]+}}(
void run(void) {
    take(^{});
    static void (^callback)(void) = ^{};
    take(^{});
}

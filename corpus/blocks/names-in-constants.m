// A block in a constant is named after the last global that was initialised, even in a function.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: define internal void @_block_invoke(
void early(void) {
    static void (^callback)(void) = ^{};
}

// CHECK: define internal void @table_block_invoke_2(
// CHECK: define internal void @table_block_invoke_3(
void (^table[2])(void) = {^{}, ^{}};

int unrelated = 1;

// CHECK: define internal void @unrelated_block_invoke_4(
void late(void) {
    static void (^callback)(void) = ^{};
}

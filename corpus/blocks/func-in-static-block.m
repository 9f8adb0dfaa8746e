// In a block, __func__ counts the function's blocks, whatever number the block's symbol has.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fblocks -emit-llvm -o - %s | FileCheck %s

void note(const char *);

void first(void) {
    static void (^block)(void) = ^{};
    block();
}

// CHECK: @__func__._block_invoke_2 = {{.*}} c"second_block_invoke\00"
void second(void) {
    static void (^block)(void) = ^{ note(__func__); };
    block();
}

// The header of a 32-bit block takes 20 bytes, so a word comes before a double that was used first.
// RUN: %clang_cc1 -triple i386-apple-ios10-simulator -fobjc-runtime=ios-10 -fobjc-arc -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

// CHECK: @"__block_descriptor_32_8_20s_e5_v4\01?0l" = {{.*}} { i32 0, i32 32, ptr @__copy_helper_block_8_20s, ptr @__destroy_helper_block_8_20s, ptr @.str, i32 256 }, align 4

void take(void (^)(void));
void use(double, id);

// CHECK-LABEL: define void @run(
// CHECK:         %block = alloca <{ ptr, i32, i32, ptr, ptr, ptr, double }>, align 8
void run(id object) {
    double number = 1;
    take(^{ use(number, object); });
}

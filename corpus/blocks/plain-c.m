// In C a descriptor is private to its block, and no flag announces a layout.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -x c -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// CHECK: @__block_descriptor_tmp = internal constant { i64, i64, ptr, ptr, ptr, ptr } { i64 0, i64 40, ptr @__copy_helper_block_8_32r, ptr @__destroy_helper_block_8_32r, ptr @.str, ptr null }

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 0, ptr %byref.flags
// CHECK:         store i32 1107296256, ptr %block.flags
void run(void) {
    __block int count = 0;
    take(^{ count++; });
}

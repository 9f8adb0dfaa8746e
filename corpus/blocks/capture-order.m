// Equally aligned captures are sorted: objects, blocks, __block variables, weak ones, the rest.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: @"__block_descriptor_72_8_32s40bs48r56w_e5_v8\01?0l" = linkonce_odr hidden unnamed_addr constant
// CHECK-SAME: ptr @__copy_helper_block_8_32s40b48r56w, ptr @__destroy_helper_block_8_32s40s48r56w

void take(void (^)(void));
void use(id, ...);

void run(long plain, __weak id weak, void (^block)(void), id object) {
    __block int shared;
    take(^{ use(0, plain, weak, shared, block, object); });
}

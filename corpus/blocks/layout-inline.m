// A layout of strong, then __block, then weak words, under 16 of each, is the integer 0xSBW.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id, ...);

// CHECK: @"__block_descriptor_68_8_32s40s48r56w_e5_v8\01?0l" = {{.*}}, i64 529 }
void mixed(id first, id second, __weak id weak, int trailing) {
    __block id shared;
    take(^{ use(first, second, weak, shared, trailing); });
}

// CHECK: @"__block_descriptor_40_8_32w_e5_v8\01?0l" = {{.*}}, i64 1 }
void only_weak(__weak id weak) {
    take(^{ use(weak); });
}

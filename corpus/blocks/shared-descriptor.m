// Blocks of one shape share a descriptor and helpers, which on ELF are in comdats.
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK:     $__copy_helper_block_8_32s = comdat any
// CHECK:     @"__block_descriptor_40_8_32s_e5_v8\01?0l" = linkonce_odr hidden unnamed_addr constant {{.*}}, comdat, align 8
// CHECK-NOT: @"__block_descriptor{{.*}} =

void take(void (^)(void));
void use(id);

// CHECK-LABEL: define dso_local void @run(
// CHECK-COUNT-2: store ptr @"__block_descriptor_40_8_32s_e5_v8\01?0l"
// CHECK:       define linkonce_odr hidden void @__copy_helper_block_8_32s({{.*}} comdat {
// CHECK-NOT:   define {{.*}} @__copy_helper_block
void run(id first, id second) {
    take(^{ use(first); });
    take(^{ use(second); });
}

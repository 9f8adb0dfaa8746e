// A block that cannot escape poses as a global one and has no helpers. A __block variable that
// only such blocks use stays an ordinary local, captured by address.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - | FileCheck %s

void run_now(__attribute__((noescape)) void (^)(void));
int use(id);

// CHECK-LABEL: define i32 @run(
// CHECK:         %result = alloca i32
// CHECK:         store ptr @_NSConcreteGlobalBlock, ptr %block.isa
// CHECK:         store i32 -796917760, ptr %block.flags
// CHECK:         store ptr @"__block_descriptor_48_e5_v8\01?0lr40l8s32l8", ptr %block.descriptor
// CHECK:         store ptr %result, ptr %block.captured
// CHECK-LABEL: define internal void @__run_block_invoke(
// CHECK:         [[RESULT:%.*]] = load ptr, ptr %block.capture.addr1, {{.*}}!nonnull
// CHECK-NEXT:    store i32 %call, ptr [[RESULT]]
// CHECK-NOT:   @__copy_helper_block
int run(id object) {
    __block int result = 0;
    run_now(^{ result = use(object); });
    return result;
}

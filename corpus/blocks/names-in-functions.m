// Blocks are numbered within their function, and from the start again after any helper is made.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id);

// CHECK: define internal void @__run_block_invoke(
// CHECK: define internal void @__run_block_invoke_2(
// CHECK: define linkonce_odr hidden void @__copy_helper_block_8_32s(
// CHECK: define internal void @__run_block_invoke.{{[0-9]+}}(
void run(id object) {
    take(^{});
    take(^{ use(object); });
    take(^{});
}

// CHECK: define internal void @___Z4picki_block_invoke(
__attribute__((overloadable)) void pick(int choice) {
    take(^{});
}

__attribute__((objc_root_class))
@interface Shape
@end

// CHECK: define internal void @"__22+[Shape(Drawing) draw]_block_invoke"(
@implementation Shape (Drawing)
+ (void)draw {
    take(^{});
}
@end

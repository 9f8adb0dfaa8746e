// Unwinding always destroys weak captures and __block variables, but strong captures only with
// -fobjc-arc-exceptions. The helpers' names record both flags.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LEAK
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -fobjc-arc-exceptions -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SAFE

void take(void (^)(void));
void use(id, id, int);

// CHECK-LABEL: define void @run(
// CHECK:         invoke void @take(
// CHECK:         landingpad
// CHECK:         call void @llvm.objc.destroyWeak(ptr %block.captured{{[0-9]+}})
// SAFE-NEXT:     call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
// CHECK-NEXT:    call void @_Block_object_dispose(ptr %shared, i32 8)
// LEAK:        define linkonce_odr hidden void @__copy_helper_block_e8_32s40r48w(
// SAFE:        define linkonce_odr hidden void @__copy_helper_block_ea8_32s40r48w(
void run(id strong, __weak id weak) {
    __block int shared;
    take(^{ use(strong, weak, shared); });
}

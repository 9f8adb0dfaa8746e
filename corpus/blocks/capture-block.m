// A captured block is only retained by the literal. It is copied when the literal is.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         %block.captured_block = load ptr, ptr %inner.addr
// CHECK-NEXT:    call ptr @llvm.objc.retain(ptr %block.captured_block)
// CHECK-LABEL: define linkonce_odr hidden void @__copy_helper_block_8_32b(
// CHECK:         call void @_Block_object_assign(ptr %{{[0-9]+}}, ptr %blockcopy.src, i32 7)
// CHECK-LABEL: define linkonce_odr hidden void @__destroy_helper_block_8_32s(
// CHECK:         call void @llvm.objc.storeStrong(ptr %{{[0-9]+}}, ptr null)
void run(void (^inner)(void)) {
    take(^{ inner(); });
}

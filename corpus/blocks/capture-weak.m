// A weak capture is registered with the runtime wherever the block is, with or without ARC.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-weak \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id);

// CHECK-LABEL: define void @run(
// CHECK:         call void @llvm.objc.copyWeak(ptr %block.captured, ptr %weak)
// CHECK-NEXT:    call void @take(
// CHECK-NEXT:    call void @llvm.objc.destroyWeak(ptr %block.captured)
// CHECK-NEXT:    call void @llvm.objc.destroyWeak(ptr %weak)
void run(id object) {
    __weak id weak = object;
    take(^{ use(weak); });
}

// CHECK-LABEL: define linkonce_odr hidden void @__copy_helper_block_8_32w(
// CHECK:         call void @llvm.objc.copyWeak(
// CHECK-LABEL: define linkonce_odr hidden void @__destroy_helper_block_8_32w(
// CHECK:         call void @llvm.objc.destroyWeak(

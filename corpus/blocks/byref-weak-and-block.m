// A weak __block variable is moved by the runtime. One that holds a block copies that block.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 1107296256, ptr %byref.flags
// CHECK-LABEL: define internal void @__Block_byref_object_copy_(
// CHECK:         call void @llvm.objc.moveWeak(ptr %dest-object, ptr %src-object)
// CHECK-LABEL: define internal void @__Block_byref_object_dispose_(
// CHECK:         call void @llvm.objc.destroyWeak(ptr %object)
// CHECK-LABEL: define internal void @__Block_byref_object_copy_.1(
// CHECK:         [[COPY:%.*]] = call ptr @llvm.objc.retainBlock(ptr %{{[0-9]+}}) #{{[0-9]+$}}
// CHECK-NEXT:    store ptr [[COPY]], ptr %dest-object
void run(void) {
    __block __weak id weak;
    __block void (^block)(void);
    take(^{ weak = block; });
}

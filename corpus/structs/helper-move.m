// Assigning a temporary takes over its strong references, and leaves it nil.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id strong;
    __weak id weak;
} Pair;

Pair make(void);

// CHECK-LABEL: define linkonce_odr hidden void @__move_assignment_8_8_s0_w8(
// CHECK:         [[NEW:%.*]] = load ptr, ptr %1
// CHECK-NEXT:    store ptr null, ptr %1
// CHECK-NEXT:    [[OLD:%.*]] = load ptr, ptr %0
// CHECK-NEXT:    store ptr [[NEW]], ptr %0
// CHECK-NEXT:    call void @llvm.objc.release(ptr [[OLD]])
// CHECK:         [[HELD:%.*]] = call ptr @llvm.objc.loadWeakRetained(ptr [[FROM:%[0-9]+]])
// CHECK-NEXT:    call ptr @llvm.objc.storeWeak(ptr %{{[0-9]+}}, ptr [[HELD]])
// CHECK-NEXT:    call void @llvm.objc.destroyWeak(ptr [[FROM]])
// CHECK-NEXT:    call void @llvm.objc.release(ptr [[HELD]])
void assign(Pair *to) {
    *to = make();
}

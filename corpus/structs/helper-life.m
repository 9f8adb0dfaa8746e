// A local struct with strong or weak fields starts with them nil and releases them at its end.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

typedef struct {
    int count;
    id strong;
    __weak id weak;
} Node;

// CHECK-LABEL: define void @run(
// CHECK:         call void @__default_constructor_8_s8_w16(ptr %node)
// CHECK-NEXT:    call void @__destructor_8_s8_w16(ptr %node)
// CHECK-LABEL: define linkonce_odr hidden void @__default_constructor_8_s8_w16(
// CHECK-COUNT-2: call void @llvm.memset.p0.i64(ptr align 8 %{{[0-9]+}}, i8 0, i64 8, i1 false)
// CHECK-LABEL: define linkonce_odr hidden void @__destructor_8_s8_w16(
// CHECK:         [[WEAK:%.*]] = getelementptr inbounds i8, ptr %0, i64 16
// CHECK-NEXT:    call void @llvm.objc.destroyWeak(ptr [[WEAK]])
void run(void) {
    Node node;
}

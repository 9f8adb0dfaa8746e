// An array field is cleared at once, and otherwise handled by a loop for each dimension.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id cells[2][3];
} Grid;

// CHECK-LABEL: define linkonce_odr hidden void @__default_constructor_8_AB0s8n6_s0_AE(
// CHECK:         call void @llvm.memset.p0.i64(ptr align 8 %0, i8 0, i64 48, i1 false)
// CHECK-LABEL: define linkonce_odr hidden void @__destructor_8_AB0s8n6_s0_AE(
// CHECK:         getelementptr inbounds i8, ptr %0, i64 48
// CHECK:         %addr.cur = phi ptr
// CHECK:         getelementptr inbounds i8, ptr %addr.cur, i64 24
// CHECK:         %addr.cur2 = phi ptr
// CHECK:         call void @llvm.objc.storeStrong(ptr %addr.cur2, ptr null)
void run(void) {
    Grid grid;
}

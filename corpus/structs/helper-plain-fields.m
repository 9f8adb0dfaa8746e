// Adjacent plain fields are copied at once: as an integer if they fit one, otherwise by memcpy.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    char tag;
    short size;
    id first;
    int three[3];
    id second;
} Mixed;

// CHECK-LABEL: define linkonce_odr hidden void @__copy_assignment_8_8_t0w4_s8_t16w12_s32(
// CHECK:         [[BITS:%.*]] = load i32, ptr %1
// CHECK-NEXT:    store i32 [[BITS]], ptr %0
// CHECK:         call void @llvm.objc.storeStrong(
// CHECK:         call void @llvm.memcpy.p0.p0.i64({{.*}}, i64 12, i1 false)
void assign(Mixed *to, Mixed *from) {
    *to = *from;
}

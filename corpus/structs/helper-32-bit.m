// The helpers' names hold the operands' alignments and the fields' offsets, so they vary by target.
// RUN: %clang_cc1 -triple armv7-apple-ios10 -fobjc-runtime=ios-10 -fobjc-arc -emit-llvm %s -o - \
// RUN:   | FileCheck %s

typedef struct {
    char bytes[3];
    id object;
} Small;

// CHECK-LABEL: define linkonce_odr hidden void @__copy_constructor_4_4_t0w3_s4(
// CHECK:         call void @llvm.memcpy.p0.p0.i32(ptr align 4 %0, ptr align 4 %1, i32 3, i1 false)
// CHECK-NEXT:    getelementptr inbounds i8, ptr %0, i32 4
void copy(Small *from) {
    Small small = *from;
}

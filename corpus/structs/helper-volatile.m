// Volatile fields and bit-fields are copied one by one. The name gives their places in bits.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id object;
    volatile int state;
    unsigned plain : 3;
    volatile unsigned ready : 1;
} Device;

// CHECK-LABEL: define linkonce_odr hidden void @__copy_constructor_8_8_s0_tv64w32_t12w1_tv99w1(
// CHECK:         [[STATE:%.*]] = load volatile i32, ptr %state1
// CHECK-NEXT:    store volatile i32 [[STATE]], ptr %state
// CHECK:         load i8, ptr
// CHECK:         %bf.load = load volatile i8, ptr %ready2
// CHECK:         store volatile i8 %bf.set, ptr %ready
void copy(Device *from) {
    Device device = *from;
}

// CHECK-LABEL: define linkonce_odr hidden void @__copy_constructor_8_8_sv0_tv64w32_tv96w3_tv99w1(
// CHECK:         load volatile ptr, ptr %1
void copy_volatile(volatile Device *from) {
    Device device = *from;
}

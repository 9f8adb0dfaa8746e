// Smaller captures fill the gap between the header and an over-aligned one; padding does the rest.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id, int);

// CHECK-LABEL: define void @filled(
// CHECK:         %block = alloca <{ ptr, i32, i32, ptr, ptr, ptr, [24 x i8], i32 }>, align 64
// CHECK:         store i32 %{{[0-9]+}}, ptr %block.captured1, align 64
void filled(id object) {
    _Alignas(64) int wide = 1;
    take(^{ use(object, wide); });
}

// CHECK-LABEL: define void @padded(
// CHECK:         %block = alloca <{ ptr, i32, i32, ptr, ptr, [32 x i8], i32 }>, align 64
void padded(void) {
    _Alignas(64) int wide = 1;
    take(^{ use(0, wide); });
}

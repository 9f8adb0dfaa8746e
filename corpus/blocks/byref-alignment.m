// A byref struct is padded up to an over-aligned variable, and packed around an under-aligned one.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: %struct.__block_byref_wide = type { ptr, ptr, i32, i32, [8 x i8], i32 }
// CHECK: %struct.__block_byref_loose = type <{ ptr, ptr, i32, i32, x86_fp80 }>

typedef long double Loose __attribute__((aligned(8)));
void take(void (^)(void));

// CHECK: %wide = alloca %struct.__block_byref_wide, align 32
// CHECK: %loose = alloca %struct.__block_byref_loose, align 8
void run(void) {
    __block _Alignas(32) int wide;
    __block Loose loose;
    take(^{ loose = wide; });
}

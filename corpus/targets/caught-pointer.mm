// A handler's reference to a pointer is bound to the thrown one, which follows the unwinder's
// header. That has 32 bytes whatever the size of a pointer, and 64 with SEH.
// RUN: %clang_cc1 -triple armv7k-apple-watchos6 -fobjc-runtime=watchos-6 -fobjc-arc \
// RUN:   -fexceptions -fcxx-exceptions -emit-llvm -o - %s | FileCheck %s -DSIZE=32
// RUN: %clang_cc1 -triple x86_64-w64-windows-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fexceptions -fcxx-exceptions -exception-model=seh -emit-llvm -o - %s | FileCheck %s -DSIZE=64

void work(), note(int *);

// CHECK-LABEL: define {{.*}}@_Z7attemptv(
// CHECK: call ptr @__cxa_begin_catch(ptr %exn)
// CHECK-NEXT: getelementptr i8, ptr %exn, i32 [[SIZE]]
void attempt() {
    try {
        work();
    } catch (int *&place) {
        note(place);
    }
}

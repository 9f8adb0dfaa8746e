// At -O1 a loop is unrolled only on request, even one that is too short to be worth keeping.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -O1 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -O1 -DASKS -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ASKED

void step(int);

// CHECK-LABEL: @unasked(
// CHECK:     call void @step(
// CHECK-NOT: call void @step(
// CHECK:     ret void
void unasked(void) {
    int count = 0;
again:
    step(count);
    if (++count < 2)
        goto again;
}

#ifdef ASKS
// ASKED-LABEL: @asked(
// ASKED-COUNT-3: call void @step(
void asked(void) {
#pragma unroll
    for (int i = 0; i < 3; i++)
        step(i);
}
#endif

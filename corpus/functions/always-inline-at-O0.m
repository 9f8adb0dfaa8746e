// Without optimisation the always-inliner gives the inlined variables no lifetime markers.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

void use(id);
__attribute__((always_inline)) static inline void pass(id x) { use(x); }

// CHECK-LABEL: @test(
// CHECK:     %x.addr.i = alloca ptr
// CHECK-NOT: llvm.lifetime
// CHECK:     call void @use(
// CHECK-NOT: llvm.lifetime
void test(id x) { pass(x); }

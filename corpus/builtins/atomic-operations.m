// Operands pass through temporaries. An order that is not constant selects among copies.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @advance(
// CHECK: store i64 8, ptr %.atomictmp
// CHECK: atomicrmw add ptr %{{.*}}, i64 %{{.*}} monotonic
int *advance(_Atomic(int *) *p) { return __c11_atomic_fetch_add(p, 2, __ATOMIC_RELAXED); }

// CHECK-LABEL: @claim(
// CHECK: cmpxchg weak ptr %{{.*}} acq_rel acquire
// CHECK: cmpxchg.store_expected:
_Bool claim(long *p, long *expected) {
    return __atomic_compare_exchange_n(p, expected, 1, 1, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

// CHECK-LABEL: @put(
// CHECK:      switch i32 %{{.*}}, label %monotonic [
// CHECK-NEXT:   i32 3, label %release
// CHECK-NEXT:   i32 5, label %seqcst
// CHECK:      store atomic i32 %{{.*}} release
void put(float *p, float *value, int order) { __atomic_store(p, value, order); }

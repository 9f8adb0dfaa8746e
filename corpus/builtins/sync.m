// The __sync builtins are sequentially consistent, and treat pointers as integers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @count(
// CHECK:      [[OLD:%.*]] = atomicrmw sub ptr %{{.*}}, i32 1 seq_cst, align 4
// CHECK-NEXT: sub i32 [[OLD]], 1
int count(int *p) { return __sync_sub_and_fetch(p, 1); }

// CHECK-LABEL: @publish(
// CHECK: fence seq_cst
// CHECK: [[NEW:%.*]] = ptrtoint ptr
// CHECK: cmpxchg ptr %{{.*}}, i64 0, i64 [[NEW]] seq_cst seq_cst, align 8
_Bool publish(void **slot, void *value) {
    __sync_synchronize();
    return __sync_bool_compare_and_swap(slot, (void *)0, value);
}

// After a memset, a constant's vectors are stored lane by lane, and each lane counts as a store.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

typedef int Four __attribute__((vector_size(16)));

// CHECK-LABEL: @few(
// CHECK: call void @llvm.memset
// CHECK: store i32 1,
// CHECK: store i32 2,
// CHECK-NEXT: ret void
void few(void) { Four all[50] = {{1, 2}}; }

// CHECK-LABEL: @many(
// CHECK: call void @llvm.memcpy
// CHECK-NEXT: ret void
void many(void) { Four all[50] = {{1, 2, 3, 4}, {5, 6, 7, 8}}; }

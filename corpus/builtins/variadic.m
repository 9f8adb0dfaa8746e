// The va_ builtins take the list's address, whether it is an array or a pointer.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @visit(
// CHECK: call void @llvm.va_start.p0(ptr %
// CHECK: call void @llvm.va_copy.p0(ptr %{{.*}}, ptr %
// CHECK: call void @llvm.va_end.p0(ptr %
void visit(int count, ...) {
    __builtin_va_list list, copy;
    __builtin_va_start(list, count);
    __builtin_va_copy(copy, list);
    __builtin_va_end(list);
}

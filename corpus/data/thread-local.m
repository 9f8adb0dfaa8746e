// A thread-local variable's address is asked for at each use.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -emit-llvm -o - %s | FileCheck %s

// CHECK: @counter = thread_local global i32 7, align 4
_Thread_local int counter = 7;

// CHECK-LABEL: @next(
// CHECK:      [[AT:%.*]] = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
// CHECK-NEXT: load i32, ptr [[AT]]
int next(void) { return counter + 1; }

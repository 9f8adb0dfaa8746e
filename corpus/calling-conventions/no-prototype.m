// Without a prototype arguments are promoted, and on x86-64 the call is variadic.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -w -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,X64
// RUN: %clang_cc1 -triple arm64-apple-ios13 -w -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ARM

void unknown();

// CHECK-LABEL: void @defined(i32 noundef %0, double noundef %1)
// CHECK: %c = trunc i32 %0 to i8
// CHECK: %f = fptrunc double %1 to float
void defined(c, f) char c; float f; {}

// CHECK-LABEL: @caller(
// X64: call void (double, ...) @unknown(double noundef %conv)
// ARM: call void @unknown(double noundef %conv)
// CHECK: call void @defined(i32 noundef 1, double noundef 2.0
// CHECK: declare void @unknown(...)
void caller(float f) {
    unknown(f);
    defined(1, 2.0);
}

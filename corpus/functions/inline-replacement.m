// An always-inline definition of a library function is called as a private copy, so that it can
// itself call the real one.
// RUN: %clang_cc1 -triple arm64-apple-macosx11 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

extern inline __attribute__((gnu_inline, always_inline)) unsigned long strlen(const char *s) {
    return s ? __builtin_strlen(s) : 0;
}

// CHECK-LABEL: @length(
// CHECK: call i64 @strlen.inline(
unsigned long length(const char *s) { return strlen(s); }

// CHECK: define internal i64 @strlen.inline(ptr %s)
// CHECK: call i64 @strlen(

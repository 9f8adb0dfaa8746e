// An enum over _Bool is one bit wide, but converts as an integer: it is truncated, not tested.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

enum Answer : _Bool { NO_ANSWER, AN_ANSWER };
enum Answer test(int value) { return value; }

// CHECK: %conv = trunc i32 %0 to i1
// CHECK-NEXT: ret i1 %conv

// A bit-field is changed within its storage unit, and the assignment's value is what fits.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

struct Flags { unsigned low : 3; int high : 5; };
int test(struct Flags *flags, int value) { return flags->high = value; }

// CHECK: %bf.value = and i8 %{{[0-9]+}}, 31
// CHECK-NEXT: %bf.shl = shl i8 %bf.value, 3
// CHECK-NEXT: %bf.clear = and i8 %bf.load, 7
// CHECK: %bf.result.cast = sext i8 %bf.result.ashr to i32

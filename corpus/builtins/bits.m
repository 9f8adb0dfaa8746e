// Counting the zeros of zero is poison on x86, and defined on ARM. Constants fold.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,X86
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ARM

// CHECK-LABEL: @leading(
// X86:        [[N:%.*]] = call i64 @llvm.ctlz.i64(i64 %{{.*}}, i1 true)
// ARM:        [[N:%.*]] = call i64 @llvm.ctlz.i64(i64 %{{.*}}, i1 false)
// CHECK-NEXT: %cast = trunc i64 [[N]] to i32
int leading(unsigned long x) { return __builtin_clzl(x); }

// CHECK-LABEL: @first(
// CHECK: %ffs = select i1 %iszero, i32 0, i32 %
int first(int x) { return __builtin_ffs(x); }

// CHECK-LABEL: @shuffled(
// CHECK: [[X:%.*]] = call i32 @llvm.bswap.i32(
// CHECK: call i32 @llvm.fshl.i32(i32 [[X]], i32 [[X]], i32 3)
unsigned shuffled(unsigned x) { return __builtin_rotateleft32(__builtin_bswap32(x), 3); }

// CHECK-LABEL: @folded(
// CHECK: ret i32 13334
int folded(void) { return __builtin_bswap16(0x1234) + __builtin_popcount(0xf0); }

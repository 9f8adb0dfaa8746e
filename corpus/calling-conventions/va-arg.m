// va_arg looks in the saved registers first, except where all variadic arguments are on the stack.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,X64
// RUN: %clang_cc1 -triple aarch64-unknown-linux-gnu -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,AAPCS
// RUN: %clang_cc1 -triple arm64-apple-ios13 -target-abi darwinpcs -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,APPLE,STACK
// RUN: %clang_cc1 -triple armv7k-apple-watchos5 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,STACK

typedef struct { double x, y; } Point;

// CHECK-LABEL: @next_int(
// X64: %fits_in_gp = icmp ule i32 %gp_offset, 40
// AAPCS: %new_reg_offs = add i32 %gr_offs, 8
// APPLE: va_arg ptr %{{.*}}, i32
int next_int(__builtin_va_list *list) { return __builtin_va_arg(*list, int); }

// CHECK-LABEL: @next_point(
// X64: %fits_in_fp = icmp ule i32 %fp_offset, 144
// X64: phi ptr [ %tmp, %vaarg.in_reg ], [ %overflow_arg_area, %vaarg.in_mem ]
// AAPCS: %new_reg_offs = add i32 %vr_offs, 32
// STACK: %argp.next = getelementptr inbounds i8, ptr %argp.cur{{.*}} 16
Point next_point(__builtin_va_list *list) { return __builtin_va_arg(*list, Point); }

// A constant spells out padding as zeros and bit-fields as bytes. It has its record's type only
// when that needs neither.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

// CHECK: @tight = global %struct.Tight { i32 1, i32 2 }
struct Tight { int a, b; } tight = {1, 2};

// CHECK: @padded = global { i8, [3 x i8], i32, i16, [2 x i8] } { i8 1, [3 x i8] zeroinitializer, i32 2, i16 0,
struct { char a; int b; short c; } padded = {1, 2};

// CHECK: @bits = global { i8, i8, [2 x i8], i8, [3 x i8] } { i8 -7, i8 15, [2 x i8] zeroinitializer, i8 1,
struct { int a : 3, b : 9, : 0, c : 1; } bits = {1, -1, -1};

// CHECK: @narrow = global { i8, [7 x i8] } { i8 1, [7 x i8] zeroinitializer }
// CHECK: @wide = global %union.Either { double 2.000000e+00 }
union Either { char c; double d; } narrow = {1}, wide = {.d = 2};

// CHECK: @packed = global %struct.Packed <{ i8 1, i32 2 }>, align 1
struct __attribute__((packed)) Packed { char a; int b; } packed = {1, 2};

// CHECK: @flexible = global { i32, [2 x i32] } { i32 2, [2 x i32] [i32 3, i32 4] }
struct { int count, items[]; } flexible = {2, {3, 4}};

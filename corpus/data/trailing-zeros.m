// Eight or more zeros at the end of an array become one member, as do eight items before them.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

// CHECK: @few = global [8 x i32] [i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0]
int few[8] = {1};

// CHECK: @many = global <{ i32, i32, [8 x i32] }> <{ i32 1, i32 2, [8 x i32] zeroinitializer }>
int many[10] = {1, 2, 0};

// CHECK: @both = global <{ [8 x i16], [12 x i16] }> <{ [8 x i16] [i16 0, {{.*}}, i16 1], [12 x i16] zeroinitializer }>
short both[20] = {[7] = 1};

// CHECK: @none = global [20 x i32] zeroinitializer
int none[20] = {0};

// CHECK: @mixed = global <{ { i8, [3 x i8] }, %union.U }>
union U { char c; int i; } mixed[] = {{1}, {.i = 2}};

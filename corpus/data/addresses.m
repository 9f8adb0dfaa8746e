// An address constant is a symbol and a number of bytes.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

struct Pair { int first, second; } pairs[4];

// CHECK: @member = global ptr getelementptr (i8, ptr @pairs, i64 20)
// CHECK: @number = global i64 ptrtoint (ptr @pairs to i64)
// CHECK: @offset = global i64 4
// CHECK: @fixed = global ptr inttoptr (i64 16 to ptr)
int *member = &pairs[2].second;
long number = (long)pairs, offset = (long)&((struct Pair *)0)->second;
void *fixed = (char *)8 + 8;

// CHECK: @.compoundliteral = internal global [2 x i32] [i32 1, i32 2]
// CHECK: @literal = global ptr @.compoundliteral
int *literal = (int[]){1, 2};

// CHECK: @text = global ptr @_unnamed_cfstring_
// CHECK: @action = global ptr @__block_literal_global
id text = @"text";
void (^action)(void) = ^{};

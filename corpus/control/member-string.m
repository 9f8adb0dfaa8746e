// A string that initialises a member is as long as the member.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

struct Tagged { char tag[8]; int value; };
void test(int value) { struct Tagged tagged = {"a", value}; }

// CHECK: @.str = private unnamed_addr constant [8 x i8] c"a\00\00\00\00\00\00\00"
// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %tag, ptr align 1 @.str, i64 8,

// Which mostly-zero objects are cleared and then stored to, and which fields are addressed.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Wide { long words[8]; void *pointer; int last; };
int global;

// CHECK-LABEL: @converted_address(
// CHECK: @llvm.memset
// CHECK: store i8* bitcast (i32* @global to i8*)
void converted_address(void) { struct Wide w = {.pointer = &global}; }

// CHECK-LABEL: @one_field(
// CHECK: @llvm.memset
// CHECK-NEXT: getelementptr inbounds %struct.Wide, %struct.Wide* %{{.*}}, i32 0, i32 1
// CHECK-NEXT: load i8*
// CHECK-NEXT: store i8*
// CHECK-NEXT: ret void
void one_field(void *p) { struct Wide w = {.pointer = p}; }

// CHECK-LABEL: @converted_zeros(
// CHECK-NOT: @llvm.memset
// CHECK: store i64 0
void converted_zeros(long n) { long words[9] = {n, 0, 0}; }

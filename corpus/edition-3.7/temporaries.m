// A struct result's memory comes after its arguments, and a cleanup's scratch stays if unused.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -fexceptions -fobjc-exceptions -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Large { long words[5]; } global, make(char *);

// CHECK-LABEL: @assigned(
// CHECK: alloca [3 x i8]
// CHECK-NEXT: alloca %struct.Large
void assigned(void) { global = make((char[3]){0}); }

// CHECK-LABEL: @selected(
// CHECK: alloca [3 x i8]
// CHECK-NEXT: alloca %struct.Large
long selected(void) { return make((char[3]){0}).words[1]; }

// CHECK-LABEL: @progress(
// CHECK: alloca [2 x i8*]
// CHECK-NEXT: alloca i8**
void progress(id object) { __weak id both[2] = {object, object}; }

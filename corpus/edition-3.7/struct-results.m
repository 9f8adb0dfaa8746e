// A returned variable is copied, and a struct result is used where its call left it.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Large { long words[4], last; } make(void);
@interface Shape
@property struct Large bounds;
@end
Shape *find(char *);
void act(void);

// CHECK-LABEL: @returned(
// CHECK: alloca %struct.Large
// CHECK: @llvm.memcpy
struct Large returned(void) { struct Large value = make(); return value; }

// CHECK-LABEL: @tested(
// CHECK: [[TRUTH:%.*]] = icmp ne i64
// CHECK-NEXT: br i1 [[TRUTH]]
void tested(void) { if (!make().last) act(); }

// CHECK-LABEL: @property(
// CHECK: alloca [3 x i8]
// CHECK-NEXT: alloca %struct.Large
long property(void) { return find((char[3]){0}).bounds.last; }

// CHECK-LABEL: @constant(
// CHECK-NOT: = bitcast
// CHECK: ret i8*
id constant(void) { return (id)@"text"; }

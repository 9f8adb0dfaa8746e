// Nothing is folded that reads a const array or struct, or a string through a const pointer.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -fblocks -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Point { int x, y; };
static const struct Point corner = {1, 2};
static const int size = 3;
static const char *const name = "ab";
void run(int (^)(void));

// CHECK-LABEL: @captures_scalar(
// CHECK: call void @run({{.*}} @__block_literal_global
void captures_scalar(void) { const int n = size; run(^{ return n; }); }

// CHECK-LABEL: @captures_member(
// CHECK: @_NSConcreteStackBlock
void captures_member(void) { const int n = corner.x; run(^{ return n; }); }

// CHECK-LABEL: @captures_character(
// CHECK: @_NSConcreteStackBlock
void captures_character(void) { const int n = name[1]; run(^{ return n; }); }

// CHECK-LABEL: @copies(
// CHECK: @llvm.memcpy{{.*}} bitcast (%struct.Point* @corner to i8*)
void copies(void) { struct Point p = corner; }

// CHECK-LABEL: @chooses(
// CHECK: br i1 true
void chooses(void) { struct Point p = 1 ? (struct Point){3, 4} : corner; }

// CHECK-LABEL: @literal_member(
// CHECK: ret i32 4
int literal_member(void) { return (struct Point){3, 4}.y; }

// CHECK-LABEL: @measures(
// CHECK: ret i64 2
long measures(void) { return __builtin_strlen(name); }

// CHECK-LABEL: @asks(
// CHECK: ret i32 2
int asks(int n) {
  return __builtin_constant_p((char *)0) + 2 * __builtin_constant_p("a") + __builtin_constant_p(n);
}

// The callee destroys a struct with strong fields. Until the call begins, the caller must.
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-arc -fexceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

typedef struct { id object; } Box;
Box make(void);
int may_throw(void);
void take(Box, int);

// CHECK-LABEL: @pass(
// CHECK: call i64 @make()
// CHECK: invoke i32 @may_throw()
// CHECK-NEXT: unwind label %lpad
// CHECK: call void @take(
// CHECK-NEXT: ret void
// CHECK: lpad:
// CHECK: call void @__destructor_8_s0(ptr %agg.tmp)
void pass(void) { take(make(), may_throw()); }

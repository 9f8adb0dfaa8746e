// A statement's attributes reach every call and send in it. A musttail call returns at once.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

@interface Counter
- (int)count;
@end
int step(int);

// CHECK-LABEL: @apart(
// CHECK: call i32 @objc_msgSend({{.*}}) [[NOMERGE:#[0-9]+]]
// CHECK: call i32 @step({{.*}}) [[NOMERGE]]
// CHECK: call i32 @step(i32 noundef 1) [[NOINLINE:#[0-9]+]]
// CHECK: call i32 @step(i32 noundef 2), !clang.arc
void apart(Counter *counter) {
  [[clang::nomerge]] step([counter count]);
  [[clang::noinline]] step(1);
  step(2);
}

// CHECK-LABEL: @onward(
// CHECK: %call = musttail call i32 @step(
// CHECK-NEXT: ret i32 %call
int onward(int n) { __attribute__((musttail)) return step(n + 1); }

// A call through a variable has that variable's attributes.
// CHECK-LABEL: @allocate(
// CHECK: call ptr %0(i64 noundef 8) [[SIZED:#[0-9]+]]
void *(*allocator)(unsigned long) __attribute__((alloc_size(1)));
void *allocate(void) { return allocator(8); }

// CHECK-DAG: [[NOMERGE]] = { nomerge }
// CHECK-DAG: [[NOINLINE]] = { noinline }
// CHECK-DAG: [[SIZED]] = { allocsize(0) }

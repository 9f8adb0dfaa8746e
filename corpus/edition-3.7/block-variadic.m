// A block is not copied to be a variadic argument, and one from va_arg is copied to be kept.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -fblocks -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

typedef void (^Action)(void);
void run(int, ...);

// CHECK-LABEL: @give(
// CHECK-NOT: objc_retainBlock
// CHECK: call void (i32, ...) @run(i32 1, void ()* %
void give(Action action) { run(1, action); }

// CHECK-LABEL: @receive(
// CHECK: load void ()*, void ()** %
// CHECK: call i8* @objc_retainBlock(
void receive(__builtin_va_list list) { Action action = __builtin_va_arg(list, Action); }

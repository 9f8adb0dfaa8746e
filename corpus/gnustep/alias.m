// An alias is a definition, so it is emitted even if nothing uses it.
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

// CHECK-DAG: @early = alias i32 (), ptr @target
// CHECK-DAG: @late = weak alias i32 (), ptr @target
int early(void) __attribute__((alias("target")));
int target(void) { return 1; }
int late(void) __attribute__((weak, alias("target")));

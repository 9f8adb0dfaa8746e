// Without position-independent code, the symbol of a class from another file counts as local.
// RUN: %clang_cc1 -triple x86_64-pc-linux-gnu -fobjc-runtime=objfw -fobjc-arc \
// RUN:   -mrelocation-model static -emit-llvm -o - %s | FileCheck %s

@interface Clock
+ (void)tick;
@end

// CHECK: @_OBJC_CLASS_Clock = external dso_local global i64
void advance(void) { [Clock tick]; }

// With MSVC a long double is a double, but a message that returns one still takes the messenger
// for the x87.
// RUN: %clang_cc1 -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fobjc-dispatch-method=non-legacy -emit-llvm -o - %s | FileCheck %s

@interface Scale
- (long double)exact;
- (double)rough;
@end

// CHECK-LABEL: define {{.*}}@weigh(
// CHECK: call double @objc_msgSend_fpret(
// CHECK: call double @objc_msgSend(
double weigh(Scale *scale) { return [scale exact] + [scale rough]; }

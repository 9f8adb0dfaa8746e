// From 2.2 a direct class method tests a flag in its class to see that it is initialised.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.2 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Counter
+ (int)limit __attribute__((objc_direct));
@end

@implementation Counter
// CHECK-LABEL: define hidden i32 @_c_Counter__limit(ptr noundef %self)
// CHECK: and i64 %{{[0-9]+}}, 256
// CHECK: objc_direct_method.class_uninitialized:
// CHECK-NEXT: call void @objc_send_initialize(
+ (int)limit { return 1; }
@end

// CHECK-LABEL: define {{.*}}@limit(
// CHECK: call i32 @_c_Counter__limit(ptr noundef %0)
int limit(void) { return [Counter limit]; }

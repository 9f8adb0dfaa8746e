// A message reference's function is loaded from the first field of a _message_ref_t.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -fobjc-dispatch-method=non-legacy -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@interface Clock
- (void)tick;
@end

void test(Clock *clock) { [clock tick]; }

// CHECK: load i8*, i8** getelementptr inbounds (%struct._message_ref_t, %struct._message_ref_t* bitcast ({{.*}} @"\01l_objc_msgSend_fixup_tick" to %struct._message_ref_t*), i32 0, i32 0)

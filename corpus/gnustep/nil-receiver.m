// For nil the runtime zeroes only integer registers, so the caller makes every other zero.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple aarch64-linux-gnu -fobjc-runtime=gnustep-2.2 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

struct Pair { int first, second; };

@interface Source
- (int)count;
- (double)ratio;
- (struct Pair)pair;
- (void)take:(id) __attribute__((ns_consumed)) object;
@end

// CHECK-LABEL: define {{.*}}@count(
// CHECK-NOT: icmp
int count(Source *source) { return [source count]; }

// CHECK-LABEL: define {{.*}}@ratio(
// CHECK: phi double [ %call, %msgSend ], [ 0.000000e+00, %entry ]
double ratio(Source *source) { return [source ratio]; }

// CHECK-LABEL: define {{.*}}@pair(
// CHECK: nilReceiverCleanup:
// CHECK-NEXT: call void @llvm.memset
struct Pair pair(Source *source) { return [source pair]; }

// CHECK-LABEL: define {{.*}}@give(
// CHECK: nilReceiverCleanup:
// CHECK-NEXT: call void @llvm.objc.release(
void give(Source *source, id object) { [source take:object]; }

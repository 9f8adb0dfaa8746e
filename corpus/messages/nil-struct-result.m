// A result in memory is zeroed by the caller, but only if the receiver can be nil and the result
// is used.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple armv7-apple-ios9 -fobjc-runtime=ios-9 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

struct Large { long words[5]; };

__attribute__((objc_root_class))
@interface Shape
- (struct Large)bounds;
+ (struct Large)unit;
@end

// CHECK-LABEL: define {{.*}}@used(
// CHECK: br i1 %{{.*}}, label %msgSend.null-receiver, label %msgSend.call
// CHECK: msgSend.null-receiver:
// CHECK-NEXT: call void @llvm.memset{{.*}} %agg.result, i8 0
struct Large used(Shape *shape) { return [shape bounds]; }

// CHECK-LABEL: define {{.*}}@unused(
// CHECK-NOT: null-receiver
void unused(Shape *shape) { [shape bounds]; }

// CHECK-LABEL: define {{.*}}@of_class(
// CHECK-NOT: null-receiver
struct Large of_class(void) { return [Shape unit]; }

@implementation Shape
// CHECK-LABEL: define {{.*}}-[Shape bounds]
// CHECK-NOT: null-receiver
// CHECK: ret void
- (struct Large)bounds { return [self bounds]; }
+ (struct Large)unit { return (struct Large){0}; }
@end

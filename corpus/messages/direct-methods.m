// A direct method is a plain function. It tests self for nil, or initialises its class, itself.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Counter
- (int)next __attribute__((objc_direct));
+ (SEL)name __attribute__((objc_direct));
@end

// CHECK-NOT: INSTANCE_METHODS

// CHECK-LABEL: define {{.*}}@advance(
// CHECK: call i32 @"\01-[Counter next]"(ptr noundef %{{[0-9]+}})
int advance(Counter *counter) { return [counter next]; }

@implementation Counter
// CHECK-LABEL: define hidden i32 @"\01-[Counter next]"(ptr noundef %self)
// CHECK: objc_direct_method.self_is_nil:
// CHECK-NEXT: call void @llvm.memset{{.*}} %retval, i8 0, i64 4
- (int)next { return 1; }

// CHECK-LABEL: define hidden ptr @"\01+[Counter name]"(ptr noundef %self)
// CHECK: %call = call ptr @objc_msgSend(
// CHECK-NEXT: store ptr %call, ptr %self.addr
// CHECK-NOT: self_is_nil
// CHECK: store ptr %{{[0-9]+}}, ptr %_cmd
+ (SEL)name { return _cmd; }
@end

// [super init] takes over the retain that self holds, and its result becomes self.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Base
- (instancetype)initWithPeer:(id)peer;
@end

@interface Derived : Base
@end

@implementation Derived
// CHECK-LABEL: define {{.*}}-[Derived init]
// CHECK: [[RECEIVER:%.*]] = load ptr, ptr %self.addr
// CHECK-NEXT: [[PEER:%.*]] = load ptr, ptr %self.addr
// CHECK-NEXT: store ptr null, ptr %self.addr
// CHECK: %call = call ptr @objc_msgSendSuper2({{.*}}, ptr noundef [[PEER]])
// CHECK-NEXT: store ptr %call, ptr %self.addr
- (instancetype)init {
    self = [super initWithPeer:self];
    return self;
}
@end

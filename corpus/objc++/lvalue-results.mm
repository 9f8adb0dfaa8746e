// In C++ an assignment, and a choice between objects, name an object.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -w -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class)) @interface Base
- (instancetype)init;
@end
@interface Leaf : Base
@end

// CHECK-LABEL: @"\01-[Leaf init]"(
// CHECK:      store ptr %call, ptr %self.addr
// CHECK:      icmp ne ptr %call, null
@implementation Leaf
- (instancetype)init {
    if (self = [super init]) {}
    return self;
}
@end

// CHECK-LABEL: @_Z6choose
// CHECK:      %cond = phi ptr [ %a.addr, %cond.true ], [ %b.addr, %cond.false ]
// CHECK-NEXT: load ptr, ptr %cond
id choose(bool first, id a, id b) { return first ? a : b; }

// CHECK-LABEL: @_Z6reread
// CHECK:      store volatile i32 1
// CHECK-NEXT: load volatile i32
int reread(volatile int *cell) { return *cell = 1; }

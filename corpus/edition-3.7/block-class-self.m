// A block that captures self in a class method has helpers, though they have nothing to do.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s

void take(void (^)(void));
void use(id);

__attribute__((objc_root_class))
@interface Factory
@end

@implementation Factory
// CHECK:       store i32 -1040187392, i32* %block.flags
// CHECK-LABEL: define internal void @__copy_helper_block_(
// CHECK:         %block.dest = bitcast
// CHECK-NEXT:    ret void
+ (void)make {
    take(^{ use(self); });
}
@end

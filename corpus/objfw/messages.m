// ObjFW looks a method up and then calls it. A selector is an entry of the unit's table, which is
// sorted by the number of keywords and then by name.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=objfw -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

typedef struct { long x, y, z; } Point;

__attribute__((objc_root_class))
@interface Shape
+ (id)new;
- (Point)corner:(int)index;
@end
@interface Square : Shape
@end

// CHECK: @.objc_selector_list = {{.*}} { ptr @.objc_sel_namenew, {{.*}} { ptr @".objc_sel_namecorner:", ptr null }

@implementation Square
// CHECK-LABEL: define {{.*}}@_i_Square__corner_(
// CHECK: load ptr, ptr getelementptr inbounds nuw ({ ptr, ptr }, ptr @_OBJC_CLASS_Square, i32 0, i32 1)
// CHECK: call ptr @objc_msg_lookup_super_stret(
- (Point)corner:(int)index { return [super corner:index]; }
@end

@implementation Square (Fresh)
// CHECK-LABEL: define {{.*}}@_c_Square_Fresh_new(
// CHECK: call ptr (ptr, ...) @objc_get_meta_class(
// CHECK: call ptr @objc_msg_lookup_super(
+ (id)new { return [super new]; }
@end

// CHECK-LABEL: define {{.*}}@first(
// CHECK: [[METHOD:%.*]] = call ptr @objc_msg_lookup(ptr @_OBJC_CLASS_Shape, ptr
// CHECK-NEXT: call ptr [[METHOD]](ptr noundef @_OBJC_CLASS_Shape,
// CHECK: call ptr @objc_msg_lookup_stret(
// CHECK: nilReceiverCleanup:
long first(void) {
    Shape *shape = [Shape new];
    return [shape corner:0].x;
}

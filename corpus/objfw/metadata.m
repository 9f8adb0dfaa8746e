// Every protocol is emitted where it is defined, and a made-up category adopts them all. A class has
// bitmaps of its strong and weak ivars. One constructor registers the unit.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=objfw -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

// CHECK: @[[UNUSED:.objc_protocol]] = internal global {{.*}} inttoptr (i32 3 to ptr)
@protocol Unused
@end
// CHECK: @[[NAMED:.objc_protocol.[0-9]+]] = internal global
@protocol Named
@end

// CHECK: @__objc_ivar_offset_value_Node._name = global i32 16, align 4
// CHECK: @.objc_property_list = {{.*}} i8 104, i8 65, i8 0, i8 0
// CHECK: @_OBJC_CLASS_Node = {{.*}} i64 17, i64 -24, {{.*}} i64 9, i64 5 }
__attribute__((objc_root_class))
@interface Node <Named> {
    Class isa;
    __weak id parent;
}
@property(nonatomic, copy, nullable) id name;
@end
@implementation Node
@end
@compatibility_alias Vertex Node;

// CHECK: @.objc_str = internal global { ptr, ptr, i32 } { ptr @_OBJC_CLASS_NSConstantString,
id title(void) { return @"graph"; }

// CHECK: c"__ObjC_Protocol_Holder_Ugly_Hack\00"
// CHECK-NEXT: [2 x ptr] [ptr @[[UNUSED]], ptr @[[NAMED]]]
// CHECK-LABEL: define internal void @.objc_load_function()
// CHECK: @__objc_exec_class(
// CHECK: call void @class_registerAlias_np(ptr @_OBJC_CLASS_Node,

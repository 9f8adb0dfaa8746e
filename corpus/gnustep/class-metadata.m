// An ivar's symbol names its type. Offsets and sizes count from the end of the superclass.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple aarch64-linux-gnu -fobjc-runtime=gnustep-2.2 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@interface Base { Class isa; }
@end

@protocol Named
@property(readonly) int tag;
@end

@interface Derived : Base <Named> {
@public
    __weak id owner;
}
@end

// CHECK-DAG: @"__objc_ivar_offset_Derived.owner.\01" = global i32 0
// CHECK-DAG: @__objc_ivar_offset_Derived.tag.i = hidden global i32 8
// CHECK-DAG: c"Ti,R,Vtag\00"
// CHECK-DAG: @._OBJC_PROTOCOL_Named = global {{.*}}, section "__objc_protocols", comdat
// CHECK: @._OBJC_CLASS_Derived = global {{.*}} ptr @._OBJC_CLASS_Base, {{.*}}, i64 -16, ptr
// CHECK: @._OBJC_INIT_CLASS_Derived = global ptr @._OBJC_CLASS_Derived, section "__objc_classes"
@implementation Derived
@synthesize tag;
@end

// CHECK: @.objc_class_aliasChild = {{.*}} ptr @._OBJC_REF_CLASS_Derived }
@compatibility_alias Child Derived;

// CHECK: @.objc_null_category =
// CHECK-NOT: @.objc_null_class_ref =
// CHECK: define linkonce_odr hidden void @.objcv2_load_function()
// CHECK: call void @__objc_load(ptr @.objc_init)

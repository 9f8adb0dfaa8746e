// A category lists its methods, protocols and properties. One that adds nothing has no metadata.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@protocol Named
@property(readonly) const char *name;
@end

@interface Base
@end

@interface Base (Naming) <Named>
@property(class) int count;
@end

// CHECK: @"_OBJC_$_CATEGORY_INSTANCE_METHODS_Base_$_Naming" = {{.*}}@"\01-[Base(Naming) name]"
// CHECK: @"_OBJC_CATEGORY_PROTOCOLS_$_Base_$_Naming" = {{.*}}@"_OBJC_PROTOCOL_$_Named", ptr null]
// CHECK: @"_OBJC_$_PROP_LIST_Base_$_Naming" =
// CHECK: c"Ti,D\00"
// CHECK: @"_OBJC_$_CLASS_PROP_LIST_Base_$_Naming" =
@implementation Base (Naming)
@dynamic(class) count;
- (const char *)name { return 0; }
@end

// CHECK-NOT: CATEGORY_Base_$_Empty
// CHECK: @"OBJC_LABEL_CATEGORY_$" = private global [1 x ptr]
@implementation Base (Empty)
@end

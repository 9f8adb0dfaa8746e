// A message to super passes self and the current class; the runtime finds the superclass.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Base
- (int)size;
+ (int)limit;
@end

@interface Derived : Base
@end

// CHECK: @[[CLASS:"OBJC_CLASSLIST_SUP_REFS_\$_"]] = private global ptr @"OBJC_CLASS_$_Derived"
// CHECK: @[[META:"OBJC_CLASSLIST_SUP_REFS_.*"]] = private global ptr @"OBJC_METACLASS_$_Derived"
@implementation Derived
// CHECK: load ptr, ptr @[[CLASS]]
// CHECK: call i32 @objc_msgSendSuper2(ptr noundef %objc_super,
- (int)size { return [super size]; }
// CHECK: load ptr, ptr @[[META]]
// CHECK: call i32 @objc_msgSendSuper2(ptr noundef %objc_super,
+ (int)limit { return [super limit]; }
@end

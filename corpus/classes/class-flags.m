// A class's flags say whether it is a root, hidden, compiled with ARC, or has weak ivars without.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ARC
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-weak \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,MRC

// ARC: @"_OBJC_METACLASS_RO_$_Root" = {{.*}} { i32 131, i32 40, i32 40,
// MRC: @"_OBJC_METACLASS_RO_$_Root" = {{.*}} { i32 3, i32 40, i32 40,
__attribute__((objc_root_class))
@interface Root { Class isa; }
@end
@implementation Root
@end

// CHECK: @"OBJC_IVAR_$_Secret.observer" = hidden constant i64 8
// ARC: @"_OBJC_CLASS_RO_$_Secret" = {{.*}} { i32 404, i32 8, i32 17,
// MRC: @"_OBJC_CLASS_RO_$_Secret" = {{.*}} { i32 788, i32 8, i32 17,
// CHECK: @"OBJC_CLASS_$_Secret" = hidden global
// CHECK: @"OBJC_LABEL_NONLAZY_CLASS_$" = private global [1 x ptr] [ptr @"OBJC_CLASS_$_Secret"]
__attribute__((visibility("hidden")))
@interface Secret : Root { @public __weak id observer; char tail; }
@end
@implementation Secret
+ (void)load {}
@end

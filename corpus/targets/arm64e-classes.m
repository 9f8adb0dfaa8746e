// A class signs its isa, superclass, data, method lists and methods. An ivar of type SEL is signed
// at rest, and is signed anew when it is copied to another.
// RUN: %clang_cc1 -triple arm64e-apple-ios17 -fobjc-arc -fptrauth-calls -fptrauth-objc-isa \
// RUN:   -fptrauth-objc-class-ro -fptrauth-objc-interface-sel -emit-llvm -o - %s | FileCheck %s

// CHECK: @"OBJC_METACLASS_$_Button" = {{.*}} ptrauth (ptr @"OBJC_METACLASS_$_Button", i32 2, i64 27361,
// CHECK-SAME: ptrauth (ptr @"OBJC_CLASS_$_Button", i32 2, i64 46507,
// CHECK-SAME: ptrauth (ptr @"_OBJC_METACLASS_RO_$_Button", i32 2, i64 25080,
// CHECK: ptrauth (ptr @"\01-[Button swap]", i32 0, i64 0, ptr getelementptr
// CHECK: ptrauth (ptr @"_OBJC_$_INSTANCE_METHODS_Button", i32 2, i64 49936,
__attribute__((objc_root_class))
@interface Button {
    SEL previous;
}
@property SEL action;
@end

@implementation Button
// CHECK-LABEL: define {{.*}}-[Button swap]
// CHECK: resign.nonnull:
// CHECK: @llvm.ptrauth.resign(i64 %{{.*}}, i32 3, i64 %{{.*}}, i32 3,
// CHECK: @llvm.ptrauth.blend(i64 %{{.*}}, i64 22466)
// CHECK-NEXT: store ptr null
// CHECK: @llvm.ptrauth.auth(
- (SEL)swap {
    previous = _action;
    _action = 0;
    return previous;
}
// CHECK-LABEL: define {{.*}}-[Button action]
// CHECK: @llvm.ptrauth.auth(i64 %load, i32 3,
// CHECK-LABEL: define {{.*}}-[Button setAction:]
// CHECK: @llvm.ptrauth.sign(
// CHECK: store atomic i64
@end

// CHECK: !"Objective-C Enforce ClassRO Pointer Signing", i32 16}

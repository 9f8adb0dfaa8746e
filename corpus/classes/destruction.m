// Under ARC, dealloc ends by calling super, and .cxx_destruct destroys the ivars from the last.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes -fexceptions -fobjc-exceptions -fobjc-arc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Base
- (void)dealloc;
@end

@interface Holder : Base {
    id strong;
    int plain;
    __weak id weak;
    id several[3];
}
@end

@implementation Holder
// CHECK-LABEL: define {{.*}}-[Holder dealloc]
// CHECK: call void @objc_msgSendSuper2(
- (void)dealloc { plain = 0; }
@end

// CHECK-LABEL: define {{.*}}-[Holder .cxx_destruct]
// CHECK: call void @llvm.objc.storeStrong(ptr %arraydestroy.element, ptr null)
// CHECK: @"OBJC_IVAR_$_Holder.weak"
// CHECK: call void @llvm.objc.destroyWeak(
// CHECK: @"OBJC_IVAR_$_Holder.strong"
// CHECK: call void @llvm.objc.storeStrong(ptr %add.ptr{{[0-9]+}}, ptr null)

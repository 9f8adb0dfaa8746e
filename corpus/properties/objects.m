// Copying and atomic object properties go through the runtime; the others use their ivar.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,OLD

__attribute__((objc_root_class))
@interface Model
// CHECK-LABEL: define {{.*}}-[Model locked]
// CHECK: tail call ptr @objc_getProperty(
// CHECK-LABEL: define {{.*}}-[Model setLocked:]
// NEW: call void @objc_setProperty_atomic(
// OLD: call void @objc_setProperty({{.*}} true, {{.*}} false)
@property id locked;

// CHECK-LABEL: define {{.*}}-[Model copied]
// CHECK-NOT: call
// CHECK-LABEL: define {{.*}}-[Model setCopied:]
// NEW: call void @objc_setProperty_nonatomic_copy(
// OLD: call void @objc_setProperty({{.*}} false, {{.*}} true)
@property(nonatomic, copy) id copied;

// CHECK-LABEL: define {{.*}}-[Model observer]
// CHECK: call ptr @llvm.objc.loadWeakRetained(
// CHECK: call ptr @llvm.objc.autoreleaseReturnValue(
// CHECK-LABEL: define {{.*}}-[Model setObserver:]
// CHECK: call ptr @llvm.objc.storeWeak(
@property(weak) id observer;
@end

@implementation Model
@end

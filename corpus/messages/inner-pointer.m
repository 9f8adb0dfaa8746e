// A receiver that might die early is autoreleased before it hands out a pointer into itself.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@interface Data
- (const char *)bytes __attribute__((objc_returns_inner_pointer));
@end

Data *shared;

// CHECK-LABEL: define {{.*}}@of_local(
// CHECK: [[KEPT:%.*]] = call ptr @llvm.objc.retainAutorelease(
// CHECK: call ptr @objc_msgSend(ptr noundef [[KEPT]],
const char *of_local(Data *data) { return [data bytes]; }

// CHECK-LABEL: define {{.*}}@of_precise_local(
// CHECK-NOT: retainAutorelease
const char *of_precise_local(void) {
    __attribute__((objc_precise_lifetime)) Data *data = shared;
    return data.bytes;
}

// CHECK-LABEL: define {{.*}}@of_global(
// CHECK-NOT: retainAutorelease
// CHECK: ret ptr
const char *of_global(void) { return [shared bytes]; }

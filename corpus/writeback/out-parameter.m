// The temporary for an `out` parameter starts as nil, not as a copy.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

@protocol Source
- (void)fetch:(out id *)result;
@end

// CHECK: store ptr null, ptr %icr.temp
// CHECK-NOT: ptr %object
// CHECK: call void @objc_msgSend({{.*}}, ptr noundef %icr.temp)
// CHECK-NEXT: [[NEW:%[0-9]+]] = load ptr, ptr %icr.temp
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %object, ptr [[NEW]])
void use(id<Source> source) {
    id object;
    [source fetch:&object];
}

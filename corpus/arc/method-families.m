// alloc, init, new and copy return +1, and init consumes its receiver. Returning self costs nothing.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

__attribute__((objc_root_class))
@interface Thing
+ (id)new;
- (id)copyThing;
- (id)copying;
@end

@implementation Thing
+ (id)new { return 0; }
- (id)copyThing { return self; }
- (id)copying { return self; }
@end
// CHECK-LABEL: define internal ptr @"\01-[Thing copyThing]"(
// CHECK: [[HELD:%.*]] = call ptr @llvm.objc.retain(
// CHECK-NEXT: ret ptr [[HELD]]
// CHECK-LABEL: define internal ptr @"\01-[Thing copying]"(
// CHECK-NOT: @llvm.objc.
// CHECK: ret ptr

void test(void) { [Thing new]; }
// CHECK-LABEL: define void @test(
// CHECK: %call = call ptr @objc_msgSend(
// CHECK-NEXT: call void @llvm.objc.release(ptr %call)

// On arm64e a block's class, body and helpers are signed with the address that holds them.
// RUN: %clang_cc1 -triple arm64e-apple-ios17 -fobjc-arc -fblocks -fptrauth-calls \
// RUN:   -fptrauth-objc-isa -fptrauth-block-descriptor-pointers -emit-llvm -o - %s | FileCheck %s

void use(id);

// CHECK: @__block_literal_global = {{.*}} ptrauth (ptr @_NSConcreteGlobalBlock, i32 2, i64 27361, ptr @__block_literal_global)
// CHECK-SAME: ptrauth (ptr @idle_block_invoke, i32 0, i64 0, ptr getelementptr
// CHECK-SAME: ptrauth (ptr @"__block_descriptor_32{{.*}}", i32 2, i64 49339, ptr getelementptr
void (^idle)(void) = ^{};

// CHECK: ptrauth (ptr @__copy_helper_block_8_32r, i32 0, i64 0, ptr getelementptr
// CHECK-SAME: ptrauth (ptr @__destroy_helper_block_8_32r, i32 0, i64 0, ptr getelementptr

// CHECK-LABEL: define void @run(
// CHECK: [[AT:%.*]] = ptrtoint ptr %byref.copyHelper to i64
// CHECK-NEXT: @llvm.ptrauth.sign(i64 ptrtoint (ptr @__Block_byref_object_copy_ to i64), i32 0, i64 [[AT]])
// CHECK: [[BLEND:%.*]] = call i64 @llvm.ptrauth.blend(i64 %{{.*}}, i64 27361)
// CHECK-NEXT: @llvm.ptrauth.sign(i64 ptrtoint (ptr @_NSConcreteStackBlock to i64), i32 2, i64 [[BLEND]])
// CHECK: [[FIELD:%.*]] = getelementptr inbounds nuw %struct.__block_literal_generic
// CHECK: [[AT:%.*]] = ptrtoint ptr [[FIELD]] to i64
// CHECK-NEXT: call void %{{.*}} [ "ptrauth"(i32 0, i64 [[AT]]) ]
void run(id object) {
    __block id shared = object;
    void (^block)(void) = ^{ use(shared); };
    block();
}

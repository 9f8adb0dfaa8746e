// The loop zeroes its state, and asks for batches of up to 16 elements until one is empty.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(id bag) {
  for (id item in bag)
    use(item);
}

// CHECK-LABEL: define void @test(
// CHECK: %state.ptr = alloca %struct.__objcFastEnumerationState
// CHECK-NEXT: %items.ptr = alloca [16 x ptr]
// CHECK: call void @llvm.memset.p0.i64(ptr align 8 %state.ptr, i8 0, i64 64, i1 false)
// CHECK: [[FIRST:%.*]] = call i64 @objc_msgSend({{.*}} %state.ptr, {{.*}} %items.ptr, i64 noundef 16)
// CHECK-NEXT: %iszero = icmp eq i64 [[FIRST]], 0
// CHECK-NEXT: br i1 %iszero, label %forcoll.empty, label %forcoll.loopinit
// CHECK: forcoll.refetch:
// CHECK: [[NEXT:%.*]] = call i64 @objc_msgSend({{.*}} %state.ptr, {{.*}} %items.ptr, i64 noundef 16)
// CHECK-NEXT: [[DONE:%.*]] = icmp eq i64 [[NEXT]], 0
// CHECK-NEXT: br i1 [[DONE]], label %forcoll.empty, label %forcoll.loopbody

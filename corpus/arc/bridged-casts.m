// __bridge_retained retains, __bridge_transfer takes a retain over, and __bridge does neither.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id global;
void *retained(void) { return (__bridge_retained void *)global; }
// CHECK-LABEL: @retained(
// CHECK: [[HELD:%.*]] = call ptr @llvm.objc.retain(
// CHECK-NEXT: ret ptr [[HELD]]

void transfer(void *pointer) { id object = (__bridge_transfer id)pointer; }
// CHECK-LABEL: @transfer(
// CHECK-NOT: @llvm.objc.retain
// CHECK: call void @llvm.objc.storeStrong(ptr %object, ptr null)

void *plain(void) { return (__bridge void *)global; }
// CHECK-LABEL: @plain(
// CHECK-NOT: @llvm.objc.
// CHECK: ret ptr

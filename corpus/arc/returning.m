// A retain and the return's autorelease fuse, or cancel, when nothing comes between them.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

id global;
id get(void);

id from_global(void) { return global; }
// CHECK-LABEL: @from_global(
// CHECK: tail call ptr @llvm.objc.retainAutoreleaseReturnValue(

id from_call(void) { return get(); }
// CHECK-LABEL: @from_call(
// CHECK: %call = call ptr @get()
// CHECK-NEXT: ret ptr %call

id from_parameter(id value) { return value; }
// CHECK-LABEL: @from_parameter(
// CHECK: [[HELD:%.*]] = call ptr @llvm.objc.retain(
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %value.addr, ptr null)
// CHECK-NEXT: tail call ptr @llvm.objc.autoreleaseReturnValue(ptr [[HELD]])

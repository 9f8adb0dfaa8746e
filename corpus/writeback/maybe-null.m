// An out-argument that may be null is passed as null, and then neither read nor written.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -fobjc-arc -fobjc-runtime-has-weak -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-arc -fobjc-runtime-has-weak -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

void fetch(id *result);

// CHECK: %icr.argument = select i1 %icr.isnull, ptr null, ptr %icr.temp
// CHECK: icr.copy:
// CHECK-NEXT: call ptr @llvm.objc.loadWeakRetained(ptr %cond)
// CHECK: call void @fetch(ptr noundef %icr.argument)
// CHECK: icr.writeback:
// CHECK: call ptr @llvm.objc.storeWeak(ptr %cond,
// CHECK: icr.done:
// CHECK: cleanup.action:
// CHECK: call void @llvm.objc.release(
void use(int wanted) {
    __weak id object;
    fetch(wanted ? &object : 0);
}

// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -fobjc-runtime=ios-15 -emit-llvm -o - %s | FileCheck %s
void use(id);
// CHECK: [[OBJECT:%.+]] = call ptr @llvm.objc.loadWeakRetained(
// CHECK-NEXT: call void @use(ptr noundef [[OBJECT]])
// CHECK-NEXT: call void @llvm.objc.release(ptr [[OBJECT]])
void show(__weak id view) { use(view); }

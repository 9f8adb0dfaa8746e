// A strong variable is lent through a temporary. When optimising, its old object is kept alive
// until the new one has been retained.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -fobjc-arc -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-arc -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,O1

void fetch(id *result);

// CHECK: [[OLD:%[0-9]+]] = load ptr, ptr %object
// CHECK-NEXT: store ptr [[OLD]], ptr %icr.temp
// CHECK-NEXT: call void @fetch(ptr noundef %icr.temp)
// CHECK-NEXT: [[NEW:%[0-9]+]] = load ptr, ptr %icr.temp
// O0-NEXT: call void @llvm.objc.storeStrong(ptr %object, ptr [[NEW]])
// O1-NEXT: call ptr @llvm.objc.retain(ptr [[NEW]])
// O1-NEXT: call void (...) @llvm.objc.clang.arc.use(ptr [[OLD]])
void use(void) {
    id object;
    fetch(&object);
}

// Each ownership has its own way to take an argument. A consumed one arrives retained.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void test(id strong, __weak id weak, __unsafe_unretained id plain,
          __attribute__((ns_consumed)) id given) {}

// CHECK: store ptr null, ptr %strong.addr
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %strong.addr, ptr %strong)
// CHECK-NEXT: call ptr @llvm.objc.initWeak(ptr %weak.addr, ptr %weak)
// CHECK-NEXT: store ptr %plain, ptr %plain.addr
// CHECK-NEXT: store ptr %given, ptr %given.addr
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %given.addr, ptr null)
// CHECK-NEXT: call void @llvm.objc.destroyWeak(ptr %weak.addr)
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %strong.addr, ptr null)

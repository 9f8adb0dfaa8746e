// An array of objects starts as nil, and is destroyed from its last element.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void test(int count) {
  id fixed[2][3];
  __weak id variable[count];
}

// CHECK: call void @llvm.memset.p0.i64(ptr align {{8|16}} %fixed, i8 0, i64 48,
// CHECK: %arraydestroy.isempty = icmp eq ptr %vla,
// CHECK: call void @llvm.objc.destroyWeak(ptr %arraydestroy.element)
// CHECK: call void @llvm.stackrestore
// CHECK: getelementptr inbounds ptr, ptr %array.begin, i64 6
// CHECK: call void @llvm.objc.storeStrong(ptr %arraydestroy.element{{[0-9]+}}, ptr null)

// LLVM's passes run on the result: the element lives in a register, and one release is left.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O2 -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -O2 -emit-llvm %s -o - | FileCheck %s

void use(id);
void test(id bag) {
  for (id item in bag)
    use(item);
}

// CHECK-NOT: %item = alloca
// CHECK: call ptr @llvm.objc.retain(ptr %bag)
// CHECK: call void @use(
// CHECK: call void @llvm.objc.release(
// CHECK-NEXT: ret void

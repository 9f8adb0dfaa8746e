// A loop that a macro writes is lowered like any other.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

#define EACH(name, bag) for (__weak id name in (bag))
#define TWICE(body) for (int n = 0; n < 2; n++) body

void use(id);
void test(id bag) {
  TWICE(EACH(item, bag) use(item));
}

// CHECK: for.body:
// CHECK: call ptr @llvm.objc.initWeak(ptr %item,
// CHECK: call void @llvm.objc.destroyWeak(ptr %item)
// CHECK: forcoll.end:
// CHECK-NEXT: br label %for.inc

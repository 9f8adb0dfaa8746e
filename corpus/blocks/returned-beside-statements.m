// A block in a returned expression ends with that expression, even if a statement expression with
// temporaries of its own comes after it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

id get(void);
int stop(void);

// CHECK-LABEL: define{{.*}} @test(
// CHECK: cleanup:
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
__attribute__((objc_externally_retained)) int test(id object) {
  return ^(int n) { return n + !object; }(({ if (stop()) return 0; get(); 1; }));
}

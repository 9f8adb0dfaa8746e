// In C89 a variable that a for loop declares is released with the block around the loop.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -std=gnu89 -emit-llvm -o - %s | FileCheck %s

id get(void);
void after(void);

// CHECK-NOT:  for.cond.cleanup
// CHECK:      call void @after()
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %item, ptr null)
void test(void) {
    for (id item = get(); item;)
        item = get();
    after();
}

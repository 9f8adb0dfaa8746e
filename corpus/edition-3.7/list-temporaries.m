// An item's temporaries end once its object is stored. Without exceptions no progress is kept.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

id get(void);
void test(void) { __weak id both[2] = {get(), get()}; }

// CHECK: alloca [2 x i8*]
// CHECK-NOT: alloca
// CHECK: call i8* @objc_initWeak(i8** %{{.*}}, i8* [[FIRST:%.*]])
// CHECK-NEXT: call void @objc_release(i8* [[FIRST]])
// CHECK: call i8* @get()

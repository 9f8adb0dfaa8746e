// ARC's operations are calls to the runtime, and a weak variable is copied by loading it.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

void test(id value) {
  __weak id first = value;
  __weak id second = first;
}

// CHECK: call void @objc_storeStrong(i8** %value.addr, i8* %value)
// CHECK: call i8* @objc_initWeak(i8** %first,
// CHECK-NEXT: [[READ:%.*]] = call i8* @objc_loadWeakRetained(i8** %first)
// CHECK-NEXT: call i8* @objc_initWeak(i8** %second, i8* [[READ]])
// CHECK-NEXT: call void @objc_release(i8* [[READ]])
// CHECK: declare extern_weak void @objc_storeStrong(i8**, i8*)

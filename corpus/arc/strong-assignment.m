// Assignment is one call without optimisation. With it, the old value is released after the store.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck --check-prefix=OPT %s

id global;
void test(__unsafe_unretained id value) {
  global = value;
}

// CHECK: call void @llvm.objc.storeStrong(ptr @global, ptr %0)

// OPT: [[NEW:%.*]] = call ptr @llvm.objc.retain(
// OPT-NEXT: [[OLD:%.*]] = load ptr, ptr @global
// OPT-NEXT: store ptr [[NEW]], ptr @global
// OPT-NEXT: call void @llvm.objc.release(ptr [[OLD]]) #{{[0-9]+$}}

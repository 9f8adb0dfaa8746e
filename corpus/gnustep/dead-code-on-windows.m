// Dead code may call ARC's intrinsics in a function with funclets. LLVM 22's verifier crashes on
// that, so clang needs to be told not to run it.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -disable-llvm-verifier -emit-llvm %s -o - | FileCheck %s

void work(void);

// CHECK-LABEL: define{{.*}} @test(
// CHECK: catch: {{.*}} No predecessors!
// CHECK: call ptr @llvm.objc.retain(
void test(id object) {
  __weak id watched = object;
  work();
  @try {
  } @catch (id exception) {
  }
}

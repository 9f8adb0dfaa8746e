// A +0 result is reclaimed straight after its call, behind a marker where the target needs one.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck --check-prefix=ARM %s

id get(void);
void test(void) {
  id kept = get();
  get();
}

// CHECK: %call = call ptr @get()
// CHECK-NEXT: notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %call)
// CHECK: %call1 = call ptr @get()
// CHECK-NEXT: notail call ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr %call1)

// ARM: %call = call ptr @get()
// ARM-NEXT: call void asm sideeffect "mov\09fp, fp
// ARM-NEXT: = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %call)

// An object is moved, not retained, out of a struct that is about to be destroyed.
// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-runtime=ios-15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct { id strong; __weak id weak; } Pair;
Pair make(void);
void test(void) {
  id kept = make().strong;
  __weak id watched = make().weak;
}

// CHECK: [[OBJECT:%.*]] = load ptr, ptr %strong
// CHECK-NEXT: store ptr null, ptr %strong
// CHECK-NEXT: store ptr [[OBJECT]], ptr %kept
// CHECK: call void @llvm.objc.moveWeak(ptr %watched, ptr %weak)

// A strong __block variable moves to the heap. When optimising, that takes no runtime call.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OPT

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 838860800, ptr %byref.flags
// CHECK-COUNT-2: store ptr @__Block_byref_object_copy_, ptr %byref.copyHelper
// CHECK-LABEL: define internal void @__Block_byref_object_copy_(
// CHECK:         [[OBJECT:%.*]] = load ptr, ptr %src-object
// PLAIN:         call void @llvm.objc.storeStrong(ptr %dest-object, ptr [[OBJECT]])
// PLAIN-NEXT:    call void @llvm.objc.storeStrong(ptr %src-object, ptr null)
// OPT-NEXT:      store ptr [[OBJECT]], ptr %dest-object
// OPT-NEXT:      store ptr null, ptr %src-object
void run(void) {
    __block id first, second;
    take(^{ first = second; });
}

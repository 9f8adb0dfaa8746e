// A volatile __block variable has room for helpers in its struct, but no helpers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: %struct.__block_byref_count = type { ptr, ptr, i32, i32, ptr, ptr, i32 }

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 536870912, ptr %byref.flags
// CHECK:         store i32 48, ptr %byref.size
// CHECK-NEXT:    %count1 = getelementptr inbounds nuw %struct.__block_byref_count, ptr %count, i32 0, i32 6
// CHECK-NEXT:    store volatile i32 0, ptr %count1
void run(void) {
    __block volatile int count = 0;
    take(^{ count++; });
}

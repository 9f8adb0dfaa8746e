// An escaping __block variable lives in a struct, and every use follows its forwarding pointer.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: %struct.__block_byref_count = type { ptr, ptr, i32, i32, i32 }

void take(void (^)(void));

// CHECK-LABEL: define i32 @run(
// CHECK:         store ptr null, ptr %byref.isa
// CHECK:         store ptr %count, ptr %byref.forwarding
// CHECK:         store i32 536870912, ptr %byref.flags
// CHECK:         store i32 32, ptr %byref.size
// CHECK:         call void @take(
// CHECK:         [[CURRENT:%.*]] = load ptr, ptr %forwarding
// CHECK-NEXT:    getelementptr inbounds nuw %struct.__block_byref_count, ptr [[CURRENT]], i32 0, i32 4
// CHECK:         call void @_Block_object_dispose(ptr %count, i32 8)
int run(void) {
    __block int count = 0;
    take(^{ count++; });
    return count;
}

// Without ARC, a __block object goes through the runtime with a flag that keeps it unretained.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 1375731712, ptr %byref.flags
// CHECK:       call void @_Block_object_assign(ptr %dest-object, ptr %{{[0-9]+}}, i32 131)
// CHECK:       call void @_Block_object_dispose(ptr %{{[0-9]+}}, i32 131)
// CHECK:       call void @_Block_object_assign(ptr %dest-object, ptr %{{[0-9]+}}, i32 135)
void run(void) {
    __block id object;
    __block void (^block)(void);
    take(^{ object = block; });
}

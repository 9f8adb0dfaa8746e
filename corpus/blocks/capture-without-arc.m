// Without ARC the literal retains nothing. Its copy does, unless the variable is unsafe_unretained.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id, id, void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK-NOT:     retain(
// CHECK-LABEL: define linkonce_odr hidden void @__copy_helper_block_8_32o40b(
// CHECK:         call void @_Block_object_assign({{.*}}, i32 3)
// CHECK:         call void @_Block_object_assign({{.*}}, i32 7)
// CHECK-NEXT:    ret void
// CHECK-LABEL: define linkonce_odr hidden void @__destroy_helper_block_8_32o40b(
// CHECK:         call void @_Block_object_dispose({{.*}}, i32 7)
// CHECK:         call void @_Block_object_dispose({{.*}}, i32 3)
void run(id object, void (^block)(void)) {
    __unsafe_unretained id unretained = object;
    take(^{ use(unretained, object, block); });
}

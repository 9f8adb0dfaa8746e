// A __block struct has a layout in its header, and moves by its move constructor.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id strong;
    __weak id weak;
} Pair;

// CHECK: %struct.__block_byref_pair = type { ptr, ptr, i32, i32, ptr, ptr, ptr, %struct.Pair }

void take(void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i32 301989888, ptr %byref.flags
// CHECK:         store ptr inttoptr (i64 257 to ptr), ptr %byref.layout
// CHECK:       call void @__move_constructor_8_8_s0_w8(ptr %dest-object, ptr %src-object)
// CHECK:       call void @__destructor_8_s0_w8(ptr %object)
void run(void) {
    __block Pair pair;
    take(^{ pair.weak = pair.strong; });
}

// A captured struct with strong fields is copied and destroyed by its own helpers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id key;
    int count;
} Entry;

void take(int (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         call void @__copy_constructor_8_8_s0_t8w4(ptr %block.captured, ptr %entry1)
// CHECK-NEXT:    call void @take(
// CHECK-NEXT:    call void @__destructor_8_s0(ptr %block.captured)
// CHECK-LABEL: define linkonce_odr hidden void @__copy_helper_block_8_32n11_8_8_s0_t8w4(
// CHECK:         call void @__copy_constructor_8_8_s0_t8w4(
// CHECK-LABEL: define linkonce_odr hidden void @__destroy_helper_block_8_32n4_8_s0(
// CHECK:         call void @__destructor_8_s0(
void run(void) {
    Entry entry;
    take(^{ return entry.count; });
}

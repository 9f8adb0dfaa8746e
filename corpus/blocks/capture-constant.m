// A const variable with a constant initialiser is not stored in the block, which can then be global.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(const int *);

// CHECK-LABEL: define void @run(
// CHECK:         call void @take(ptr noundef @__block_literal_global)
// CHECK-LABEL: define internal void @__run_block_invoke(
// CHECK:         store i32 7, ptr %block.captured-const, align 4
// CHECK-NEXT:    call void @use(ptr noundef %block.captured-const)
void run(void) {
    const int limit = 7;
    take(^{ use(&limit); });
}

// noescape is part of a function's type. The other promises appear only on the definition.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -fblocks -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define void @promises(
// CHECK-SAME: ptr noundef captures(none) %block,
// CHECK-SAME: ptr noalias noundef %alone,
// CHECK-SAME: ptr noundef nonnull %present,
// CHECK-SAME: ptr noundef align 4 dereferenceable(12) %three)
void promises(__attribute__((noescape)) void (^block)(void), int *restrict alone,
              __attribute__((nonnull)) int *present, int three[static 3]) {
    // CHECK: call void @promises(ptr noundef captures(none) %0, ptr noundef %1, ptr noundef %2, ptr noundef %3)
    promises(block, alone, present, three);
}

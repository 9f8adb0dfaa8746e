// Mac Catalyst goes by iOS's versions, unless it is given its own.
// RUN: %clang_cc1 -triple arm64-apple-ios14-macabi -fobjc-arc -emit-llvm -o - %s | FileCheck %s

__attribute__((availability(ios, introduced = 17))) void later(void);
__attribute__((availability(ios, introduced = 17), availability(macCatalyst, introduced = 14)))
void already(void);

// CHECK-LABEL: define void @check(
// CHECK: @__isPlatformVersionAtLeast(i32 2, i32 17, i32 0, i32 0)
// CHECK: @__isPlatformVersionAtLeast(i32 2, i32 15, i32 0, i32 0)
void check(void) {
    if (@available(iOS 17, macOS 13, *))
        later();
    if (@available(macCatalyst 15, iOS 16, *))
        already();
}
// CHECK: declare extern_weak void @later(
// CHECK: declare void @already(

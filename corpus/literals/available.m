// @available asks the system, unless the deployment target already answers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,OLD

void modern(void);

// CHECK-LABEL: define void @check(
void check(void) {
    // CHECK: call i32 @__isPlatformVersionAtLeast(i32 1, i32 11, i32 2, i32 0)
    if (@available(macOS 11.2, iOS 14, *))
        modern();
    // CHECK: br i1 true
    if (@available(macOS 10.5, *))
        modern();
    // CHECK: br i1 true
    if (@available(iOS 14, *))
        modern();
}

// OLD: define linkonce hidden void @__clang_at_available_requires_core_foundation_framework()
// OLD: !{!"-framework", !"CoreFoundation"}

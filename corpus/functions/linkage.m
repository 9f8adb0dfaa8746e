// Attributes and flags decide a function's name, linkage and visibility.
// RUN: %clang_cc1 -triple arm64-apple-macosx11 -fvisibility=hidden -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,DARWIN
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -fvisibility=hidden -pic-level 2 -pic-is-pie -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ELF

// CHECK: @llvm.global_ctors = {{.*}} { i32 200, ptr @early, ptr null }
// DARWIN: @llvm.used = {{.*}} [ptr @kept]
// ELF: @llvm.compiler.used = {{.*}} [ptr @kept]

// DARWIN: define void @exported()
// ELF: define dso_local void @exported()
__attribute__((visibility("default"))) void exported(void) {}
// CHECK: define weak hidden void @replaceable()
__attribute__((weak)) void replaceable(void) {}
// CHECK: define internal void @kept()
__attribute__((used)) static void kept(void) {}

void renamed(void) __asm__("real_name");
void optional(void) __attribute__((weak));

// DARWIN: declare void @"\01real_name"()
// ELF: declare void @real_name()
// CHECK: declare extern_weak void @optional()
__attribute__((constructor(200))) static void early(void) {
    renamed();
    optional();
}

// Destructors are listed, or with Darwin's default flag registered by a constructor.
// RUN: %clang_cc1 -triple arm64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s --check-prefix=LIST
// RUN: %clang_cc1 -triple arm64-apple-macosx11 -fregister-global-dtors-with-atexit -emit-llvm -o - %s | FileCheck %s --check-prefix=ATEXIT

__attribute__((destructor)) static void last(void) {}
__attribute__((destructor(300))) static void later(void) {}

// LIST: @llvm.global_dtors = {{.*}} { i32 65535, ptr @last, ptr null }, {{.*}} { i32 300, ptr @later, ptr null }

// ATEXIT: define internal void @__GLOBAL_init_300()
// ATEXIT: call i32 @__cxa_atexit(ptr @later, ptr null, ptr @__dso_handle)
// ATEXIT: define internal void @__GLOBAL_init_65535()
// ATEXIT: call i32 @__cxa_atexit(ptr @last, ptr null, ptr @__dso_handle)

// Static and inline functions are emitted only if used: at the end, each before what it needs.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,O0 --implicit-check-not=@unused
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,O1 --implicit-check-not=@unused

static void unused(void) {}
static void inner(void) {}
static void outer(void) { inner(); }
inline void elsewhere(void) {}

void user(void) {
    outer();
    elsewhere();
}

// CHECK: define void @user()
// CHECK: define internal void @outer()
// O0: declare void @elsewhere()
// O1: define available_externally void @elsewhere()
// CHECK: define internal void @inner()

// `#pragma unused` changes nothing, whatever the variable is called.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -emit-llvm -o - %s | FileCheck %s

// CHECK:     @plain = global i32 2
// CHECK-NOT: @used
// CHECK:     @elsewhere = external global i32
// CHECK-NOT: @used
int plain = 2;
static int used = 3;
extern int elsewhere;
#pragma unused(plain, used, elsewhere)

int test(void) { return elsewhere; }

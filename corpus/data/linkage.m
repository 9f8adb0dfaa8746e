// A global's linkage follows from its declarations; a static one exists only if it is used.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fcommon -emit-llvm -o - %s | FileCheck %s --check-prefixes=COMMON

// CHECK:      @defined = global i32 1, align 4
// CHECK-NEXT: @overridable = weak constant i32 2, align 4
// CHECK-NEXT: @kept = internal global i32 3, section "__DATA,kept", align 4
// CHECK-NEXT: @optional = extern_weak global i32, align 4
// CHECK-NEXT: @table = external hidden constant [0 x i32], align 4
// CHECK-NEXT: @"\01other_name" = external global i32, align 4
// CHECK-NEXT: @wanted = internal global i32 5, align 4
// CHECK-NEXT: @tentative = global i32 0, align 32
// CHECK-NEXT: @llvm.used = appending global [1 x ptr] [ptr @kept]
// COMMON:     @tentative = common global i32 0, align 32
int tentative __attribute__((aligned(32)));
int defined = 1;
__attribute__((weak)) const int overridable = 2;
__attribute__((used, section("__DATA,kept"))) static int kept = 3;
static int unwanted = 4, wanted = 5;
extern int optional __attribute__((weak_import));
extern const int table[] __attribute__((visibility("hidden")));
extern int renamed __asm__("other_name");

int sum(void) { return optional + table[0] + renamed + wanted; }

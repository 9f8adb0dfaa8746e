// A flag tells the runtime when the result's address takes the place of the first argument.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,X86
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,ARM

typedef struct {
    long words[4];
} Large;

// X86: @__block_literal_global = {{.*}} i32 1879048192, i32 0
// ARM: @__block_literal_global = {{.*}} i32 1342177280, i32 0
// CHECK: define internal void @make_block_invoke(ptr {{.*}}sret(%struct.Large) align 8 %agg.result, ptr noundef %.block_descriptor)
Large (^make)(void) = ^{ return (Large){{1}}; };

// A block in the mangled name of a static variable takes its number from the count of global blocks.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

// CHECK-DAG: @before_block_invoke(
void (^before)() = ^{};

// CHECK-DAG: @_ZZZ5countvEUb0_E5calls =
void count() { ^{ static int calls; calls++; }(); }

// CHECK-DAG: @after_block_invoke_3(
void (^after)() = ^{};

// A block in a static local is named after the last global that had an initialiser.
// CHECK-DAG: @named_block_invoke{{.*}}(
int named = 1, left_zero;
void keep() { static void (^block)() = ^{}; }

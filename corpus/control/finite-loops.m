// C11 lets a loop be assumed to end unless its condition is constant. With -ffinite-loops only an
// empty endless loop may run for ever.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -std=gnu99 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NONE
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,VARIABLE
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -ffinite-loops -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ALL

int work(void);

// CHECK-LABEL: @variable(
// NONE-NOT: !llvm.loop
// VARIABLE: !llvm.loop
// ALL:      !llvm.loop
void variable(void) { while (work()) {} }

// CHECK-LABEL: @endless(
// NONE-NOT:     !llvm.loop
// VARIABLE-NOT: !llvm.loop
// ALL:          !llvm.loop
void endless(void) { while (1) work(); }

// CHECK-LABEL: @spinning(
// CHECK-NOT: !llvm.loop
void spinning(void) { for (;;) {} }

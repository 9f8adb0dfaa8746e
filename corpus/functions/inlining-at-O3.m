// -O3 inlines a function that is a little too large for -O2, whichever of them ran first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -O3 -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=INLINED
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -O2 -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=CALLED

#define ROUND x = x * 3 ^ x >> 5;
#define FOUR ROUND ROUND ROUND ROUND
int mix(int x) {
  FOUR FOUR FOUR FOUR FOUR FOUR ROUND ROUND
  return x;
}

// INLINED-LABEL: @caller(
// INLINED-NOT: call
// INLINED: ret i32
// CALLED-LABEL: @caller(
// CALLED: call i32 @mix(
int caller(int x) { return mix(x) + 1; }

// Alias information spells the boolean type as the standard does.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -O1 -std=gnu23 -emit-llvm -o - %s | FileCheck %s --check-prefix=C23
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -O1 -std=gnu17 -emit-llvm -o - %s | FileCheck %s --check-prefix=C17

// C23: !{!"p1 bool",
// C23: !{!"bool",
// C17: !{!"p1 _Bool",
// C17: !{!"_Bool",
void raise_flag(_Bool **flag) { **flag = 1; }

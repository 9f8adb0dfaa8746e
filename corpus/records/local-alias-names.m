// A pointer to a local struct is told from its namesakes by the code that declares it.
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fblocks -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

void owner(void) {
    { struct Node { int i; } *p = 0; }
    { struct Node { float f; } *p = 0; }
    ^{ struct Node { char c; } *p = 0; }();
}

// CHECK: !"p1 _ZTSZ5ownerE4Node"
// CHECK: !"p1 _ZTSZ5ownerE4Node_0"
// CHECK: !"p1 _ZTSZZ5ownerEUb_E4Node"

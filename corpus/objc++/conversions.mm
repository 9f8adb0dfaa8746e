// C++ tests what it converts to an enum over bool, and promotes a bit-field behind an assignment.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

enum class Switch : bool { off, on };

// CHECK-LABEL: define {{.*}}from_int
// CHECK: icmp ne i32 %0, 0
Switch from_int(int n) { return (Switch)n; }

// CHECK-LABEL: define {{.*}}from_bool
// CHECK: icmp ne i1 %loadedv, false
Switch from_bool(bool b) { return (Switch)b; }

// CHECK-LABEL: define {{.*}}from_two
// CHECK: ret i1 true
Switch from_two() { return (Switch)2; }

struct Bits { unsigned low : 3; };

// CHECK-LABEL: define {{.*}}halve
// CHECK: ashr i32
void halve(Bits *bits) { (bits->low = 6) >>= 1; }

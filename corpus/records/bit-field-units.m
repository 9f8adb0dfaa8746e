// Neighbouring bit-fields share one integer if it fits a register and overlaps nothing after it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: %clang_cc1 -triple i386-apple-ios9-simulator -fobjc-runtime=ios-9 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NARROW

// CHECK-DAG: %struct.Rounded = type { i32 }
struct Rounded { int a : 12, b : 12; } rounded;
// CHECK-DAG: %struct.Clipped = type { [3 x i8], i8 }
struct Clipped { int a : 12, b : 12; char next; } clipped;
// CHECK-DAG: %struct.Parted = type { i8, i8 }
struct Parted { char a : 3, : 0, b : 3; } parted;
// WIDE-DAG: %struct.Long = type { i64 }
// NARROW-DAG: %struct.Long = type { i32, i32 }
struct Long { int a : 32, b : 32; } long_one;

// CHECK-LABEL: @second(
// CHECK: %bf.load = load i24, ptr
// CHECK-NEXT: ashr i24 %bf.load, 12
int second(struct Clipped *c) { return c->b; }

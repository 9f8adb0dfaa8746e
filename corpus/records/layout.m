// An IR struct has explicit padding only where natural alignment would not supply it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s

// CHECK-DAG: %struct.Natural = type { i8, i32 }
struct Natural { char c; int i; } natural;
// CHECK-DAG: %struct.Packed = type <{ i8, i32 }>
struct __attribute__((packed)) Packed { char c; int i; } packed;
// CHECK-DAG: %struct.Aligned = type { i8, [7 x i8], i16, [6 x i8] }
struct Aligned { char c; _Alignas(8) short s; } aligned;
// CHECK-DAG: %struct.Hollow = type { i32 }
struct Hollow { struct {} nothing; int i; } hollow;
// CHECK-DAG: %union.Either = type { i32, [4 x i8] }
union Either { char bytes[5]; int i; } either;

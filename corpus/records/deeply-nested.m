// A struct that doubles at each of 30 levels is laid out in no time, bit-fields and packing too.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-pc-windows-msvc -fno-ident -x c -emit-llvm -o - %s \
// RUN:   | FileCheck %s --check-prefix=MSVC

#define TWICE(outer, inner) struct outer { struct inner first, second; };
#define FIVE(p, inner) \
    TWICE(p##1, inner) TWICE(p##2, p##1) TWICE(p##3, p##2) TWICE(p##4, p##3) TWICE(p##5, p##4)
struct Leaf { short value; };
FIVE(A, Leaf) FIVE(B, A5) FIVE(C, B5) FIVE(D, C5) FIVE(E, D5) FIVE(F, E5)

struct Top { char low : 7, high : 3, mark; struct F5 rest; double last; };
#pragma pack(2)
struct Packed { char mark; double number; struct F5 rest; };
#pragma pack()

// CHECK-DAG: %struct.Top = type { i16, i8, %struct.F5, double }
// CHECK-DAG: %struct.Packed = type <{ i8, i8, double, %struct.F5 }>
// CHECK-LABEL: define {{.*}} @sum(
// CHECK: %mark = getelementptr inbounds nuw %struct.Top, ptr %0, i32 0, i32 1
// CHECK: load double, ptr %number, align 2
double sum(struct Top *top, struct Packed *packed) { return top->mark + packed->number; }

// MSVC: %struct.Top = type { i8, i8, i8, %struct.F5, double }

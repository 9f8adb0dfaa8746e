// A struct goes wholly in registers or wholly on the stack. The address of a result takes one.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

typedef struct { long location, length; } Range;
typedef struct { double x, y, width, height; } Rect;

void fits(long, long, long, long, Range);
void spills(long, long, long, long, long, Range);
Rect displaced(long, long, long, long, Range);

// CHECK-LABEL: @caller(
void caller(Range r) {
    // CHECK: call void @fits({{.*}} i64 noundef 4, i64 %{{[0-9]+}}, i64 %{{[0-9]+}})
    fits(1, 2, 3, 4, r);
    // CHECK: call void @spills({{.*}} i64 noundef 5, ptr noundef byval(%struct.Range) align 8 %r)
    spills(1, 2, 3, 4, 5, r);
    // CHECK: call void @displaced(ptr {{.*}} sret(%struct.Rect) {{.*}} byval(%struct.Range)
    displaced(1, 2, 3, 4, r);
}

// On x86-64 each eightbyte of a small struct travels in the register that its fields call for.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-unknown-linux-gnu -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

typedef struct { double x, y; } Point;
typedef struct { float x, y, z; } Triple;
typedef struct { int tag; float weight; void *data; } Mixed;
typedef struct { char r, g, b; } Colour;
typedef struct { long double value; } Wide;

// CHECK-LABEL: { double, double } @point(double %p.coerce0, double %p.coerce1)
Point point(Point p) { return p; }

// The pair of registers is larger than the struct, so both ways go through a copy.
// CHECK-LABEL: { <2 x float>, float } @triple(<2 x float> %t.coerce0, float %t.coerce1)
// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %t, ptr align 4 %coerce, i64 12
// CHECK: load { <2 x float>, float }, ptr %retval.coerce
Triple triple(Triple t) { return t; }

// CHECK-LABEL: { i64, ptr } @mixed(i64 %m.coerce0, ptr %m.coerce1)
Mixed mixed(Mixed m) { return m; }

// CHECK-LABEL: i24 @colour(i24 %c.coerce)
Colour colour(Colour c) { return c; }

// CHECK-LABEL: x86_fp80 @wide(ptr noundef byval(%struct.Wide) align 16 %w)
Wide wide(Wide w) { return w; }

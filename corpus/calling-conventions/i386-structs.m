// On i386 a small struct of words is pushed field by field, and one of 1, 2, 4 or 8 bytes is
// returned in registers.
// RUN: %clang_cc1 -triple i386-apple-ios9-simulator -fobjc-runtime=ios-9 -emit-llvm -o - %s | FileCheck %s

typedef struct { int count; float scale; } Pair;
typedef struct { float value; } Single;
typedef struct { char r, g, b; } Colour;

// CHECK-LABEL: i64 @pair(i32 %p.0, float %p.1)
// CHECK: store i32 %p.0, ptr %count
// CHECK: store float %p.1, ptr %scale
Pair pair(Pair p) { return pair(p); }

// CHECK-LABEL: float @single(float %s.0)
Single single(Single s) { return s; }

// CHECK-LABEL: void @colour(ptr {{.*}} sret(%struct.Colour) align 1 %agg.result, ptr noundef byval(%struct.Colour) align 4 %c)
Colour colour(Colour c) { return c; }

// CHECK: !{i32 1, !"NumRegisterParameters", i32 0}

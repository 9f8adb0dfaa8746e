// What C++ takes for a constant is not what C does.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

// What is left out of an array is initialised from empty braces, and a union's padding is not.
// CHECK: @cells = {{.*}} { i8 1, [3 x i8] undef }, {{.*}} { i8 0, [3 x i8] undef }]
union Cell { char small; int large; } cells[2] = {{1}};

// A constructor might write a const struct that is defined elsewhere.
// CHECK: @origin = external global
struct Point { int x; };
extern const Point origin;
int left() { return origin.x; }

// CHECK-LABEL: define internal {{.*}}overflowed{{.*}}_block_invoke(
// CHECK: %block.captured-const = alloca
int overflowed() {
    const int n = 2147483647 + 1;
    return ^{ return n; }();
}

// CHECK-LABEL: define {{.*}}uncaptured
// CHECK-NOT: __block_byref
// CHECK: ret i32
int uncaptured() {
    __block const int n = 1;
    return ^{ return n; }();
}

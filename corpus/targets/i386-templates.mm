// On i386 a struct that C could have declared is passed as its fields, even if it is a template's
// instance. One with a method, or that is a member of an instance, is passed whole.
// RUN: %clang_cc1 -triple i386-apple-ios9-simulator -fobjc-runtime=ios-9 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

template <class T> struct Pair { T first, second; };
template <class T> struct Range {
    struct Bounds { T low, high; };
    T start, length;
    T end();
};

// CHECK: define void @_Z4take4PairIiE(i32 %pair.0, i32 %pair.1)
void take(Pair<int> pair) {}
// CHECK: define void @_Z4take5RangeIiE(ptr noundef byval(
void take(Range<int> range) {}
// CHECK: define void @_Z4takeN5RangeIiE6BoundsE(ptr noundef byval(
void take(Range<int>::Bounds bounds) {}

// From C++20 a left shift cannot overflow, and from C++23 a returned variable is an xvalue.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -std=c++23 -fvisibility-inlines-hidden -emit-llvm -o - %s | FileCheck %s

inline int one() { return 1; }

// CHECK-LABEL: define {{.*}}shifted
// CHECK-NOT: br
// CHECK: define linkonce_odr hidden {{.*}}one
int shifted() {
    if (-1 << 1)
        return one();
    return 0;
}

// CHECK-LABEL: define {{.*}}same
// CHECK-NOT: objc.release
// CHECK: ret ptr
int *same(int *p) { return p; }

// A member of a literal that owns objects folds, but the literal is still made and destroyed.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++98 -fobjc-arc -w -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++23 -fobjc-arc -w -emit-llvm -o - %s | FileCheck %s

struct Plain {
    int number;
};
struct Owner {
    id item;
    int number;
};

// CHECK-LABEL: define {{.*}}@_Z6listedv
// CHECK-COUNT-2: store i32 3,
// CHECK-NEXT: call void @_ZN5OwnerD1Ev
void listed() { Plain plain = {(Owner){0, 3}.number}; }

// CHECK-LABEL: define {{.*}}@_Z8expectedv
// CHECK: call void @_ZN5OwnerD1Ev
long expected() { return __builtin_expect(!(Owner){0}.item, 0); }

// The runtime constructs and destroys ivars through two hidden methods.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// References and objects pass through messages too.
// CHECK-LABEL: define {{.*}}.cxx_destruct
// CHECK: @_ZN1OD1Ev
// CHECK: @_ZN1BD1Ev
// CHECK-LABEL: define {{.*}}.cxx_construct
// CHECK: @_ZN1BC1Ev
// CHECK: @_ZN1OC1Ev
@interface I {
    B b;
    O o;
    n::P p;
}
- (int &)r:(const B &)b;
- (B)v:(O)o;
@end
@implementation I
- (int &)r:(const B &)x {
    return b.i;
}
- (B)v:(O)y {
    [self r:b] = 1;
    return [self v:o];
}
@end

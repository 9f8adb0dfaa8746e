// arcrepro-update: format=2 level=arc wrote=u0e21qvd4lx4jabqvd4lba0uoqvd4lp90apqvd4lj2kh8qvd4lrmj20qvd4lejecmqvd4llnj0pqvd4lejecmqvd4lntueqqvd4l5mmqxqvd4lvn3utqvd4lp90apqvd4lllpasqvd4liaumpqvd4lpkmkpqvd4lp90apqvd4lejecmqvd4l65uj7qvd4l0y2xaqvd4lejecmqvd4lavgctqvd4lrmj20qvd4lck7hdqvd4lejecmqvd4l65uj7qvd4lml0jrsjla69r18v78cn69r18vygu1x9r18vagltk0l0oaczsia64dvvczsiaxjg8tczsiacwvxj868ypi1sr33pz1qi1sr3htlw2i1sr3t8y57i97zf7jde4bk5gz7jde4y11057jde4tno266myit60spubrupj60spuw8h79xo1xsig7s8c2dl6ig7s8piehz7adn4ikzeku2skfikzeksjiufikzekqvjg9h37cf3dka1fiadc3dka19ymkr3dka1r663v
// On 32-bit targets classes are passed and thrown by the same rules.
// RUN: %clang_cc1 -triple armv7-apple-ios9 -fobjc-runtime=ios-9 -std=c++11 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define {{.*}}@_Z1fi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1WC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z1g1S1W3Own1E1F(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z1k1E(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z2ffv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z2eev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znam(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1WD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
#include "Inputs/owners.h"

// Constructors return their object.
// CHECK-LABEL: define {{.*}}@_ZN1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1WC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1WC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1WD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN1WD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1WC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct S {
    id a;
};
// CHECK-LABEL: define {{.*}}@_ZN1WD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[W:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct W {
    __weak id w;
};
struct E {};
struct F {
    float f;
};
S g(S, W, Own, E, F);
Own k(E);
F ff();
E ee();
void f(int n) {
    g(S(), W(), Own(), E(), F());
    k(E());
    ff();
    ee();
    static Own o;
    delete[] new Own[n];
}

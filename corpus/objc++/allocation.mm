// `new` and `delete` call the global operators, and static objects are initialised once.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// `delete` destroys, and then frees with the size.
// CHECK-LABEL: define {{.*}}@_ZN7objects
// CHECK: @_Znwm(i64 noundef 4)
// CHECK: @_ZN1BD1Ev
// CHECK: @_ZdlPvm
namespace objects {
void f() {
    delete new B;
    B *p = new B(1);
    p->~B();
    new int;
    new int(3);
    new int();
    new O();
    new O;
    new n::P();
}
}

// An array that needs destroying records its length.
// CHECK-LABEL: define {{.*}}@_ZN7cookies
// CHECK: @_Znam
// CHECK: store i64 3,
// CHECK: @_ZdaPvm
namespace cookies {
void f(B *p, int *q, __strong id *s) {
    new B[3];
    delete[] p;
    new int[4];
    delete[] q;
    new __strong id[2];
    delete[] s;
    delete s;
    delete q;
}
}

// A pseudo-destructor ends what ARC manages.
// CHECK-LABEL: define {{.*}}@_ZN6pseudo
// CHECK: @llvm.objc.release
// CHECK: @llvm.objc.destroyWeak
namespace pseudo {
void f(__strong id *p, __weak id *w) {
    p->~id();
    (*w).~id();
    typedef int T;
    T t;
    t.~T();
}
}

// A static local is initialised under a guard.
// CHECK-LABEL: define {{.*}}@_ZN7guarded
// CHECK: @__cxa_guard_acquire
// CHECK: @__cxa_guard_release
// CHECK: @__cxa_atexit
namespace guarded {
void f() {
    static id z = get();
    static B b;
    static const int n = lv();
    static int c = 3;
    use(z);
}
}

// Every unit that has an inline function shares its static locals, and their guards.
// CHECK-LABEL: define linkonce_odr {{.*}}@_ZN6shared1gEv
// CHECK: @__cxa_guard_acquire(ptr @_ZGVZN6shared1gEvE1b)
namespace shared {
inline B &g() {
    static B b;
    return b;
}
void f() { g(); }
}

// Globals are initialised before main, inside a pool.
// CHECK-LABEL: define internal void @_GLOBAL__sub_I_allocation.mm
// CHECK: @llvm.objc.autoreleasePoolPush
// CHECK: @__cxx_global_var_init()
namespace globals {
id g = get();
B gb;
const int ci = lv();
int &r = lv();
static B sb(2);
int u() { return ci + r; }
}

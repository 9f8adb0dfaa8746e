// A lambda is a class with a field for each capture.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// Written captures come in their order.
// CHECK-LABEL: define {{.*}}@_ZN7written
// CHECK: @llvm.objc.retain
// CHECK: store ptr %n.addr
// CHECK: @_ZN1BC1ERKS_
namespace written {
void f(id x, int n) {
    B b;
    auto l = [x, &n, b](int a) {
        use(x);
        n = a + b.i;
    };
    l(1);
}
}

// The others come by first use.
// CHECK-LABEL: define {{.*}}@_ZN7implied
// CHECK: @llvm.objc.copyWeak
// CHECK: @llvm.objc.retain
namespace implied {
void f(id x, __weak id w) {
    auto a = [=] {
        use(w);
        use(x);
    };
    auto b = [&] {
        x = get();
        return w;
    };
    b();
    a();
    auto c = a;
    c();
}
}

// `this` is captured as a pointer.
// CHECK-LABEL: define {{.*}}@_ZN7members
// CHECK: store ptr %this1
// CHECK: $_0clEv
// CHECK: $_1clEv
namespace members {
struct A {
    int i;
    void m(id x);
};
void A::m(id x) {
    [=] {
        use(x);
        i++;
        m(0);
    }();
    [this] { return i; }();
}
}

// Each has its own instantiation.
// CHECK-LABEL: define {{.*}}@_ZN6passed
// CHECK: 4callIZNS_1f
// CHECK: 3fwdIZNS_1f
namespace passed {
template <class F> void call(F f) { f(); }
template <class F> void fwd(F &&f) { f(); }
void f(id x) {
    call([x] { use(x); });
    fwd([&] { use(x); });
    call([] {});
}
}

// One without captures converts to a function.
// CHECK-LABEL: define {{.*}}@_ZN8pointers
// CHECK: $_0cvPFviEEv
namespace pointers {
void f() {
    void (*p)(int) = [](int) {};
    id (*q)(id) = [](id x) { return x; };
    void (*r)(W) = [](W) {};
    p(1);
}
}

// A capture may have an initialiser.
// CHECK-LABEL: define {{.*}}@_ZN11initialised
// CHECK: @_Z3getv
// CHECK: @_Z2lvv
namespace initialised {
void f(id x) {
    auto l = [y = x, z = get(), k = lv()]() mutable {
        y = z;
        k++;
    };
    l();
}
}

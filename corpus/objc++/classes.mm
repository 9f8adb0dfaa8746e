// Objects are constructed, copied, passed and destroyed as the Itanium ABI says.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// A variable that every return names lives in the return slot.
// CHECK-LABEL: define {{.*}}@_ZN8in_place
// CHECK: @_Z2mkv({{.*}} %agg.result)
// CHECK: nrvo.skipdtor
namespace in_place {
B f() {
    B b(1);
    B c = mk();
    tk(b);
    tk(B(2));
    b.m();
    use(b);
    b + c;
    b += lv();
    return c;
}
}

// Two candidates are both copied.
// CHECK-LABEL: define {{.*}}@_ZN6copied
// CHECK: @_ZN1BC1ERKS_({{.*}} %agg.result, {{.*}} %a)
namespace copied {
B f(bool c) {
    B a, b;
    if (c)
        return a;
    return b;
}
}

// A base at the start needs no adjustment.
// CHECK-LABEL: define {{.*}}@_ZN5bases
// CHECK: @_ZNK1B1mEv({{.*}} %d)
namespace bases {
void f(D d) {
    d.m();
    D e(d);
    B *p = &d;
    rb(d);
    d.i = 2;
    D *q = &d;
    q->i++;
    q->m();
    D z(0);
}
}

// ARC makes the implicit members non-trivial.
// CHECK-LABEL: define {{.*}}@_ZN8implicit
// CHECK: @_ZN1SC1ERKS_
// CHECK: @_ZN1SaSERKS_
// CHECK: @_ZN1SC1EOS_
// CHECK: @_ZN1SaSEOS_
namespace implicit {
void f(S s) {
    S u = s;
    u = s;
    ts(S());
    ts(u);
    S v = std::move(s);
    v = std::move(u);
}
}

// Trivial copies are made in place.
// CHECK-LABEL: define {{.*}}@_ZN7trivial
// CHECK: @llvm.memcpy
namespace trivial {
void f(E e, n::P p) {
    te(e);
    te(E());
    E z;
    n::P q = p;
    q = p;
    n::P r = n::P();
    n::P s = {1};
}
}

// A class with a weak field stays in memory, and the callee destroys it.
// CHECK-LABEL: define {{.*}}@_ZN4weak
// CHECK: %a.indirect_addr
// CHECK: @_ZN1WD1Ev({{.*}} %a)
namespace weak {
W f(W a) {
    tw(a);
    W b;
    b = a;
    return b;
}
}

// One with a strong field travels in registers.
// CHECK-LABEL: define {{.*}}@_ZN6strong
// CHECK-SAME: %a.coerce
// CHECK: @_ZN1OD1Ev({{.*}} %a)
namespace strong {
O f(O a) {
    to(a);
    to(mo());
    O b = mo();
    mo();
    use(mo().o);
    return a;
}
}

// Each arm destroys what it made.
// CHECK-LABEL: define {{.*}}@_ZN7choices
// CHECK: cleanup.action
namespace choices {
void f(bool c) {
    rb(c ? B(1) : B(2));
    B x = c ? mk() : B();
    c ? mk() : mk();
    c &&mk().m();
}
}

// Arrays are built forwards and destroyed backwards.
// CHECK-LABEL: define {{.*}}@_ZN6arrays
// CHECK: arrayctor.loop:
// CHECK: arraydestroy.body:
namespace arrays {
void f() {
    B a[3];
    O o[2];
    B m[2][2];
    use(0);
}
}

// The base variant initialises members in order; a delegating constructor leaves that to another.
// CHECK-LABEL: define {{.*}}@_ZN7members
// CHECK: store i32 4, ptr %v
// CHECK: @_ZN1BC1Eii
namespace members {
struct A {
    A(int);
    A();
    ~A();
    int v = 4;
    id o = get();
    B b;
    int &r;
    void m();
};
A::A(int x) : b(x), r(lv()) {
    if (x)
        return;
    use(o);
}
A::A() : A(1) { use(0); }
A::~A() { use(o); }
void A::m() {
    v = r;
    this->m();
}
}

// The complete variant hands consumed arguments on.
// CHECK-LABEL: define {{.*}}@_ZN10forwarding
// CHECK: store ptr null, ptr %x.addr
// CHECK: @_ZN10forwarding1AC2
namespace forwarding {
struct A {
    A(__attribute__((ns_consumed)) id, O, W, B, int &);
};
A::A(__attribute__((ns_consumed)) id x, O, W, B, int &) {}
}

// An assignment spares the tail padding, which a derived class uses.
// CHECK-LABEL: define {{.*}}@_ZN7padding
// CHECK: @llvm.memcpy{{.*}} i64 5,
namespace padding {
struct X {
    int a;
    char c;
    X();
};
struct Y : X {
    char d;
};
struct Z : n::P, O {
    int q() { return x + !o; }
};
void f(Y y, Y &y2, Z *z, X &x, X &x2) {
    y.d = y.c;
    y2 = y;
    x = x2;
    z->q();
    use(z->o);
    Z k = *z;
}
}

// A destructor may throw.
// CHECK-LABEL: define {{.*}}@_ZN8throwing
// CHECK: @_ZN8throwing1TD1Ev
namespace throwing {
struct T {
    ~T() noexcept(false);
};
void f() {
    T a;
    T b;
    use(0);
}
}

// Arrays in a class are copied element by element.
// CHECK-LABEL: define {{.*}}@_ZN8elements
// CHECK: @_ZN8elements1MC1ERKS0_
namespace elements {
struct M {
    B b[2];
    int c[3];
    __weak id w[2][2];
};
void f(M &m) {
    M k(m);
    M j;
}
}

// So are bases and members assigned.
// CHECK-LABEL: define {{.*}}@_ZN8assigned
// CHECK: @_ZN8assigned1FaSERKS0_
namespace assigned {
struct A {
    id o;
    __weak id w;
    B b;
    int x, y;
};
struct F : A {
    int z[4];
};
void f(F &a, F &b) { a = b; }
}

// A special member that is declared, even as defaulted, keeps a class with a strong field in memory.
// CHECK-LABEL: define {{.*}}@_ZN8declared1f
// CHECK-SAME: (ptr noundef %a)
namespace declared {
struct A {
    id o;
    A(const A &) = default;
};
void f(A a) {}
}

// An inherited constructor passes its arguments on.
// CHECK-LABEL: define {{.*}}@_ZN9inherited1f
// CHECK: @_ZN9inherited1CCI11BEii
namespace inherited {
struct C : B {
    using B::B;
    id o;
};
void f() { C c(1, 2); }
}

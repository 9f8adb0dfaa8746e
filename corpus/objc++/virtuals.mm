// Virtual functions, type information, pointers to members and allocation functions.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -O1 -disable-llvm-passes -mconstructor-aliases -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

namespace std {
class type_info {
  public:
    virtual ~type_info();
    const char *n;
};
} // namespace std
void use(id);
id make();
struct Big {
    id a;
    long b[4];
};
struct P {
    long a, b;
};
struct B {
    virtual id f(id);
    virtual ~B();
    int x;
    virtual Big big(Big);
};
struct C {
    virtual id g(id, int);
    virtual ~C() {}
    virtual P p(P);
    virtual int &r();
    virtual void operator()(int);
};

// A second base has a table of its own, whose entries are thunks.
// CHECK-LABEL: define {{.*}}@_ZThn16_N1D1gE
struct D : B, C {
    id g(id, int) override;
    id s;
    D();
    ~D();
    P p(P) override;
    int &r() override;
    virtual void extra() {}
};
id D::g(id a, int) { return s; }
D::D() : s(make()) {}
D::~D() { use(s); }
P D::p(P q) { return q; }
int &D::r() { return x; }

// Abstract, final and local classes, and those whose table has no one home.
struct Abs {
    virtual void m() = 0;
    virtual ~Abs() {}
    Abs() { use(0); }
    virtual void d() = delete;
};
struct Impl final : Abs {
    __weak id w;
    void m() override { use(w); }
};
struct Abs2 {
    virtual void m() = 0;
    virtual ~Abs2();
    Abs2();
};
Abs2::~Abs2() {}
Abs2::Abs2() {}
struct NP {
    int z;
};
struct Mixed : NP, B {
    id f(id x) override { return x; }
};
struct E0 {};
struct WithEmpty : E0 {
    virtual void k() {}
    char c;
};
struct Tail : WithEmpty {
    char d;
};
template <class T> struct TV {
    virtual T get() { return T(); }
    virtual ~TV() = default;
    T v;
};
template struct TV<long>;
extern template struct TV<short>;
namespace {
struct Anon : C {
    id g(id a, int) override { return a; }
};
} // namespace
struct Cov : B {
    virtual Cov *self();
};
struct Cov2 : Cov {
    Cov2 *self() override { return this; }
};

// Pointers to members, as constants and in use.
id (D::*pm)(id, int) = &D::g;
int B::*pd = &B::x;
int B::*pn;
id (B::*pz)(id);
id t(D *d, id (D::*p)(id, int), int B::*q, B *b) {
    d->*q = 1;
    if (p && q && p == pm && q != pd)
        delete dynamic_cast<C *>(b);
    (C *)d;
    static_cast<D *>((C *)d);
    p = nullptr;
    q = 0;
    return (d->*p)(0, 1);
}
void n(int n) {
    new D[n];
    new int[n]();
    delete[] new D[3];
}

// A call is direct where the class of the object is known.
// CHECK-LABEL: define {{.*}}@_Z5calls
// CHECK: %vtable = load
void calls(D &d, C *c, Impl *i, Abs &a) {
    d.f(0);
    d.g(0, 1);
    c->g(make(), 2);
    (*c)(1);
    i->m();
    a.m();
    d.B::f(0);
    D l;
    l.f(0);
    l.g(0, 1);
    ((C &)l).g(0, 0);
    static_cast<B *>(&l)->f(0);
    D().extra();
    c->r() = c->p(P()).a;
    d.big(Big());
}
void objs() {
    Impl i;
    Mixed m;
    Tail t;
    TV<id> v;
    v.get();
    TV<short> s;
    Anon a;
    Cov2 c;
    Impl j = i;
    j = i;
    Tail u = t;
    u = t;
}
void del(Abs *a, Impl *i, B *b) {
    delete a;
    delete i;
    b->~B();
    b->B::~B();
}

// A cast to a reference throws if it fails.
// CHECK-LABEL: define {{.*}}@_Z3dyn
// CHECK: @__dynamic_cast
// CHECK: @__cxa_bad_cast
void dyn(B &b, B *p) {
    dynamic_cast<D &>(b).extra();
    dynamic_cast<void *>(p);
    dynamic_cast<B *>((D *)p);
    static_cast<D &>(b).s = 0;
}
const void *ti(B *p, B &r, id x) {
    ti((B *)&typeid(*p), (B &)typeid(r), 0);
    ti((B *)&typeid(D), (B &)typeid(x), 0);
    return &typeid(NP);
}
struct H {
    id f();
    id g() __attribute__((ns_returns_retained));
    static int z;
    enum { K = 3 };
    static void sm();
};
void mp(H *h, H &r) {
    id (H::*a)() = &H::f;
    id x = (h->*a)();
    auto b = &H::g;
    (r.*b)();
    h->z = h->K;
    h->sm();
    (h->*&H::f)();
}

// A class has its own operators, unless `::` asks for the global ones.
// CHECK-LABEL: define {{.*}}@_Z3ownv
// CHECK: @_ZN3OwnnwEm
// CHECK: @_ZN3OwnnwEmi
// CHECK: @_Znwm
struct Own {
    void *operator new(unsigned long);
    void operator delete(void *, unsigned long);
    Own();
    ~Own();
    void *operator new(unsigned long, int) noexcept;
    void operator delete(void *, int);
    void *operator new[](unsigned long);
    void operator delete[](void *);
};
void own() {
    delete new Own;
    new (3) Own;
    ::new Own;
    delete[] new Own[2];
    operator delete(operator new(4));
    __builtin_operator_delete(__builtin_operator_new(2));
}
void loc() {
    struct L : Abs {
        void m() override {}
    };
    L l;
}

// Lists in braces that call constructors, bind references or make a std::initializer_list.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -std=c++23 -O1 -disable-llvm-passes -mconstructor-aliases -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

namespace std {
template <class E> class initializer_list {
    const E *b;
    decltype(sizeof 0) n;

  public:
    constexpr initializer_list() : b(0), n(0) {}
    const E *begin() const { return b; }
    const E *end() const { return b + n; }
};
} // namespace std
void use(id);
id get();
struct S {
    S();
    S(int);
    S(int, id);
    S(const S &);
    ~S();
    id x;
};
struct P {
    int a = 1, b = 2;
    id c = get();
};
struct Q {
    S s;
    int &r;
    const int &c;
    S t;
};
struct L {
    L(std::initializer_list<int>);
    L(std::initializer_list<id>, int);
};
void ti(std::initializer_list<int>), to(std::initializer_list<id>), ts(std::initializer_list<S>);

// Each item goes to a constructor.
// CHECK-LABEL: define {{.*}}@_Z1av
// CHECK-COUNT-2: @_ZN1SC1Ei
void a() { S l[] = {1, 2}; }
void b(S s) { S l[4] = {s, {1, get()}, {}}; }

// What is left out has its default.
// CHECK-LABEL: define {{.*}}@_Z1cv
// CHECK: store i32 2
// CHECK: @_Z3getv
void c() {
    P p = {3};
    P q{};
}
void d(int i) { Q q = {1, i, 2}; }
void e(int i) { ti({1, 2, i}); }
void e2(int i) {
    ti({1, 2});
    ti({});
}
void f(id x) { to({x, get()}); }
void g(S s) { ts({s, 1, {2, get()}}); }

// The array lasts as long as the variable.
// CHECK-LABEL: define {{.*}}@_Z1hP11objc_object
// CHECK: @_Z3useP11objc_object
// CHECK: arraydestroy.body
void h(id x) {
    std::initializer_list<id> l = {x, get()};
    use(x);
}
void j(id x) {
    L l{1, 2};
    L m = {{x}, 1};
}
void k(id x) {
    const S &s{1};
    int i;
    int &q{i};
    const S &t = {1, x};
}
S l(id x) { return {1, x}; }
std::initializer_list<id> gl = {get(), get()};
void n() { auto l = {get()}; }
struct M {
    id a{}, b{get()};
    S s{1};
    S t[2] = {1, 2};
    int i[2]{};
    M() {}
    M(int) : a{}, s{}, i{1} {}
};
void o() { M m, n(1); }
void p(S s) {
    S t{s};
    S u = {s};
    P p;
    P q{p};
}
bool q() { return noexcept(get()) || __is_pod(S); }
template <class... T> int r(T... t) {
    int a[] = {(use(t), 0)...};
    (use(t), ...);
    return sizeof...(T);
}
int s(id x) { return r(x, x); }

// A static array is destroyed by a function of its own.
// CHECK: define internal void @__cxx_global_array_dtor
S arr[2];
void t() { static S a[2]; }

// The members of an anonymous member count as the class's own.
struct U {
    union {
        int a;
        float b = 1;
    };
    struct {
        int d;
    };
    struct K {
        int k;
    } k, kk[2];
    S s;
    U() {}
    U(int) : a(1), d(2) {}
};
void u() { U a, b(1), c(a); }

// One arm of a choice may throw.
int v(int c, int &x) { return c ? x : throw 1; }
S w(int c) { return c ? S(1) : throw 1; }
struct B1 : S {
    ~B1() {}
};
struct B2 : S {
    ~B2();
};
B2::~B2() {}
void x() { B1 b; }

// C++23 moves from a variable that is returned.
id y(id x) { return x; }
id z() {
    id x = get();
    __weak id w = x;
    if (x)
        return w;
    return x;
}

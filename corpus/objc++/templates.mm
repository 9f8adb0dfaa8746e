// Instantiations, operators and constexpr functions are ordinary functions.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// Each set of arguments has a function.
// CHECK-LABEL: define {{.*}}@_ZN9functions
// CHECK: @_ZN9functions3id_IiEET_S1_
// CHECK: @_ZN9functions3numILi3EEEiv
namespace functions {
template <class T> T id_(T t) { return t; }
template <int N> int num() { return N; }
void f() {
    id_(1);
    id_(get());
    id_(mk());
    num<3>();
}
}

// A member is instantiated when it is used.
// CHECK-LABEL: define {{.*}}@_ZN7classes
// CHECK: @_ZN7classes1VIiE1zEv
namespace classes {
template <class T> struct V {
    T t;
    V(const T &x) : t(x) {}
    T &get();
    static int z() { return 1; }
    ~V() {}
};
template <class T> T &V<T>::get() { return t; }
void f(id x) {
    V<id> v(x);
    use(v.get());
    V<int> w(1);
    V<int>::z();
}
}

// std::forward is built in.
// CHECK-LABEL: define {{.*}}@_ZN5packs
// CHECK-NOT: forward
// CHECK: @_ZN5packs1p
namespace packs {
template <class... A> void p(A &&...a) {
    int x[] = {(use(std::forward<A>(a)), 0)...};
    ri(sizeof...(a));
}
void f(id x) { p(x, get()); }
}

// An operator is a call, and a constant member needs no symbol.
// CHECK-LABEL: define {{.*}}@_ZN9operators
// CHECK: @_ZN9operators1CC1Ei({{.*}} 3)
// CHECK: @_ZN9operatorsmi
namespace operators {
class C {
    int p;

public:
    static int n;
    static const int K = 3;
    C(int x) : p(x) {}
    friend int operator-(C a, C b) { return a.p - b.p; }
    bool operator!() const { return !p; }
};
int C::n = 2;
int f(C a) { return a - C(C::K) + C::n + !a; }
}

// A constexpr call folds only where a constant is wanted.
// CHECK-LABEL: define {{.*}}@_ZN9constants
// CHECK: store i32 9, ptr %k
// CHECK-NOT: br
// CHECK: @_ZN9constants2sqEi
namespace constants {
constexpr int sq(int x) { return x * x; }
int f(int a) {
    const int k = sq(3);
    if (sq(2) == 4)
        ri(k);
    return sq(a) + sq(2);
}
}

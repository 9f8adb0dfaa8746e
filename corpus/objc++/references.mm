// A reference is an address. A value that it binds to gets a temporary, which ARC manages.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// Only an lvalue of the same type is bound directly.
// CHECK-LABEL: define {{.*}}@_ZN6values
// CHECK: store i32 1, ptr %ref.tmp
// CHECK: @_Z2riRKi({{.*}} %a.addr)
namespace values {
void f(int a, long l) {
    ri(1);
    ri(a);
    ri(l);
    ri(a + 1);
    int j = lv();
    lv() = 3;
    lv();
}
}

// A change of ownership needs a temporary too.
// CHECK-LABEL: define {{.*}}@_ZN6owners
// CHECK: @llvm.objc.initWeak(ptr %ref.tmp
// CHECK: @llvm.objc.destroyWeak(ptr %ref.tmp
namespace owners {
void f(id x, __weak id w) {
    rs(get());
    rc(x);
    rc(get());
    rc(w);
    rw(x);
    rw(w);
    rc(0);
}
}

// The temporary lasts as long as a named reference.
// CHECK-LABEL: define {{.*}}@_ZN8extended
// CHECK: @_Z2riRKi
// CHECK: @llvm.objc.destroyWeak(ptr %ref.tmp
namespace extended {
void f(id x) {
    const __strong id &t = get();
    const __weak id &u = x;
    const __autoreleasing id &v = get();
    const int &i = 4;
    use(t);
    ri(i);
}
}

// An xvalue gives up its object.
// CHECK-LABEL: define {{.*}}@_ZN5moves
// CHECK: store ptr null
// CHECK: @llvm.objc.moveWeak
namespace moves {
void f(__strong id &r, __weak id &w) {
    id y = static_cast<__strong id &&>(r);
    id z = xv();
    y = std::move(z);
    __weak id v = std::move(w);
    use(std::move(r));
    r = w;
}
}

// A reference to a member keeps the whole temporary.
// CHECK-LABEL: define {{.*}}@_ZN5parts
// CHECK: @_Z2mkv({{.*}} %ref.tmp)
// CHECK: @_ZN1BD1Ev({{.*}} %ref.tmp)
namespace parts {
void f() {
    const B &r = mk();
    const int &i = mk().i;
    rb(r);
    rb(1);
    B();
    mk().m();
    int j = mk().i;
}
}

// The temporaries of default arguments belong to the call.
// CHECK-LABEL: define {{.*}}@_ZN8defaults
// CHECK: @_Z2lvv
// CHECK: @_ZN8defaults1d
// CHECK: @_ZN1BD1Ev
namespace defaults {
void d(int = lv(), const B & = B(), id = get());
void f() {
    d();
    d(1);
}
}

// Adding qualifiers makes no copy.
// CHECK-LABEL: define {{.*}}@_ZN5casts
// CHECK: store ptr %s.addr, ptr %r
namespace casts {
void f(int (&a)[3], const char *s) {
    a[1] = 2;
    const char *const &r = s;
    const int (&c)[3] = a;
    long l = long(a[0]) + static_cast<long>(c[1]);
    (void)const_cast<char *>(s);
    (void)reinterpret_cast<long>(s);
    use(id());
}
}

// An assignment that names a bit-field does not read it back.
// CHECK-LABEL: define {{.*}}@_ZN4bits1f
// CHECK-NOT: bf.result
// CHECK: ret void
namespace bits {
struct F {
    int a : 3;
};
void f(F &s, int k) { s.a = k; }
}

// A block copies a C++ object with its constructor, and keeps a reference or `this` as an address.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// The literal and its copy helper both construct.
// CHECK-LABEL: define {{.*}}@_ZN7objects
// CHECK: @_ZN1BC1ERKS_({{.*}} %block.captured
namespace objects {
void f(id x, __weak id w) {
    B b;
    O o;
    later(^{
      use(x);
      use(w);
      b.m();
      use(o.o);
    });
}
}

// A reference is not followed.
// CHECK-LABEL: define {{.*}}@_ZN10references
// CHECK: store ptr {{.*}}, ptr %block.captured
namespace references {
void f(int &r, const B &c) {
    later(^{
      r++;
      c.m();
      later(^{
        ri(r);
      });
    });
}
}

// `this` is the first capture.
// CHECK-LABEL: define {{.*}}@_ZN7members
// CHECK: %block.captured-this.addr
namespace members {
struct A {
    int i;
    id o;
    void m(int k);
};
void A::m(int k) {
    later(^{
      i = k;
      later(^{
        use(o);
        m(1);
      });
    });
}
}

// A __block object always has helpers.
// CHECK-LABEL: define {{.*}}@_ZN6shared
// CHECK: %byref.copyHelper
namespace shared {
void f() {
    __block B b;
    __block O o;
    __block n::P p;
    later(^{
      b.i = 1;
      o.o = 0;
      p.x = 2;
    });
}
}

// A class may need only one of the helpers.
// CHECK-LABEL: define {{.*}}@_ZN5roles
// CHECK: @"__block_descriptor_
namespace roles {
struct T {
    ~T();
    int i;
};
struct U {
    U(const U &);
    id o;
};
void f(U &v, n::P p, D d) {
    T t;
    const U u = v;
    later(^{
      ri(t.i + p.x);
      use(u.o);
      later(^{
        d.m();
        ri(t.i);
      });
    });
}
}

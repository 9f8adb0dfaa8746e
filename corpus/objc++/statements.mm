// `try`, `throw`, range-based loops and declarations in conditions.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -O1 -disable-llvm-passes -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -std=c++14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// The landing pad lists what the handlers catch.
// CHECK-LABEL: define {{.*}}@_ZN8handlers
// CHECK: catch ptr @_ZTIi
// CHECK-NEXT: catch ptr @_ZTIPKc
// CHECK-NEXT: catch ptr @_ZTI1B
// CHECK-NEXT: catch ptr null
namespace handlers {
void f() {
    try {
        use(0);
    } catch (int i) {
        ri(i);
    } catch (const char *s) {
    } catch (B &b) {
        throw;
    } catch (...) {
        use(0);
    }
}
}

// The object is built in place, and copied by a handler that takes it by value.
// CHECK-LABEL: define {{.*}}@_ZN6thrown
// CHECK: @__cxa_allocate_exception(i64 4)
// CHECK: @__cxa_throw(ptr %exception, ptr @_ZTI1B, ptr @_ZN1BD1Ev)
// CHECK: @__cxa_get_exception_ptr
namespace thrown {
void f(bool c) {
    try {
        B b;
        if (c)
            throw B(1);
        throw 3;
    } catch (B b) {
        b.m();
    } catch (n::P p) {
    } catch (D *d) {
        return;
    }
    use(0);
}
}

// An array is walked by pointers.
// CHECK-LABEL: define {{.*}}@_ZN6ranges
// CHECK: %__begin1
// CHECK: %__end1
namespace ranges {
void f() {
    int a[3];
    id o[2];
    for (int x : a)
        ri(x);
    for (auto &y : o) {
        if (cond())
            continue;
        if (cond())
            break;
        y = 0;
    }
    for (id z : o)
        use(z);
}
}

// The variable lasts for the statement, or for one pass of the loop.
// CHECK-LABEL: define {{.*}}@_ZN10conditions
// CHECK: while.exit:
namespace conditions {
void f() {
    if (id x = get())
        use(x);
    else
        use(0);
    while (id y = get()) {
        if (cond())
            break;
    }
    if (B b; b.i)
        return;
}
}

// An explicit instantiation is emitted where it stands.
// CHECK-LABEL: define {{.*}}@_ZN9instances
// CHECK: define weak_odr {{.*}}@_ZN9instances1tIiEEvT_
namespace instances {
template <class T> void t(T x) {
    later(^{
      (void)x;
    });
}
template void t<id>(id);
template void t(int);
template <class T> struct V {
    T v;
    V() {}
    void m() { v = 0; }
    void k();
};
template struct V<id>;
}

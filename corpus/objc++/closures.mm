// Lambdas that become blocks, nest, or are generic; and the variables of templates.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -O1 -disable-llvm-passes -mconstructor-aliases -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

void use(id);
id make();
void later(void (^)(void));
typedef id (^Blk)(id, int);
struct S {
    S(int);
    S(const S &);
    S(S &&);
    ~S();
    int v;
    void m();
};
template <class F> void take(F f) { f(); }
template <class F, class G> void two(F f, G g) {
    f();
    g();
}

// A lambda that is converted where it stands is copied into a block literal.
// CHECK-LABEL: define {{.*}}@_Z1aP11objc_object
// CHECK: %block.captured
void a(id x) {
    later([x] { use(x); });
    later([] {});
}
void b(id x) {
    S s(1);
    Blk k = [x, s](id y, int) { return y; };
    auto l = [=] { use(x); };
    later(l);
    void (^c)() = l;
}
Blk c(int n) {
    return [n](id y, int) { return y; };
}

// A generic lambda has a call operator for each use.
void d(id x) {
    auto g = [=](auto a) {
        use(x);
        return a;
    };
    g(1);
    g(x);
    id (*p)(int) = [](auto a) { return (id)0; };
    p(1);
}

// A block inside a lambda captures the lambda's field.
void e(id x) {
    [x] { [x] { use(x); }(); }();
    [&] {
        later(^{
          use(x);
        });
    }();
    [=] {
        later(^{
          use(x);
        });
    }();
    later(^{
      [=] { use(x); }();
      take([] {});
    });
    later(^{
      take([] {});
    });
}
void f(id x) {
    two([] {}, [x] {});
    take([x] { take([x] { use(x); }); });
}
void S::m() {
    [this] {
        later(^{
          v++;
        });
    }();
    later(^{
      [=] { v = 1; }();
    });
    later([this] { m(); });
}

// A constant is captured only if its address is needed.
void g() {
    const int n = 3;
    const double d = 2;
    [=] {
        int a[n];
        a[0] = n * d;
    }();
    [n] { return &n; }();
    [&] { take([&] { return &n; }); }();
}

// Lambdas in shared functions are shared too, and numbered apart.
inline void h(id x) {
    later([x] {});
    later(^{
      [] {}();
    });
    static id s = make();
}
void hh() { h(0); }
template <class T> void i(T x) {
    later([x] { use(x); });
    later(^{
      use(x);
    });
    [](T) {}(x);
}
void ii() { i(make()); }
__attribute__((objc_root_class))
@interface A {
    id iv;
}
@end
@implementation A
- (void)m {
    later([self] { use(self); });
    [=] { use(iv); }();
    take([&] { use(iv); });
}
- (void)n {
    take([] {});
    later(^{
      take([self] { use(self); });
    });
}
@end
auto gl = [] { use(0); };
void (^gb)() = [] {};
void j() { gl(); }
struct Big {
    id a;
    long b[4];
};
struct P {
    long a, b;
};
void k() {
    Big (^b)(Big) = [](Big x) { return x; };
    P (^p)(P) = [](P x) { return x; };
    S (*q)(S) = [](S s) { return s; };
    P (*r)() = [] { return P(); };
}

// A weak capture is copied as one.
// CHECK-LABEL: define {{.*}}@_Z1lP11objc_object
// CHECK: @llvm.objc.copyWeak
void l(__weak id w) {
    later([w] { use(w); });
    [w]() mutable { w = 0; }();
    [y = make(), &z = w] {
        use(y);
        use(z);
    }();
}

// Static members and variable templates.
template <class T> struct W {
    static T n;
    static const T k = 2;
    static constexpr double c = 1.5;
};
template <class T> T W<T>::n = 4;
template int W<int>::n;
template <class T> T vt = T(3);
template long vt<long>;
inline int iv = 2;
template <class T> constexpr T pi = T(3.5);
double m() {
    return W<long>::n + vt<char> + iv + W<int>::k + W<int>::c + pi<double> + *&W<char>::c;
}

// Properties and ivars of C++ classes and references.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-runtime=ios-15 -std=c++20 -O1 -disable-llvm-passes -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

void use(id);
struct N {
    N();
    N(const N &);
    N &operator=(const N &);
    ~N();
    int i;
};
struct O {
    id x;
};
struct T {
    int a, b;
    T();
};
struct V {
    V(const V &, int = 3);
    V();
    void operator=(V);
    long l;
};
struct D : T {
    virtual void m();
    char c;
    decltype(nullptr) n;
    wchar_t w;
};
template <class A, int I = 2, class B = A *> struct W {
    A a;
    B b;
};
struct H {
    W<int> *p;
};
struct E {};
struct F : E, T {
    float f;
};

// An encoding has the members of the bases, and the arguments of a template.
// CHECK-DAG: {W<id, 2, __strong id *>=
// CHECK-DAG: _vptr$D
@interface R
- (void)t;
+ (void)u;
@end
@interface A : R {
    W<id> w;
    D d;
    H *h;
    H hh;
    W<T, 3> *pw;
    F f;
    W<W<char>> ww;
}
@property N an;
@property N an2;
@property(nonatomic) N nn;
@property O ao;
@property(nonatomic) O no;
@property T at;
@property(nonatomic) T nt;
@property(nonatomic) V nv;
@property(nonatomic) const N &rn;
@property(nonatomic, readonly) N &mn;
@property(nonatomic) const T &rt;
@property(nonatomic) int &ri;
@property(nonatomic, readonly) int &ro;
- (N)objectAtIndexedSubscript:(int)i;
- (void)setObject:(const N &)n atIndexedSubscript:(int)i;
@end

// An atomic accessor copies in a helper, under the runtime's lock.
// CHECK: define internal void @__copy_helper_atomic_property_(
// CHECK: @_ZN1NC1ERKS_
@implementation A
@dynamic rn, rt;
- (void)t {
    [=] { [super t]; }();
    [&] {
        ^{
          [super t];
          (void)d.c;
          hh.p = 0;
        }();
    }();
}
+ (void)u {
    [=] { [super u]; }();
}
- (W<int> *)m:(W<int>)a with:(const D &)d in:(H *)h {
    return 0;
}
- (N)objectAtIndexedSubscript:(int)i {
    return N();
}
- (void)setObject:(const N &)n atIndexedSubscript:(int)i {
}
@end
N mk();
void tk(N);
void tr(const N &);

// Dot syntax passes and returns objects as a message does.
void a1(A *a) { N n = a.an; }
void a2(A *a, N n) { a.an = n; }
void a3(A *a) { a.an = mk(); }
void a4(A *a) {
    tk(a.an);
    tr(a.an);
    (void)a.an;
}
void a5(A *a) { a.an = a.nn; }
void a6(A *a, N n) {
    a.rn = n;
    a.rn = mk();
    tr(a.rn);
    N m = a.rn;
}
void a7(A *a, T t) {
    a.at = t;
    a.at = T();
    t = a.at = t;
    int i = a.at.a;
}

// A property without a setter is changed through the reference that it returns.
void a8(A *a) {
    a.ro = 1;
    a.ro++;
    int i = a.ro;
    a.ro += 2;
    a.mn = mk();
    a.mn.i = 2;
}
void a9(A *a, O o) {
    a.ao = o;
    o = a.ao;
    use(a.no.x);
    a.no = {a};
}
void b1(A *a, int i) { i = a.ri; }

// A thrown variable is moved from, and an object is thrown as @throw would.
// CHECK-LABEL: define {{.*}}@_Z2b2P1A
// CHECK: @objc_exception_throw
void b2(A *a) { throw a; }
int b3(int i) { return i ? 1 : throw 2; }
void b4(int i) { i ? throw 1 : (void)0; }

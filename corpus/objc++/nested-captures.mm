// What passes through several blocks and lambdas.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -O1 -disable-llvm-passes -mconstructor-aliases -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

void take(int (^)());
void use(id);
template <class T> void tk(T t) { t(); }
void a() {
    int i = 1;
    take([=] { return i; });
}
void b() {
    __block int i = 1;
    ^{
      [=] { return 1; }();
    }();
}

// The lambda retains what the block around it holds.
// CHECK-LABEL: define {{.*}}@___Z1cP11objc_object_block_invoke(
// CHECK: @llvm.objc.retain
void c(id x) {
    ^{
      [=] { use(x); }();
    }();
    ^{
      [x] { use(x); }();
    }();
    ^{
      [&] { use(x); }();
    }();
}
void d(id x) {
    [=] {
        ^{
          use(x);
        }();
    }();
    [&] {
        ^{
          use(x);
        }();
    }();
}

// An ivar captures self.
@interface A {
    id iv;
}
- (void)m;
@end
@implementation A
- (void)m {
    [=] { use(iv); }();
    [&] { [self m]; }();
    [self] { use(iv); }();
    ^{
      [=] { use(iv); }();
    }();
}
@end

// A member captures this.
struct S {
    int m;
    void f() {
        ^{
          [=] { return m; }();
        }();
        [this] {
            ^{
              m = 1;
            }();
        }();
    }
};
void e(S s) { s.f(); }
template <class T> void f(T x) {
    ^{
      [=] {
          (void)x;
          use(x);
      }();
    }();
    [=] {
        ^{
          use(x);
        }();
    }();
    [=] { [=] { use(x); }(); }();
}
void g(id x) { f(x); }
void h(int x, int y) {
    [=] {
        (void)sizeof(x);
        return y;
    }();
    [=] { [x] {}(); }();
}
void i(int &x) {
    [=] { return x; }();
    [&] { return x; }();
    ^{
      [=] { return x; }();
    }();
}
void j() {
    __block int x = 0;
    [&] { return 1; }();
    static int s;
    [=] { return s; }();
    int a[3] = {};
    [=] { return a[0]; }();
}

// The copy helper goes by the variable's type, so it has nothing to undo for a reference.
// CHECK-LABEL: define {{.*}}@_Z14copiedReferent
// CHECK: @llvm.objc.retain
void copiedReferent(__strong id &object) {
    [=] { ^{ (void)object; }(); }();
}

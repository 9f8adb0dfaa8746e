// With -mconstructor-aliases, uses of an inline constructor move to its variant for a base only at
// the end of the module. When optimising, an empty destructor is an alias of its base's.
// RUN: %clang_cc1 -triple x86_64-pc-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -fexceptions -fcxx-exceptions -mconstructor-aliases -emit-llvm -o - %s | FileCheck %s

void note();

struct Base { ~Base(); };
Base::~Base() { note(); }

// CHECK: @_ZN7DerivedD2Ev = unnamed_addr alias void (ptr), ptr @_ZN4BaseD2Ev
// CHECK: @_ZN7DerivedD1Ev = unnamed_addr alias void (ptr), ptr @_ZN7DerivedD2Ev
struct Derived : Base { ~Derived(); };
Derived::~Derived() {}

// So a caller does not learn that the constructor cannot throw, though it is emitted first.
struct Light { Light() {} };
void early() { Light light; }

// CHECK-LABEL: define {{.*}}@_Z4latev(
// CHECK: invoke void @_ZN5LightC2Ev(
inline void late() {
    Base base;
    Light light;
}
void caller() { late(); }

// The base's variant then stands where the other was first used, not where it was itself.
// RUN: %clang_cc1 -triple x86_64-pc-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -mconstructor-aliases -emit-llvm -o - %s | FileCheck %s --check-prefix=ORDER
// ORDER: define {{.*}}@_ZN5OuterC2Ev(
// ORDER: define {{.*}}@_Z5wholev(
// ORDER: define {{.*}}@_ZN5InnerC2Ev(
// ORDER: define {{.*}}@_Z4lastv(
struct Inner { Inner() {} };
struct Outer : Inner { Outer(); };
Outer::Outer() {}
void whole() { Inner inner; }
void last() {}

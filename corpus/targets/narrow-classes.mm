// On a 32-bit target a thunk moves its result by a 64-bit offset, while a base is cleared with a
// size of 32 bits.
// RUN: %clang_cc1 -triple arm64_32-apple-watchos10 -fobjc-runtime=watchos-10 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

struct First { virtual void first(); };
struct Second { virtual Second *copy(); };
struct Both : First, Second { Both *copy() override; };

// CHECK-LABEL: define {{.*}}@_ZTchn4_h4_N4Both4copyEv(
// CHECK: getelementptr inbounds i8, ptr %{{.+}}, i32 -4
// CHECK: getelementptr inbounds i8, ptr %call, i64 4
Both *Both::copy() { return this; }

struct Plain { int count; };
struct Derived : Plain { Derived(); };

// CHECK-LABEL: define {{.*}}@_ZN7DerivedC2Ev(
// CHECK: call void @llvm.memset.p0.i32(ptr align 4 %{{.+}}, i8 0, i32 4, i1 false)
Derived::Derived() : Plain() {}

// Forms that look alike to libclang, and that differ in what is moved, kept or tested.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -w -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

// CHECK-LABEL: define {{.*}}@_Z7address
// CHECK: [[VALUE:%.*]] = load i32, ptr %number.addr
// CHECK-NEXT: ret i32 [[VALUE]]
int address(int number) { return *__builtin_addressof(number); }

// CHECK-LABEL: define {{.*}}@_Z9collapsed
// CHECK-COUNT-2: @llvm.objc.retain
typedef __strong id &Place;
void collapsed(id object) {
    id first = static_cast<Place &&>(object);
    id second = static_cast<decltype(static_cast<__strong id &&>(object)) &>(object);
}

// CHECK-LABEL: define {{.*}}@_Z9forwarded
// CHECK-NOT: @llvm.objc.retain
// CHECK: store ptr null
void forwarded(__strong id &&object) { id moved = static_cast<decltype(object)>(object); }

// CHECK-LABEL: define {{.*}}@_Z8extended
// CHECK: @_Z3use
// CHECK: @_ZN1OD1Ev
void extended() {
    const __strong id &kept = mo().*&O::o;
    use(kept);
}

// A base is never built in place.
// CHECK-LABEL: define {{.*}}@_Z4basev
// CHECK: @_ZN1BC1Eii(ptr {{.*}}%ref.tmp
// CHECK: @_ZN1BC2ERKS_
struct Derived : B {};
void base() { Derived whole{B(1)}; }

// CHECK-LABEL: define {{.*}}@_ZNK6Second4castEv
// CHECK: icmp eq ptr %this1, null
struct Second : n::P, O {
    O *cast() const;
};
O *Second::cast() const { return const_cast<Second *>(this); }

// CHECK-LABEL: define {{.*}}@_Z9defaultedv
// CHECK-NOT: memset{{.*}}i64 48
// CHECK: arrayinit
class Three {
    id a, b, c;

public:
    Three() = default;
};
void defaulted() { Three both[2]{}; }

// CHECK-LABEL: define {{.*}}@_Z6thrown
// CHECK: unreachable
// CHECK-EMPTY:
// CHECK-NEXT: throw.cont:
void thrown(id object) {
    B guard;
    use(cond() ? throw object : object);
}

// CHECK-LABEL: define {{.*}}@_Z9converted
// CHECK: @llvm.objc.retainAutoreleasedReturnValue
struct Handle {
    operator id() __attribute__((ns_returns_retained));
};
void converted(Handle &handle) { use(handle); }

// CHECK-LABEL: define {{.*}}@_ZThn8_N4Both4take
// CHECK-NOT: %retval
// CHECK: ret ptr
struct Left {
    virtual void first();
};
struct Right {
    virtual id take(O, __attribute__((ns_consumed)) id);
};
struct Both : Left, Right {
    id take(O, __attribute__((ns_consumed)) id);
};
id Both::take(O, __attribute__((ns_consumed)) id) { return 0; }

// CHECK-LABEL: define {{.*}}@_Z4name
// CHECK: @__cxa_guard_acquire
template <class T> id name() {
    static id text = @"name";
    return text;
}
template id name<int>();

// CHECK-LABEL: define {{.*}}@_ZN5TwinsC2Ev
// CHECK: @llvm.objc.retain
struct Twins {
    id first;
    id second = static_cast<__strong id &>(first);
};
Twins *twins() { return new Twins; }

// Choices, constants and implicit moves, where the value category decides what is emitted.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++23 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -emit-llvm -o - %s | FileCheck --check-prefix=CXX14 %s

#include "Inputs/owners.h"

struct Big {
    long a, b, c;
};
struct Slot {
    id item;
};
struct Shape {
    virtual id get();
};
@interface Box : NSObject {
  @public
    int count;
}
@property Slot slot;
@end
Big big();
Slot slot();
Box *box();

// An arm that only gains `const` is built in place.
// CHECK-LABEL: define{{.*}} @_Z11gains_const
// CHECK-NOT: ref.tmp
// CHECK: call void @_Z3bigv({{.*}} %agg.result)
Big gains_const(const Big &other) { return ask() ? big() : other; }

// From C++23 a `return` moves out of what an rvalue reference names.
// CHECK-LABEL: define{{.*}} @_Z5moves
// CHECK: store ptr null
// CHECK-NEXT: @llvm.objc.autoreleaseReturnValue
id moves(__strong id &&object) { return object; }

// CHECK-LABEL: define{{.*}} @_Z6throws
// CHECK: @__cxa_throw
// CHECK: ret ptr undef
int &throws(int &number) { return 0 ? number : throw 1; }

// Before C++17, each arm of a property's new value destroys what it built.
// CXX14-LABEL: define{{.*}} @_Z4sets
// CXX14-COUNT-2: load i1, ptr %cleanup.cond
void sets(Box *target, Slot other) { target.slot = ask() ? other : slot(); }

// A temporary with a destructor is no constant.
// CHECK-LABEL: define{{.*}} @_Z5reads
// CHECK: call void @_ZN4SlotD1Ev
void reads() {
    if (Slot{}.item)
        work();
}

// The object of an ivar is evaluated, as clang sees no side effect in it.
// CHECK-LABEL: define{{.*}} @_Z4asks
// CHECK: @llvm.is.constant
int asks() { return __builtin_constant_p(box()->count); }

// The class of a variable is known, even through a capture by reference.
// CHECK-LABEL: define{{.*}} @"_ZZ5calls
// CHECK: call {{.*}} @_ZN5Shape3getEv
void calls(Shape shape) {
    [&] { use(shape.get()); }();
}

// A const member of class type keeps an owner out of registers, so the caller destroys it.
// CHECK-LABEL: define{{.*}} @_Z5takes
// CHECK-NOT: D1Ev
// CHECK: ret void
struct Pinned {
    id object;
    const Big big;
};
void takes(Pinned) {}

// An instance has the header of its pattern, whatever macros are in it.
#define SAME(x) x
template <class T> void switches(T value) {
    switch (SAME(value)) {
    case 1: work();
    }
}
template void switches(int);

// If copying a block throws, the runtime takes back what it has copied.
// CHECK-LABEL: define{{.*}} @__copy_helper_block_
// CHECK: landingpad
// CHECK: @_Block_object_dispose(ptr %{{.*}}, i32 7)
void copies(void (^action)(), Own own) {
    ^{
      action();
      use(own.p);
    }();
}

// An empty pack asks for value-initialisation.
// CHECK-LABEL: define{{.*}} @_ZN5HoldsC2
// CHECK: @llvm.memset
struct Holds {
    Slot slot;
    template <class... A> Holds(A... arguments) : slot(arguments...) {}
};
void holds() { Holds object; }

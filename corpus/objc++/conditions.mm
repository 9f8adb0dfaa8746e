// arcrepro-update: format=2 level=arc wrote=xcagcrn4frbywcyrn4fr86w4irn4frxnno3rn4fr2aie6rn4frabsc7rn4frqq0w6rn4frxajn0rn4frabsc7rn4frqq0w6rn4frxvdayrn4fr5iz2orn4frxvdayrn4frabsc7rn4frbywcyrn4fr86w4irn4frflczirn4frhz8u5rn4frwdyocrn4fr2aie6rn4frhzjqwrn4frabsc7rn4frhzjqwrn4fr6rac6rn4friuzokrn4frwdyocrn4frabsc7rn4fr6rac6rn4frhzjqwrn4fry7c8jrn4frhzjqwrn4fra7vewrn4frenlwgge4d4zymi2ff99pzymi2e1y37zymi2syhk9zymi2hokxmzymi216vmdzymi26siw2zymi2q8jlbzymi2q8jlbzymi2e0fdhzymi2jhp9wkulsuarmla7u9xsarmlamtxpbarmlaj0nabarmla7zrjzarmlabt3o1armla7u9xsarmlar3o5qarmla69apaarmla7u9xsarmlar3o5qarmlalwec4armlacu2yxarmlapabsyarmla23srkarmla7u9xsarmla3ae9darmlaakzsnarmlapsvzoarmla7zrjzarmla69apaarmla7u9xsarmlar3o5qarmla7u9xsarmlar3o5qarmla23srkarmla7u9xsarmla1eltdarmla9qco5armla7u9xsarmla1eltdarmla0nwogiduzp0okesq86bz0okes1h4ou0okes84kps0okesznsls0okesgmm9znwe69zwcopusz82zwcop4co84zwcophnbh7b72codi4dbf6rirdi4dbilg9ckbffridqs0lgthnidqs0innzer75y9si7x20rnz5si7x2oous7si7x2elyx2si7x2u7s6esi7x284g6dsi7x2j2p5jsi7x2njzh1si7x2r0ramsi7x2xur4lsi7x2k8h2ksi7x27ernosi7x2r0ramsi7x2c76cksi7x24hdz7si7x2r0ramsi7x2c76cksi7x284g6dsi7x2j2p5jsi7x25pl02si7x20vrrlqtgdd5gyhw2i4h15gyhwpchqe
// What a condition declares lives until its statement ends, or its iteration.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++23 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/owners.h"

// Declarations and statements in the header.
namespace branches {
struct B {
    id p;
    explicit operator bool() const;
    operator int() const;
    ~B();
};
B get();
// CHECK-LABEL: define {{.*}}@_ZN8branches1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[X:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[Y:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN8branches3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZNK8branches1BcvbEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8branches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8branches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[Y]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8branches3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZNK8branches1BcvbEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[Y]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8branches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8branches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    if (id x = make())
        use(x);
    else
        work();
    if (work(); ask())
        work();
    if (id y = make(); B b = get())
        use(y);
    while (B b = get()) {
        if (ask())
            continue;
    }
}
} // namespace branches

// The same in a switch.
namespace switches {
struct B {
    id p;
    explicit operator bool() const;
    operator int() const;
    ~B();
};
B get();
// CHECK-LABEL: define {{.*}}@_ZN8switches1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8switches3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZNK8switches1BcviEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8switches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8switches1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    switch (int k = ask()) {
    case 1:
        work();
    }
    switch (Own o; o.n) {
    case 1:
        break;
    default:
        return;
    }
    switch (B b = get()) { case 0:; }
}
} // namespace switches

// And in both kinds of for loop.
namespace loops {
// CHECK-LABEL: define {{.*}}@_ZN5loops1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[X:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[A:[^ ,]+]], ptr %[[RANGE:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[ARRAYDECAY:[^ ,]+]], ptr %[[BEGIN:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[BEGIN_VAL:.+]] = load ptr, ptr %[[BEGIN]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[BEGIN_VAL_VAL:.+]] = load ptr, ptr %[[BEGIN_VAL]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[BEGIN_VAL_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[X:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN12consteval_if1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN12consteval_if1tIiEEiT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN12consteval_if1tIdEEiT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN12consteval_if1cEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[ADD:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    for (int i = 0; id x = make(); i++) {
        if (ask())
            continue;
        use(x);
    }
    id a[2];
    for (Own o; id x : a)
        use(x);
}
} // namespace loops

// Only the branch for run time has code.
namespace consteval_if {
// CHECK-LABEL: define {{.*}}@_ZN12consteval_if1tIiEEiT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[CALL]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN12consteval_if1tIdEEiT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 8
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
template <class T> int t(T x) {
    if constexpr (constexpr int k = sizeof(T); k > 4)
        return k;
    else
        return ^{
          if constexpr (sizeof(T) == 4)
              return 1;
          else
              return 2;
        }();
}
// CHECK-LABEL: define {{.*}}@_ZN12consteval_if1cEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 2
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
constexpr int c() {
    if consteval {
        return 1;
    } else {
        return 2;
    }
}
int f() { return t(1) + t(1.0) + c(); }
} // namespace consteval_if

// A range may have free functions for its ends.
namespace ranges {
namespace n {
struct R {
    ~R();
};
struct I {
    id operator*();
    I &operator++();
    ~I();
};
struct E {};
I begin(R &);
E end(R &);
bool operator!=(const I &, const E &);
R get();
} // namespace n
// CHECK-LABEL: define {{.*}}@_ZN6ranges1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6ranges1n3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN6ranges1n5beginERNS0_1RE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN6ranges1n3endERNS0_1RE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN6ranges1nneERKNS0_1IERKNS0_1EE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6ranges1n1ID1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6ranges1n1RD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN6ranges1n1IdeEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[X:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN6ranges1n1IppEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6ranges1n1ID1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6ranges1n1RD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@___ZN12consteval_if1tIiEEiT__block_invoke(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 1
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    for (id x : n::get())
        use(x);
}
} // namespace ranges

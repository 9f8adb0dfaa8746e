// arcrepro-update: format=2 level=arc wrote=b2fyjrnc7g85i7zrnc7g9se2srnc7g0tjj6rnc7grgyokrnc7gtd2d0rnc7gpb2iornc7gm2mxvrnc7g7rclrrnc7g9se2srnc7gonucnrnc7g9se2srnc7gwc2pdrnc7g9se2srnc7g31zmrrnc7g31zmrrnc7g0tjj6rnc7g5gf97rnc7g0tjj6rnc7g5gf97rnc7g31zmrrnc7gnk8cernc7g31zmrrnc7g31zmrrnc7g0tjj6rnc7g5gf97rnc7g0tjj6rnc7g5gf97rnc7g31zmrrnc7gqp6y6fxlzibwsaank6subwsaamscbebwsaa6vl56s6f5wny4rwlwgw8ny4rwx7romny4rwmvuxgsh6d89ikhoijrhw9ikhoc2axw9ikho0glvf9ikhopx7nn9ikho0glvf9ikho1nkrs9ikho1nkrs9ikhooje8p9ikho7k50t9ikho1nkrs9ikho1nkrs9ikhooje8p9ikhoif3d4nwo6za1n24uth1ka1n24lv57ca1n24iww3dxawg1geyrp9024rgeyrpjw7bpgeyrpg9oxq98laoozlzn8ls45ozlznjbnt6v9wbd5rmadvb0e75rmade7me25rmadkon9bkam7gairx1apnl4airx191461t0yll18a64a70zz18a64nbghd18a64jvfbm9gkt2pu791s3fccpu7913oqltpu7915l9p8
// A structured binding names part of a hidden variable, which alone owns anything.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++20 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define {{.*}}@_ZN5parts1fER3Pod(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN5parts3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[Q_VAL:.+]] = load ptr, ptr %[[Q_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[VAL:.+]] = load ptr, ptr %[[TMP:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[VAL:.+]] = load ptr, ptr %[[TMP]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[ARRAYIDX_VAL:.+]] = load ptr, ptr %[[ARRAYIDX:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[ARRAYIDX_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN5parts3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
#include "Inputs/owners.h"

// Fields and elements are named in place.
namespace parts {
// CHECK-LABEL: define {{.*}}@_ZN5parts1PC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN5parts1PD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN5parts1PD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_Z1f1T1U(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZNK1T3getILm0EEE3Ownv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZNK1T3getILm1EEE3Ownv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3getILm0EERU8__strongP11objc_objectR1U(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1UD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1UD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct P {
    id a;
    int b;
};
P get();
void f(Pod &q) {
    auto [a, b] = get();
    use(a);
    auto &[c, d] = q;
    c = d;
    id arr[2];
    auto [x, y] = arr;
    use(y);
    const auto &[m, n] = get();
    use(m);
    P ps[2];
    for (auto &[k, v] : ps)
        use(k);
}
} // namespace parts

// A class like a tuple binds a reference to the result of each `get`.
namespace std {
template <class T> struct tuple_size;
template <unsigned long I, class T> struct tuple_element;
} // namespace std
struct T {
    // CHECK-LABEL: define {{.*}}@_ZNK1T3getILm0EEE3Ownv(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@_ZNK1T3getILm1EEE3Ownv(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@_Z3getILm0EERU8__strongP11objc_objectR1U(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret ptr %[[A:.+]]
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    template <unsigned long I> Own get() const { return Own(); }
};
// CHECK-LABEL: define {{.*}}@_ZN1UD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1UD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN5parts1PC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN5parts1PD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1UD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct U {
    id a;
};
template <unsigned long I> __strong id &get(U &u) { return u.a; }
template <> struct std::tuple_size<T> {
    static const int value = 2;
};
template <unsigned long I> struct std::tuple_element<I, T> {
    using type = Own;
};
template <> struct std::tuple_size<U> {
    static const int value = 1;
};
template <unsigned long I> struct std::tuple_element<I, U> {
    using type = __strong id;
};
void f(T t, U u) {
    auto [a, b] = t;
    use(a.p);
    auto &[c] = u;
    use(c);
}

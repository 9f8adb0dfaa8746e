// arcrepro-update: format=2 level=arc wrote=u0e21qvd4lpkmkpqvd4logbgjqvd4lqfg42qvd4lwncksqvd4lpkmkpqvd4l5amryqvd4liqef1qvd4lwncksqvd4lfpcgmqvd4l5amryqvd4lpkmkpqvd4lwjoqoqvd4logbgjqvd4la72myqvd4ly1gwiqvd4lpkmkpqvd4l93bodqvd4lwxa2tqvd4logbgjqvd4lpixc6qvd4l2qm2dqvd4ly1gwiqvd4lw3i7sqvd4ltnoaqqvd4logbgjqvd4l0xvh4qvd4l1jn7uqvd4l93bodqvd4l93bodqvd4lwjoqoqvd4logbgjqvd4la72myqvd4l0y2xaqvd4liqef1qvd4lwncksqvd4l6nal8qvd4logbgjqvd4lqfg42qvd4lwncksqvd4l1jn7uqvd4l1jn7uqvd4lml0jr1mglzkosrxtdc4qkosrx113g3kosrx8904zkosrxjaibrprl0jrsd38fggqvrsd38gaimyo8qlr2xlqj5qyt72xlqjuv5qjuurx2duv1vdr828duv1vwbpxlduv1vogsilduv1vtv8trduv1vctx7pduv1v0qjisduv1v26noeduv1vsfbqfduv1vw2bopduv1v26noeduv1vsfbqfduv1vhcvhhwefcvu3arv08jn9u3arv2rk9yoapdiypt9nkcmueypt9nlt0fvypt9n24zleypt9nrxqzxypt9nj22keypt9nzueleypt9n8rk21aro6906o0l5ybqo06o0lkx8nw
// What `new` creates is initialised in order, and undone if that throws.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/owners.h"

// Arrays with lists, with lengths that vary, and with placement.
struct alignas(64) Al {
    id x;
};
void *operator new(unsigned long, int);
void operator delete(void *, int);
// CHECK-LABEL: define {{.*}}@_Z1fi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znam(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znam(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znwmi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znam(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.release(ptr %[[RETAINED]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znam(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znwm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL_2:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL_2]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[WEAK:.+]] = call ptr @llvm.objc.initWeak(ptr %[[CALL]], ptr %[[RETAINED]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.release(ptr %[[RETAINED]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[CALL]], ptr %[[G:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[G_VAL:.+]] = load ptr, ptr %[[G]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[G_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdlPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znwm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Znwm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdlPvi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdaPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdlPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdlPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1fEPU6__weakP11objc_objectPU8__strongS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9forwarded1cIU6__weakP11objc_objectJEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f(int n) {
    auto a = new id[n];
    delete[] a;
    auto b = new Own[n]();
    delete[] b;
    auto c = new (1) Own;
    auto d = new id[3]{make()};
    auto e = new int[n]{1, 2};
    auto g = new __weak id(make());
    delete g;
    auto h = new Pod{1, 2};
    auto i = new auto(make());
}

// An empty pack gives zero, and a nullptr_t is not read.
namespace forwarded {
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1cIU6__weakP11objc_objectJEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1gEPU6__weakP11objc_objectPU8__strongS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJDnEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9forwarded1cIU6__weakP11objc_objectJS3_EEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[REF_TMP:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJS3_EEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[REF_TMP]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[REF_TMP]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJDnEEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1cIU6__weakP11objc_objectJS3_EEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[P:[^ ,]+]], ptr %[[P_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[A:[^ ,]+]], ptr %[[A_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[P_VAL:.+]] = load ptr, ptr %[[P_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[A_VAL:.+]] = load ptr, ptr %[[A_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.moveWeak(ptr %[[P_VAL]], ptr %[[A_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9forwarded1cIU8__strongP11objc_objectJS3_EEEvPT_DpOT0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
template <class T, class... A> void c(T *p, A &&...a) {
    ::new ((void *)p) T(static_cast<A &&>(a)...);
}
void f(__weak id *w, __strong id *s) {
    c(w);
    c(s);
}
void g(__weak id *w, __strong id *s) {
    c(s, nullptr);
    c(w, static_cast<__weak id &&>(*w));
    c(s, make());
}
} // namespace forwarded

// arcrepro-update: format=2 level=arc wrote=s04dov3i8joi9sqv3i8joi9sqv3i8jz8juxv3i8jt3m4k641y16dnhog7p7f6dnhop2fjt6dnhoy06ja6dnhofbtte6t8hmffdbfjyz3cffdbf6x8w3i8eqtc42tyuq69cc42tyukxqi1q3yhq101173hwiq1011tyinuq1011knyq4q1011j54mn1q3yhq1011m2sd3q1011knyq4q1011j54mn1q3yhq101173hwiq1011tyinuq101177h6eq1011knyq4q1011j54mn1q3yhq1011s6819q1011p5cx1q1011tyinuq1011s6819q1011p5cx1q1011tyinuq1011knyq4q1011p5cx1q1011x3zd3q1011j54mn1q3yhq10119nzswq1011z97syq1011knyq4q1011j54mn1q3yhq1011v33k7q1011z97syq1011knyq4q10114eiqeq1011j54mnvfkb5z61ipmfze0z61ip6l4jnz61ipysf2w1q3yhq10119nzswq1011z97syq1011knyq4q1011j54mn1q3yhq101173hwiq1011tyinuq1011knyq4q1011j54mn1q3yhq1011cxo2sq1011s6819q1011p5cx1q1011tyinuq1011yf17oq1011knyq4q1011pil8dq1011j54mnpzojt97tgq167d897tgqfxd6497tgqc9gbx1q3yhq1011cxo2sq1011v33k7q1011z97syq1011yf17oq1011knyq4q1011pil8dq1011j54mn1q3yhq101173hwiq1011tyinuq1011knyq4q1011j54mng24bvg7lfpwmr0bg7lfpr0jaakizi0cihodgbzzecihodh14elcihod36liccihodp7fdccihodakb9pcihod3yrusijyohkg5qs8ktevkg5qs2f8qwkg5qsjkagkkxfojrxastb2m2lrxastpxn4grxastau2xkg3liqldcuc0yhk0ldcuc8p90jldcucmpt58ldcucz8xexldcucntwr8ldcuc5qruildcucrdjz921bnhzvo49a3z6yzvo493ts2lzvo49cl761zvo49ds5qezvo49n4yw9zvo499keyilpjbmaiqpwmqqw4aiqpw1cs2taiqpwa4bmnaiqpwzphpraiqpwnrln5aiqpwmqqw4aiqpwli3viaiqpw0uu24aiqpwnrln5aiqpwa4bmnaiqpwlw26taiqpw6wjiqaiqpw7edvgaiqpw7edvgaiqpwmp4ar47f6kanbgj8auoxanbgjlxmfdre3hjsrynxls1ohsrynx3ti7dsrynx2tzmssrynxtwuv4srynxywov7srynxv1x4qyq26mjy8a7d2dafjy8a7lfnsoa04v8dw27jb3n0ldw27j3xh66dw27jrnpczvk7nwjdhmrc52ltjdhmrpzq8zjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmrdc0qqjdhmruxr6cjdhmr4021hjdhmrwhisy
// A static reference keeps its temporary in a global.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define {{.*}}@__cxx_global_var_init(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
#include "Inputs/owners.h"

// The temporary is initialised as a constant if it can be.
namespace constants {
const int &a = 1;
const Pod &p = Pod{1, 2};
int &&m = 3;
struct H {
    const int &r, &s;
    int k;
} h = {4, ask(), ask()};
int gv;
int &gr = gv;
const int k = 2;
const int &kr = k;
// CHECK-LABEL: define {{.*}}@_ZN9constants1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@"_ZZN9constants1fEvENK3$_0clEv"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[ADD:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
int f() {
    static const int &c = 5;
    int &l = gv;
    const int &ck = k;
    // CHECK-LABEL: define {{.*}}@___ZN9constants1fEv_block_invoke(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret i32 %[[ADD:.+]]
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    return a + c + m + gr + kr + l + ck + ^{
      return l + ck;
    // CHECK-LABEL: define {{.*}}@"_ZZN9constants1fEvENK3$_0clEv"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret i32 %[[TMP:.+]]
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[WEAK:.+]] = call ptr @llvm.objc.initWeak(ptr @w, ptr %[[TMP:.+]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.release(ptr %[[RETAINED]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[ARRAYDESTROY_ELEMENT:.+]], ptr null) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_array_dtor(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@__cxa_guard_release(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@__cxa_guard_abort(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    }() + [] { return gr; }();
}
} // namespace constants

// Otherwise it is initialised with the other globals.
id g = make();
__weak id w = g;
const id &r = make();
id arr[2] = {make(), make()};
Own o, os[2];
static Own so;
namespace {
id an = make();
}
inline id iv = make();
template <class T> T tv = T();
// CHECK-LABEL: define {{.*}}@_Z1hv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = tail call ptr @llvm.objc.retainAutoreleaseReturnValue(ptr %[[TMP:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[RETAINED]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
id h() { return tv<id>; }
struct S {
    static id m;
    static inline Own io;
    static constexpr int k = 3;
    static const int j = 4;
};
id S::m = make();
const int *p = &S::k;
const int S::j;
const int *q = &S::j;

// A local reference to a global is a constant.
namespace folded {
struct N {
    int k;
    id items[2];
};
extern N n;
// CHECK-LABEL: define {{.*}}@_ZN6folded1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9defaulted1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9defaulted1LC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9defaulted1LC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9defaulted1LC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() { const __strong id &a = n.items[1]; }
} // namespace folded

// A constructor that leaves a field out is not constexpr.
namespace defaulted {
// CHECK-LABEL: define {{.*}}@_ZN9defaulted1LD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9defaulted1LD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN6locals1tI3OwnEERT_v(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr @_ZZN6locals1tI3OwnEERT_vE1v
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN6locals1gEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN6locals1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CLAIMED:.+]] = notail call ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN6locals1tIiEERT_v(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN6locals1hEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct L {
    id p;
    L() = default;
};
void f() { static L a = L(); }
} // namespace defaulted

// Units share the static locals of inline functions.
namespace locals {
// CHECK-LABEL: define {{.*}}@_ZN6locals1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = tail call ptr @llvm.objc.retainAutoreleaseReturnValue(ptr %[[TMP:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[RETAINED]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
inline id f() {
    static id x = make();
    static Own o;
    return x;
}
// CHECK-LABEL: define {{.*}}@_ZN6locals1tIiEERT_v(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr @_ZZN6locals1tIiEERT_vE1v
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
template <class T> T &t() {
    static T v;
    return v;
}
template Own &t<Own>();
// CHECK-LABEL: define {{.*}}@_ZN6locals1hEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_GUARD_ACQUIRE:.+]] = call {{.*}}@__cxa_guard_acquire(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_release(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[TMP:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_guard_abort(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9defaulted1LC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9defaulted1LD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[P:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_GLOBAL__sub_I_static_references.mm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[POOL:.+]] = call ptr @llvm.objc.autoreleasePoolPush() #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init.{{[0-9]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.autoreleasePoolPop(ptr %[[POOL]]){{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
__attribute__((visibility("hidden"))) inline int h() {
    static int n = ask();
    return n;
}
void g() {
    f();
    t<int>();
    h();
}
} // namespace locals

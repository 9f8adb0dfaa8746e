// arcrepro-update: format=2 level=arc wrote=ivtkyikxp4vlznhikxp43tia3ikxp4bzd61ikxp4k6ldeoq83a4p0wya5idf4p0wyjo7984p0wy1knnna54o3aq3cxyd0bnaq3cxzqaaraq3cxcdrfbsc3c3kfhcksbhupkfhckoloz1kfhckxd802kfhck0jydxkfhckrlybekfhckrlybekfhck4rccgkfhck8fycbkfhck4rccgkfhck9ndv9sjla69r18v3jbog9r18vqidva9r18vagltkdff9ekto9k41l2wkto9kb8f00kto9k9ggrk868ypi1sr36yasdi1sr361v6ei1sr3t8y57p7dla6t3twla7kj6t3tw90lss6t3tw90lss6t3twglkcp6t3twueypm6t3twz99u56t3twl4z496t3tw591ewp5ppdzyxnf249w5zyxnfzy2b3zyxnfuwzsolg4nyxkhzit6a4ixkhzi6njo1xkhzieq5ssdk3s4rw2g0ao9d3rw2g0s9lf2rw2g0kfs8sd0g2cnhor8vjo4dnhor8ll6f785pdd0pzr4amjmu0pzr4u54gf0pzr4zu2hss04dov3i8jwlh9jv3i8jz8juxv3i8jt3m4kg9z870aouyc6a070aouynlbt00aouyr0zd0641y16dnho1gshs6dnhofqvll6dnhofbttez3ph98gdbr13q528gdbrsgqbq8gdbr5cgrc8gdbrdjynx8gdbrobyho8gdbrj85f38gdbru343q8gdbr979vw8gdbr0vb0a8gdbru343q8gdbr979vw8gdbrihwfsgxr9ywvbml4gligwvbml1msbuwvbmljdsczwvbmlph2nqwvbmlii1a9wvbmlco6gjwvbml1rkmvs4rdee68tdy4xd5e68tdyywq2e68tdnf7v5n1b8dofh2lag1kxofh2lkyzordj8pgw6ha26mxw6w6ha2w94mrw6ha2d9nzuog9znnnrk2ammg4nnrk2zvewjnnrk2q3g5j0o9lu3zjfjvnzac3zjfjcwgfk3zjfjz5vr182u80jkefwmhtn3jkefws74x3jkefwt1frfusbarm44sgie4bzm44sgdfetzm44sg5mz9s7lyum8s6m8zjhlv8s6m84fpvn8s6m8f183g8s6m8u67r48jpe9fpi0w87m0hfpi0wboj5sfpi0w8ds1x7y1vxo38dg2l99oo38dgt7lpqo38dgvnyqmf9qcyvlc668icjlvlc66ywtdevlc66m7r07vlc669wosbdepey1pqmn3owsk1pqmnqefan1pqmnweu06xn0aw31lsjodbau31lsj3u4mb31lsjlm2ul5jylv87wnmjr4cp87wnmfmodv87wnmuf4ah6myit60spuah4ie60spu9qhhv60spuqic5h60spufpe3760spuwi4ui60spu9qhhv60spus98ib60spuw7gaz60spugmfur60spu9dqh960spuwi4ui60spufou1660spu1sgeo60spuwi4ui60spuukmlr60spuwn86o60spuwi4ui60spuogmmu60spuw8h794lvrm3ql1dqnlw63ql1dw7sz43ql1dac14mcvc6pe4bd2jtbbre4bd2d5jxhe4bd2fheto7adn4ikzek8yo5yikzekmz1g4ikzekqaerlikzeku2skfikzekalwi8ikzekqvjg99n8mituygnzs978tuygn3cgfxd1c3x662avh48rx662avmi28f662av3gieflgcahlaf5i7af69laf5ij5thi8nuuvo4owk9z6p4o4owk7pl77o4owkgfojszvvgt5tjcf0q3py5tjcf1jj3r5tjcfop0vfuu3gqrk1ms1x0fkrk1msc74bb5719zfjcc9ao8ggfjcc9vpg5pfjcc9d1shffjcc9zfrcvwj73kf478g3xw6of478g4e6t6f478gwlf7fplpqn15ujztekxx15ujz68dwl15ujzw3r8lchn4ykqiihz0r1hkqiihh4yuv3fdtlvh1ac8em7zvh1acmgjndvh1ac5xue0vh1achwnxewxraizmdplggteozmdpluoh8vzmdpll5ekex741t1ye1zi21os1ye1zivh5z1ye1zag0ys1ye1zh7cqg1ye1zesf8v
// Bases, anonymous members and default initialisers.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define {{.*}}@_ZN9anonymous1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[ADD:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
#include "Inputs/owners.h"

// Anonymous members belong to the class around them.
namespace anonymous {
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_Z1fv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1TD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1TD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct S {
    union {
        int a;
        float f;
    };
    struct {
        id x;
    };
    S() : a(1), x(make()) {}
};
int f() {
    union {
        int i;
        Pod p;
    };
    i = 1;
    S s;
    return p.a + s.a;
}
} // namespace anonymous

// A default initialiser may use its object.
@interface NSArray : NSObject
+ (id)arrayWithObjects:(const id *)o count:(unsigned long)n;
@end
// CHECK-LABEL: define {{.*}}@_ZN1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1TD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1TD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7padding1fERNS_1BERNS_1DE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7padding1DC1ERKNS_1BE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7padding1YC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7padding1YC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZZN7padding1fERNS_1BERNS_1DEEN2AgD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct S {
    id a = make();
    id b = @[ a ];
    __weak id w = a;
    int n = ask();
    void (^k)() = ^{
      use(a);
    };
};
struct T {
    id a = make();
    int n = 1;
    int m = n + 1;
};
void f() {
    S s;
    T t{};
    T u = {0, 2};
}

// A copy leaves the tail padding of a base alone.
namespace padding {
struct B {
    B();
    int a;
    char c;
};
struct D : B {
    char d;
    // CHECK-LABEL: define {{.*}}@_ZN7padding1DC1ERKNS_1BE(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN7padding1DC2ERKNS_1BE(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    D(const B &b) : B(b) {}
};
struct Z {
    int a = 1;
    char c;
};
struct Y : Z {
    char d;
    // CHECK-LABEL: define {{.*}}@_ZN7padding1YC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN7padding1YC2Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    Y() : Z() {}
};
void f(B &b, D &e) {
    D d(b);
    d = e;
    b = d;
    Y y;
    Y z{};
    // CHECK-LABEL: define {{.*}}@_ZZN7padding1fERNS_1BERNS_1DEEN2AgD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZZN7padding1fERNS_1BERNS_1DEEN2AgD2Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    struct Ag : Pod {
        id x;
    };
    Ag g{{1, 2}, make()};
}
} // namespace padding

// A thunk adjusts a covariant result.
namespace covariant {
struct A {
    virtual A *c();
    virtual ~A();
};
struct X {
    virtual void x();
    id p;
};
struct B : X, A {
    B *c() override;
};
// CHECK-LABEL: define {{.*}}@_ZN9covariant1B1cEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[THIS:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZTchn16_h16_N9covariant1B1cEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN9covariant1B1cEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[TMP:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__cxx_global_var_init(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_ATEXIT:.+]] = call {{.*}}@__cxa_atexit(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
B *B::c() { return this; }
} // namespace covariant

// Objects with bases may be constants.
namespace constants {
struct A {
    int a;
};
struct B {
    char b;
};
struct D : A, B {
    constexpr D(int x) : A{x}, B{1}, d(2) {}
    int d;
};
D g(3);
// CHECK-LABEL: define {{.*}}@_ZN9constants2AgD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9constants2AgD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct Ag : A, B {
    id p;
};
Ag h = {{1}, {2}, nullptr};
// CHECK-LABEL: define {{.*}}@_ZN9constants1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9constants2AgD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    Ag l = {{1}, {2}};
    constexpr D k(1);
    const D *p = &k;
    struct P : A {
    } q = {{4}};
}
} // namespace constants

// An inherited variadic constructor runs in place.
namespace variadic {
struct S {
    id x;
};
struct B {
    B(S, ...);
};
struct D : B {
    using B::B;
};
// CHECK-LABEL: define {{.*}}@_ZN8variadic1fEP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[X_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr %[[X:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[X_VAL:.+]] = load ptr, ptr %[[X_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[X_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN8variadic1BC2ENS_1SEz(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN8variadic1BC1ENS_1SEz(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7nonnull1fEPi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1SC1EPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1S1fEPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1S1gEPi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1S1hEPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1S1kEPi(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7nonnull1SC1EPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7nonnull1SC2EPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f(id x) {
    D a(S{x}, 1, 2);
    B b(S{}, 3);
}
} // namespace variadic

// The positions of `nonnull` count `this`.
namespace nonnull {
struct S {
    void f(int *a, int *b) __attribute__((nonnull(3)));
    // CHECK-LABEL: define {{.*}}@_ZN7nonnull1S1gEPi(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"\01-[Keeper .cxx_destruct]"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN7DerivedD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    void g(int *a) __attribute__((nonnull)) {}
    S(int *, int *) __attribute__((nonnull(2))) {}
    static void h(int *, int *) __attribute__((nonnull(1)));
    void k(__attribute__((nonnull)) int *p);
};
void f(int *p) {
    S s(p, p);
    s.f(p, p);
    s.g(p);
    s.h(p, p);
    s.k(p);
}
} // namespace nonnull

// An ivar's layout leaves out the members of its bases.
struct Base {
    id first;
};
// CHECK-LABEL: define {{.*}}@_ZN7DerivedD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7DerivedD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"\01-[Keeper .cxx_construct]"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7DerivedC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[TMP:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7DerivedC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7DerivedC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9covariant1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1BD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9covariant1BD0Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZdlPvm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZThn16_N9covariant1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1BD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZThn16_N9covariant1BD0Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1BD0Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SUt0_D1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SUt0_D1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9anonymous1SUt0_D2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9anonymous1SUt0_D2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[A:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@objc_msgSend(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[B:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[A_VAL:.+]] = load ptr, ptr %[[A_2:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[WEAK:.+]] = call ptr @llvm.objc.initWeak(ptr %[[W:.+]], ptr %[[A_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[COPY:.+]] = call ptr @llvm.objc.retainBlock(ptr %[[BLOCK:.+]]) #{{[0-9]+}}, !clang.arc.copy_on_escape !{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[W]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[B]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@___ZN1SC2Ev_block_invoke(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1TD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[K:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[W:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[B:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7padding1DC2ERKNS_1BE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7padding1YC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN7padding1ZC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7padding1ZC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZZN7padding1fERNS_1BERNS_1DEEN2AgD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9constants2AgD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[P:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7nonnull1SC2EPiS1_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7DerivedD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[SECOND:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN4BaseD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN4BaseD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[FIRST:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN7DerivedC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN4BaseC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN4BaseC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9covariant1BD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1AD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN9covariant1XD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN9covariant1XD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[P:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_GLOBAL__sub_I_subobjects.mm(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[POOL:.+]] = call ptr @llvm.objc.autoreleasePoolPush() #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxx_global_var_init(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.autoreleasePoolPop(ptr %[[POOL]]){{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
struct Derived : Base {
    id second;
};
@interface Keeper : NSObject {
    Derived kept;
}
@end
@implementation Keeper
@end

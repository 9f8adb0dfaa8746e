// arcrepro-update: format=2 level=arc wrote=n2utuycgmmx87seycgmmva06xycgmmoylauycgmmyiecsycgmmqbl2sycgmm8n67eycgmmc1cpgycgmmpy1z1ycgmmvojr6ycgmmaz2ayycgmmqbl2sycgmmpy1z1ycgmmaqvggvz0m2oq2yb9upitoq2yb73lunoq2ybu5jfloq2ybt05zgoq2yb9upitoq2yb73lunoq2ybt05zgoq2ybl3463oq2ybzvyn6oq2ybpwi9qqtgg9pncvst1sj9pncvsx74x6pncvsdhtc1pncvsu5eijpncvs074jhpncvsa4us53qv3pxe1kw7emb9xe1kwcih7yxe1kwbl2ocxe1kwdr6rfxe1kwiurqj3tf4zjve9kpu2f0jve9keba6sjve9kmj74ljve9kt6o9fjve9kovndvjve9k9ybgwjve9kfrl0njve9keba6sjve9kzvrltjve9kc6q55jve9k9ybgwjve9k3atj5jve9kp8jfejve9ksuvpujve9kk48mqjve9k6l8w8dkkbtzdm3czqrmqzdm3ctyrc4zdm3ctvx8uniymctjfm35zunntjfm39klxctjfm3ml2swgjmyapd6t80hyqvpd6t887rhnpd6t8d8tdipd6t8f9dfqpd6t887rhnpd6t8d8tdipd6t8f9dfqpd6t8q31x5pd6t8ji2k5pd6t8tjybhpd6t89it1gpd6t89it1gpd6t8767w2bp568wd0ot96r4jwd0ota2yl8wd0otaqksawd0otbygtowd0ota2yl8wd0otaqksawd0otbygtowd0otyipifwd0ot7q5srwd0otkpmklwd0otdcjd7wd0otdcjd7wd0ot0zjsvi4fd1s68869r20ms6886ra1t3s68869kmzos68865hbifs68869kmzos6886wg75ss6886i6arfs688601ksts6886w5x4us6886wg75ss6886i6arfs688601ksts6886n3a36s688676nemmha462lmoybjw102lmoyf5jsp2lmoyj10322lmoyn7oyc2lmoyiytfx2lmoy5jz7v2lmoyn7oyc2lmoyiytfx2lmoy42fq72lmoypzg0yfm7n09phpde51kq9phpdynnx79phpd210qh9phpdfsihk9phpdu8ens9phpdpif179phpdu8ens9phpdj7u83h47m8b63q0w6pdnb63q06i1rib63q0483f5rc5njtk9u664c72tk9u6pzi6ptk9u623ysitk9u6c44lasc3c3kfhckrrphkkfhcky9i0qkfhck002ghkfhckadbldkfhck8fycbkfhcky9i0qkfhckadbldkfhcky9i0qkfhckadbldkfhcky9i0qkfhckadbldkfhckadbldkfhck9ndv9
// Exceptions leave through the cleanups, and stop where a function may not throw.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/owners.h"

// A `throw` may be an operand.
namespace operands {
// CHECK-LABEL: define {{.*}}@_ZN8operands1fEP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[X_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr %[[X:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[EXCEPTION:.+]] = call {{.*}}@__cxa_allocate_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_throw(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[X_VAL:.+]] = load ptr, ptr %[[X_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[X_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[AUTORELEASED:.+]] = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %[[RETAINED]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[AUTORELEASED]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
id f(id x) { return x ? x : throw 1; }
// CHECK-LABEL: define {{.*}}@_ZN8operands1gEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[EXCEPTION:.+]] = call {{.*}}@__cxa_allocate_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_throw(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[EXCEPTION:.+]] = call {{.*}}@__cxa_allocate_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_throw(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[TMP:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_free_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
int g() {
    int n = ask() ? throw Own() : 2;
    (ask() && (throw 2, true));
    return n;
}
// CHECK-LABEL: define {{.*}}@_ZN8operands1hEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[EXCEPTION:.+]] = call {{.*}}@__cxa_allocate_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_throw(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
Own h() { return ask() ? Own() : throw "x"; }
} // namespace operands

// A choice that always throws has an undefined value.
namespace certain {
// CHECK-LABEL: define {{.*}}@_ZN7certain1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[EXCEPTION:.+]] = call {{.*}}@__cxa_allocate_exception(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_throw(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret i32 %[[CONV:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
int f() { return (0 ? ask() : throw 1) && ask(); }
} // namespace certain

// A `try` around a constructor covers its initialisers.
namespace around {
struct S {
    id a;
    Own o;
    S();
    ~S();
};
// CHECK-LABEL: define {{.*}}@_ZN6around1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[A:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_rethrow(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZSt9terminatev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN6around1SC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN6around1SC2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
S::S() try : a(make()) { work(); } catch (...) {
    work();
}
// CHECK-LABEL: define {{.*}}@_ZN6around1SD2Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_rethrow(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN6around1SD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[A:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_rethrow(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
S::~S() try { work(); } catch (int) {
}
// CHECK-LABEL: define {{.*}}@_ZN6around1fEP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[X_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr %[[X:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f(id x) try { use(x); } catch (Own &o) {
    use(x);
}
} // namespace around

// Before C++17, `throw()` filters and does not terminate.
namespace empty_list {
// CHECK-LABEL: define {{.*}}@_ZN10empty_list1fEP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[X_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr %[[X:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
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
// CHECK:       call {{.*}}@__cxa_call_unexpected(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN8computed1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN8computed1tIiEEvT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8computed1tIdEEvT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f(id x) throw() { use(x); }
} // namespace empty_list

// Before C++17, `noexcept` is no part of a type, but still counts.
namespace computed {
// CHECK-LABEL: define {{.*}}@_ZN8computed1tIiEEvT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@_ZN8computed1tIdEEvT_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
template <class T> void t(T x) noexcept(sizeof(T) > 4) { work(); }
void (*p)() noexcept;
void f() {
    Own o;
    t(1);
    t(1.0);
    p();
    bool b = noexcept(work());
}
} // namespace computed

// A handler may take a reference.
@interface A : NSObject
@end
// CHECK-LABEL: define {{.*}}@_Z1fv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    try {
        work();
    } catch (A *const &a) {
        use(a);
    } catch (int *&p) {
    } catch (Pod *&p) {
    } catch (const char *const &s) {
    }
}

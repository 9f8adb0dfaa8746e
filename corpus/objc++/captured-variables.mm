// arcrepro-update: format=2 level=arc wrote=47sxwm4pc6c06b3m4pc697pz9m4pc624fz8m4pc65edewm4pc6pmu64m4pc6lvgp3m4pc6fnr6mm4pc65edewm4pc6pmu64m4pc6lvgp3m4pc6lf73bww8miyjrb3phy39yjrb3da0jmyjrb3gvxqoyjrb33rpquyjrb3yg71jyjrb3phy39yjrb3f7t87yjrb3gwttjyjrb3phy39yjrb3ttvdwyjrb3aiginyjrb3v0sl4yjrb3phy39yjrb3ttvdwyjrb3aiginyjrb3up2wlxdg7xttyo83ey7rttyo88gcwwttyo81osmgf2hae6voigyrb9n6voigea1l56voige195t6voig3need6voigswf966voig9momm6voiguwhz36voiggfn496voigvuj9v6voig9momm6voiguwhz36voiggfn496voigdi0lh2rq4flhlj96k85plhlj96a2ctlhlj990uxplhlj9ddeqilhlj91cpxflhlj9bbg112mfeym9p6lwqsktm9p6loako0m9p6l1j8vrlgl2ngoijxb1yf1goijxbby5ogoijxsb3n8goijx86z0lgoijx5up7ggoijxi42utgoijx3jljrgoijxn0r02goijxdhmscgoijxz2ol8goijxi42utgoijx9kwv2goijxbc3sygoijxkirv9goijxeoyjagoijx74l40goijxreg26goijxo807ngoijxi42utgoijx9rvj9goijx3jjxvgoijxi42utgoijx9kwv2goijx9rvj9goijxi42utgoijx3jjxvgoijxi42utgoijx7v8z3goijxd90rdgoijx8gazcgoijxi42utgoijx7v8z3goijxd90rdgoijxx9472twq2gmfc06csg00mfc06ej2axmfc06xcd1rmfc06btd5hmfc06xcd1rmfc069we3dldiug7sn4i3p93n7sn4i3p93n7sn4i1hjvd7sn4i9zyb47sn4ihqbke7sn4ivusoo7sn4i5bwg9b1t50imprjrm7xmimprj2gq3dimprjq8gl784mqnjwc56x0xjfjwc5698pr5jwc56n662n3iblkzay0k0032wzay0kbvag7zay0k8k6xetgap4f2mk7i8d1kf2mk7n0wdof2mk70g1rvf2mk7gte55f2mk7pgchmf2mk7p5up4f2mk7qgzqcf2mk70g1rvf2mk7gte55f2mk7zja44f2mk7qgzqcf2mk7vhvrif2mk7s46aif2mk7qgzqcf2mk7vhvrif2mk7xh1cn0io2pcr5qpo0lg2cr5qpe0omocr5qpmt97rkex41u1qsvzdefxu1qsvoa2ssk9lxrld02albhsrld02albwzkld02ataqf4ua9tawox20r2saxwox20w3d54wox20mex8hzgb98082zm6p5qy082zmgfoqv082zmb1bkm0fv6rdo96xtypwndo96xtluc5do96x1yqo6fjeintbf25yqepitbf25l3ntztbf25v5wohwzpfpndj0g2wi9fndj0g56lfpndj0gpr58fy5mi74cw9eo0rq94cw9ekn21y4cw9ej2gqto2isf7ol5qeolfh7ol5qhind37ol5qu57eu
// A lambda's capture is a field, but keeps the rules of the variable that it copies.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/owners.h"

// The first field is not known to have an address other than null.
namespace writeback {
int attempt(id *);
// CHECK-LABEL: define {{.*}}@_ZN9writeback1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[W:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.copyWeak(ptr %[[TMP:.+]], ptr %[[W]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@"_ZZN9writeback1fEvEN3$_0clEv"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN9writeback1fEvEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[W]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN9writeback1fEvEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[W]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() {
    __weak id w;
    // CHECK-LABEL: define {{.*}}@"_ZZN9writeback1fEvEN3$_0clEv"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.loadWeakRetained(ptr %[[TMP:.+]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       store ptr %[[RETAINED]], ptr %[[COND_CLEANUP_SAVE:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       store ptr %[[RETAINED]], ptr %[[ICR_TEMP:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN9writeback7attemptEPU15__autoreleasingP11objc_object(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[ICR_TEMP_VAL:.+]] = load ptr, ptr %[[ICR_TEMP]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[WEAK:.+]] = call ptr @llvm.objc.storeWeak(ptr %[[TMP]], ptr %[[ICR_TEMP_VAL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[COND_CLEANUP_SAVE_VAL:.+]] = load ptr, ptr %[[COND_CLEANUP_SAVE]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.release(ptr %[[COND_CLEANUP_SAVE_VAL]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[COND_CLEANUP_SAVE_VAL:.+]] = load ptr, ptr %[[COND_CLEANUP_SAVE]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.release(ptr %[[COND_CLEANUP_SAVE_VAL]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"_ZZN9writeback1fEvEN3$_0D1Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@"_ZZN9writeback1fEvEN3$_0D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    [=]() mutable { attempt(&w); }();
}
} // namespace writeback

// It does not keep the receiver of an inner pointer alive.
@interface Data : NSObject
- (void *)bytes __attribute__((objc_returns_inner_pointer));
@end
// CHECK-LABEL: define {{.*}}@_Z4peekP4Data(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[D_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[D_ADDR]], ptr %[[D:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[D_VAL:.+]] = load ptr, ptr %[[D_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[D_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@"_ZZ4peekP4DataENK3$_0clEv"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZ4peekP4DataEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[D_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZ4peekP4DataEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[D_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void peek(Data *d) {
    // CHECK-LABEL: define {{.*}}@"_ZZ4peekP4DataENK3$_0clEv"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[THIS:.+]] = load ptr, ptr %[[THIS_ADDR:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[VAL:.+]] = load ptr, ptr %[[TMP:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retainAutorelease(ptr %[[VAL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = call {{.*}}@objc_msgSend(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"_ZZ4peekP4DataEN3$_0D1Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@"_ZZ4peekP4DataEN3$_0D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    [=] { [d bytes]; }();
}

// A block in a return ends with it, whatever a lambda beside it captures.
namespace returned {
struct __attribute__((trivial_abi)) L {
    id p;
    L();
    L(const L &);
    ~L();
};
L get();
// CHECK-LABEL: define {{.*}}@_ZN8returned1fEP11objc_objectNS_1LE(
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr null, ptr %[[O_ADDR:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[O_ADDR]], ptr %[[O:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN8returned1LC1ERKS0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z4makev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %[[CALL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[TMP:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[TMP_VAL:.+]] = load ptr, ptr %[[TMP]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z3useP11objc_object(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.release(ptr %[[TMP_VAL]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[O_VAL:.+]] = load ptr, ptr %[[O_ADDR]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[O_VAL]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       store ptr %[[RETAINED]], ptr %[[BLOCK_CAPTURED:[^ ,]+]],
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_ZN8returned3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEENK3$_0clEv"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[BLOCK_CAPTURED]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.release(ptr %[[TMP_VAL]]) #{{[0-9]+}}, !clang.imprecise_release !{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[BLOCK_CAPTURED]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8returned1LD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[O_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr %[[TMP:.+]]
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8returned1LD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[O_ADDR]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
L f(id o, L k) {
    use(({
        if (ask())
            return k;
        make();
    }));
    // CHECK-LABEL: define {{.*}}@___ZN8returned1fEP11objc_objectNS_1LE_block_invoke(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       invoke {{.*}}@_Z3useP11objc_object(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       invoke {{.*}}@_ZN8returned1LC1ERKS0_(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN8returned1LD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret ptr %[[TMP:.+]]
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN8returned1LD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__copy_helper_block_ea8_32s(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[ADDR_VAL:.+]] = load ptr, ptr %[[ADDR:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[ADDR_VAL:.+]] = load ptr, ptr %[[ADDR:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[BLOCKCOPY_SRC:.+]] = load ptr, ptr %[[TMP:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       store ptr null, ptr %[[TMP:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[TMP]], ptr %[[BLOCKCOPY_SRC]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__destroy_helper_block_ea8_32s(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[TMP:.+]], ptr null) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    return ^L(L l) {
      use(o);
      return l;
    // CHECK-LABEL: define {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEENK3$_0clEv"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN8returned1LC1ERKS0_(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret ptr %[[TMP:.+]]
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEEN3$_0D1Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEEN3$_0D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@_ZN8identity1fEP11objc_object(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       store ptr null, ptr %[[X_ADDR:[^ ,]+]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[X_ADDR]], ptr %[[X:.+]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[X_VAL:.+]] = load ptr, ptr %[[X_ADDR]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[X_VAL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_0EEPKvT_"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_1EEPKvT_"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^[^ ]+}}:
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[X_VAL:.+]] = load ptr, ptr %[[X_ADDR]],
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[RETAINED:.+]] = call ptr @llvm.objc.retain(ptr %[[X_VAL]]) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       %[[CALL:.+]] = invoke {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_2EEPKvT_"(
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
    }([m = get()]() -> L { return m; }());
}
} // namespace returned

// A closure has type information.
namespace identity {
// CHECK-LABEL: define {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_0EEPKvT_"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_0D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr @"_ZTIZN8identity1fEP11objc_objectE3$_0"
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_1EEPKvT_"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr @"_ZTIZN8identity1fEP11objc_objectE3$_1"
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"_ZN8identity1tIZNS_1fEP11objc_objectE3$_2EEPKvT_"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_2D1Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret ptr @"_ZTIZN8identity1fEP11objc_objectE3$_2"
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"_ZZN9writeback1fEvEN3$_0D2Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.destroyWeak(ptr %[[TMP:.+]]) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"_ZZ4peekP4DataEN3$_0D2Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call void @llvm.objc.storeStrong(ptr %[[TMP:.+]], ptr null) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@"_ZZN8returned1fEP11objc_objectNS_1LEEN3$_0D2Ev"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN8returned1LD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
template <class T> const void *t(T) { return &typeid(T); }
void f(id x) {
    // CHECK-LABEL: define {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_0D1Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_0D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_0D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[TMP:.+]], ptr null) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    t([x] { use(x); });
    t([](int) { return 1; });
    // CHECK-LABEL: define {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_2D1Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_2D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@"_ZZN8identity1fEP11objc_objectEN3$_2D2Ev"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call void @llvm.objc.storeStrong(ptr %[[TMP:.+]], ptr null) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    t([=]() mutable { use(x); });
}
} // namespace identity

// With -mconstructor-aliases, a weak constructor or destructor is an alias only on ELF, where its
// variants share a COMDAT that has a 5 for their digit. Elsewhere each variant is a function.
// RUN: %clang_cc1 -triple x86_64-pc-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -mconstructor-aliases -emit-llvm -o - %s | FileCheck %s --check-prefix=ELF
// RUN: %clang_cc1 -triple x86_64-w64-windows-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -mconstructor-aliases -emit-llvm -o - %s | FileCheck %s --check-prefix=COFF

template <class T> struct Box {
    Box() {}
    virtual ~Box() {}
    T content;
};

// ELF: @_ZN3BoxIiEC1Ev = weak_odr unnamed_addr alias void (ptr), ptr @_ZN3BoxIiEC2Ev
// ELF: @_ZN3BoxIiED1Ev = weak_odr unnamed_addr alias void (ptr), ptr @_ZN3BoxIiED2Ev
// ELF: define weak_odr void @_ZN3BoxIiEC2Ev({{.*}} comdat($_ZN3BoxIiEC5Ev)
// ELF: define weak_odr void @_ZN3BoxIiED2Ev({{.*}} comdat($_ZN3BoxIiED5Ev)
// ELF: define weak_odr void @_ZN3BoxIiED0Ev({{.*}} comdat($_ZN3BoxIiED5Ev)
// COFF-NOT: alias
// COFF: define weak_odr dso_local void @_ZN3BoxIiEC2Ev({{.*}} comdat align
// COFF: define weak_odr dso_local void @_ZN3BoxIiEC1Ev({{.*}} comdat align
template struct Box<int>;

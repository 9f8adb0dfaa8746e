// Without __cxa_atexit, as on MinGW, each global gets a function that destroys it. Only Linux has a
// section for initialisers.
// RUN: %clang_cc1 -triple x86_64-unknown-freebsd14 -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fno-use-cxa-atexit -emit-llvm -o - %s | FileCheck %s

struct Log { ~Log(); };

// CHECK-LABEL: define internal void @__cxx_global_var_init() #0 {
// CHECK: call i32 @atexit(ptr @__dtor_journal)
// CHECK-LABEL: define internal void @__dtor_journal()
// CHECK: call void @_ZN3LogD1Ev(ptr @journal)
Log journal;

// That of an array calls the helper that would have been registered.
// CHECK: call i32 @atexit(ptr @__dtor_archive)
// CHECK-LABEL: define internal void @__dtor_archive()
// CHECK: call void @__cxx_global_array_dtor(ptr null)
Log archive[2];

// That of a temporary is named after the reference.
// CHECK-LABEL: define internal void @__dtor_latest()
// CHECK: call void @_ZN3LogD1Ev(ptr @_ZGR6latest_)
Log open();
const Log &latest = open();

// In a shared library on ELF a definition is local, unless the driver's -fPIC has said otherwise.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -pic-level 2 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefix=LOCAL
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -pic-level 2 \
// RUN:   -fhalf-no-semantic-interposition -emit-llvm -o - %s | FileCheck %s --check-prefix=SHARED

// LOCAL: define dso_local i32 @answer()
// SHARED: define i32 @answer()
int answer(void) { return 42; }

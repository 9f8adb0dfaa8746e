// A member of type nullptr_t does not count as a pointer. It sends its struct to memory on x86_64,
// and makes it an integer on arm64.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefix=X86
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefix=ARM

struct Nothing { decltype(nullptr) none; };

// X86: define void @_Z4pass7NothingDn(ptr {{.*}}sret(%struct.Nothing) {{.*}}, ptr noundef byval(%struct.Nothing) align 8 %held, ptr %bare)
// ARM: define i64 @_Z4pass7NothingDn(i64 %held.coerce, ptr %bare)
Nothing pass(Nothing held, decltype(nullptr) bare) { return held; }

// C++ that clang does not emit costs nothing, as when a file only includes a C++ header.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -emit-llvm -o - %s | FileCheck %s

namespace library {
template <class T> struct Limits { static const T most = 127; };
template <class T> const T Limits<T>::most;
template <> struct Limits<bool> { static constexpr bool most = true; };
inline int twice_the_most() { return 2 * *&Limits<char>::most; }
class Counter {
    int count;

  public:
    int next() { return ++count; }
};
int elsewhere(int);
}

// CHECK-NOT: {{^@}}
// CHECK:     define noundef i32 @_Z4testv(
// CHECK:     call noundef i32 @_ZN7library9elsewhereEi(i32 noundef 1)
// CHECK-NOT: define
int test() { return library::elsewhere(1); }

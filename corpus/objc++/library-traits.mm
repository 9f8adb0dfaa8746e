// Clang tells libstdc++ that an owning pointer is no scalar, so that it is not copied as bytes.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc -fobjc-arc-cxxlib=libstdc++ -emit-llvm -o - %s | FileCheck %s

// CHECK: @is_scalar = global i32 0
int is_scalar = std::__is_scalar<__strong id>::__value;

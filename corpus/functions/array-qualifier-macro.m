// A macro may supply the qualifier in an array parameter's brackets.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -emit-llvm -o - %s | FileCheck %s

#define UNSHARED restrict

// CHECK: define{{.*}} @first(ptr noalias noundef %items)
int first(int items[UNSHARED]) { return items[0]; }

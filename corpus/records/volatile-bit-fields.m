// ARM's standard accesses a volatile bit-field as its declared type, unless that would touch
// another member. Apple's variant does not.
// RUN: %clang_cc1 -triple armv7k-apple-watchos5 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,AAPCS
// RUN: %clang_cc1 -triple arm64-apple-ios13 -target-abi darwinpcs -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,APPLE

struct Alone { volatile int flag : 3; int next; };
struct Crowded { volatile int flag : 3; char neighbour; int next; };

// CHECK-LABEL: @alone(
// AAPCS: load volatile i32
// APPLE: load volatile i8
int alone(struct Alone *a) { return a->flag; }

// CHECK-LABEL: @crowded(
// CHECK: load volatile i8
int crowded(struct Crowded *c) { return c->flag; }

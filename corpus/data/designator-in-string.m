// A designator may replace one character of an earlier string or encoding; the others stay.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -w -emit-llvm -o - %s | FileCheck %s

struct Label { char text[8]; int size; };

// CHECK: @word = global {{.*}} c"c\FFb\00\00\00\00\00", i32 1 }
struct Label word = {"c\xfft", 1, .text[2] = 'b'};

// CHECK: @encoding = global {{.*}} c"^i\00\00!\00\00\00", i32 0 }
struct Label encoding = {@encode(int *), .text[4] = '!'};

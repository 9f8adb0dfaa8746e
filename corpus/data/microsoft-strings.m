// On Windows a string literal is named by its length, a checksum and its first 32 bytes.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -emit-llvm %s -o - \
// RUN:   | FileCheck %s

const char *brief = "a", *longer = "0123456789012345678901234567890123456789";

// CHECK: @"??_C@_01MCMALHOG@a?$AA@" = linkonce_odr dso_local unnamed_addr constant [2 x i8] c"a\00", comdat
// CHECK: @"??_C@_0CJ@CCFLKPHK@01234567890123456789012345678901@" = linkonce_odr

// On Windows a Core Foundation string imports its class, and its length is a 32-bit long.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

// CHECK: @__CFConstantStringClassReference = external dllimport global
// CHECK: @.str = private unnamed_addr constant [4 x i8] c"key\00", align 1
// CHECK: @_unnamed_cfstring_ = {{.*}} ptr @.str, i32 3 }
const void *key = __builtin___CFStringMakeConstantString("key");

// A bit-field of char does not straddle its unit, though its alignment is 1. On 32-bit ARM it does.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s -DOFFSET=1
// RUN: %clang_cc1 -triple armv7k-apple-watchos5 -fobjc-runtime=watchos-5 \
// RUN:   -emit-llvm -o - %s | FileCheck %s -DOFFSET=0

__attribute__((objc_root_class))
@interface Flags {
    char low : 7, high : 3;
    int number;
}
@end

// CHECK: @"OBJC_IVAR_$_Flags.high" = constant i{{32|64}} [[OFFSET]],
@implementation Flags
@end

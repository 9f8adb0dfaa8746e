// A readonly property whose getter is written gets its ivar where an extension makes it writable.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@interface Account
@property(readonly) id written;
@property(readonly) id automatic;
@property id plain;
@end

@interface Account ()
@property(readwrite) id written, automatic;
@end

@implementation Account
- (id)written { return 0; }
@end

// CHECK-DAG: @"OBJC_IVAR_$_Account._automatic" = hidden global i64 0,
// CHECK-DAG: @"OBJC_IVAR_$_Account._plain" = hidden global i64 8,
// CHECK-DAG: @"OBJC_IVAR_$_Account._written" = hidden global i64 16,
// CHECK: define internal i8* @"\01-[Account written]"(

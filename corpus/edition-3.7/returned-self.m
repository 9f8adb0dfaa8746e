// A method that returns self retains and autoreleases it, like any other object.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@interface Link
@end

@implementation Link
- (id)same { return self; }
@end

// CHECK-LABEL: @"\01-[Link same]"(
// CHECK: tail call i8* @objc_retainAutoreleaseReturnValue(

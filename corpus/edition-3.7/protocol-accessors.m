// An accessor that a protocol declares has no class, so its ivar's offset is not known to be fixed.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@protocol Counted
@property(nonatomic, readonly) int count;
@end

@interface Bag <Counted>
@property(nonatomic, readonly) int limit;
@end

// CHECK-LABEL: define{{.*}} @"\01-[Bag count]"(
// CHECK: load i64, i64* @"OBJC_IVAR_$_Bag.count", align 8{{$}}
// CHECK-LABEL: define{{.*}} @"\01-[Bag limit]"(
// CHECK: load i64, i64* @"OBJC_IVAR_$_Bag.limit", align 8, !invariant.load
@implementation Bag
@synthesize count, limit;
@end

// An access keyword in a macro applies to the ivars after it, and ends with its class.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -emit-llvm -o - %s | FileCheck %s

#define PAIR(name) @public int name; @private int name##Count;
#define CLASS(name) @interface name { int first; @package int second; } @end

@interface Written { PAIR(item) int last; }
@end
CLASS(Generated)

// CHECK-DAG: @"OBJC_IVAR_$_Written.item" = constant
// CHECK-DAG: @"OBJC_IVAR_$_Written.itemCount" = hidden constant
// CHECK-DAG: @"OBJC_IVAR_$_Written.last" = hidden constant
@implementation Written
@end

// CHECK-DAG: @"OBJC_IVAR_$_Generated.first" = constant
// CHECK-DAG: @"OBJC_IVAR_$_Generated.second" = hidden constant
@implementation Generated
@end

// A macro among the ivars has the meaning that it has there.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -emit-llvm -o - %s | FileCheck %s

#define ACCESS @private
#define NESTED ACCESS
#define KEYWORD package
#define gone @private
#undef gone

// CHECK-DAG: @"OBJC_IVAR_$_Vault.gone" = constant
// CHECK-DAG: @"OBJC_IVAR_$_Vault.after" = constant
// CHECK-DAG: @"OBJC_IVAR_$_Vault.first" = hidden constant
// CHECK-DAG: @"OBJC_IVAR_$_Vault.second" = constant
// CHECK-DAG: @"OBJC_IVAR_$_Vault.third" = hidden constant
__attribute__((objc_root_class)) @interface Vault {
    int gone, after;
    ACCESS int first;
#undef ACCESS
#define ACCESS @public
    NESTED int second;
    @KEYWORD int third;
}
@end

#undef ACCESS
#define ACCESS @package

@implementation Vault
@end

// The latest extension's properties are listed first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Model
@property(readonly) int declared;
@end

@interface Model ()
@property(readonly) char early;
@end

@interface Model ()
@property(readonly) float late;
@end

// CHECK: c"Tf,R,V_late\00"
// CHECK: c"Tc,R,V_early\00"
// CHECK: c"Ti,R,V_declared\00"
@implementation Model
@end

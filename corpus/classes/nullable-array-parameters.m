// A parameter that inherits nullability from its declaration is still the array that was written.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -emit-llvm -o - %s | FileCheck %s

// CHECK: c"v24@0:8[4i]16\00"
// CHECK: c"v24@0:8[3[2s]]16\00"
__attribute__((objc_root_class)) @interface Grid
- (void)fill:(int[_Nonnull 4])cells;
- (void)pair:(nullable short (*)[2])cells;
@end

@implementation Grid
- (void)fill:(int[4])cells {}
- (void)pair:(short[3][2])cells {}
@end

int count(void);
void bounded(int cells[_Nonnull]);

// CHECK-LABEL: @bounded(
// CHECK: call i32 @count()
void bounded(int cells[count()]) {}

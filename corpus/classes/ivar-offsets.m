// An ivar's offset is a constant when no superclass can grow. Otherwise it is loaded, and it is
// invariant inside the class's own instance methods.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,X64
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ARM64

@interface NSObject { Class isa; }
@end
@interface Framework : NSObject
@end

@interface Fixed : NSObject { @public int count; }
@end
@interface Sliding : Framework { @public int count; }
@end

@implementation Fixed
// CHECK-LABEL: define {{.*}}-[Fixed count]
// CHECK: getelementptr inbounds i8, ptr %0, i64 8
- (int)count { return count; }
@end

@implementation Sliding
// CHECK-LABEL: define {{.*}}-[Sliding count]
// X64: %ivar = load i64, ptr @"OBJC_IVAR_$_Sliding.count", align 8, !invariant.load
// ARM64: %ivar = load i32, ptr @"OBJC_IVAR_$_Sliding.count", align 8, !invariant.load
// ARM64: %ivar.conv = sext i32 %ivar to i64
- (int)count { return count; }
@end

// CHECK-LABEL: define i32 @from_outside(
// CHECK: %ivar = load {{.*}}, align 8{{$}}
int from_outside(Sliding *object) { return object->count; }

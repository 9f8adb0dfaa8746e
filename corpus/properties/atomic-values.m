// An atomic property is one access if it fits an aligned word, and a copy under a lock otherwise.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: %clang_cc1 -triple armv7-apple-ios9 -fobjc-runtime=ios-9 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NARROW

typedef struct { char bytes[3]; } Colour;

__attribute__((objc_root_class))
@interface Model
// CHECK-LABEL: define {{.*}}-[Model flag]
// CHECK: %load = load atomic i8, ptr %add.ptr unordered
// CHECK-NEXT: trunc i8 %load to i1
@property _Bool flag;

// CHECK-LABEL: define {{.*}}-[Model setRatio:]
// WIDE: store atomic i64 %{{.*}}, ptr %add.ptr unordered
// NARROW: call void @objc_copyStruct(
@property double ratio;

// CHECK-LABEL: define {{.*}}-[Model colour]
// CHECK: call void @objc_copyStruct({{.*}} 3, i1 {{.*}}true, i1 {{.*}}false)
@property Colour colour;

// CHECK-LABEL: define {{.*}}-[Model setTint:]
// CHECK: call void @llvm.memcpy
@property(nonatomic) Colour tint;
@end

@implementation Model
@end

// A struct with strong fields is copied out of its ivar, and moved into it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fexceptions -fobjc-exceptions -fobjc-arc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s

typedef struct { id object; } Box;

__attribute__((objc_root_class))
@interface Model
// CHECK-LABEL: define {{.*}}-[Model locked]
// CHECK: call void @objc_copyCppObjectAtomic({{.*}}@__copy_constructor_8_8_s0)
// CHECK-LABEL: define {{.*}}-[Model setLocked:]
// CHECK: void @objc_copyCppObjectAtomic({{.*}}@__move_assignment_8_8_s0)
@property Box locked;

// CHECK-LABEL: define {{.*}}-[Model setPlain:]
// CHECK: call void @__move_assignment_8_8_s0(ptr %add.ptr, ptr %plain)
// CHECK-NEXT: ret void
@property(nonatomic) Box plain;
@end

@implementation Model
@end

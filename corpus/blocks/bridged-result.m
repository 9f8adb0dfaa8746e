// Under a plain bridge to a C pointer a call's result is not reclaimed, but a block that becomes
// an object on the way is still copied.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

typedef void (^Action)(void);
Action get(void);
void use(void *);

// CHECK-LABEL: define{{.*}} @bridged(
// CHECK: [[BLOCK:%.*]] = call ptr @get()
// CHECK-NEXT: call ptr @llvm.objc.retainBlock(ptr [[BLOCK]])
void bridged(void) { use((__bridge void *)(id)get()); }

// CHECK-LABEL: define{{.*}} @retained(
// CHECK: [[BLOCK:%.*]] = call ptr @get()
// CHECK-NEXT: call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr [[BLOCK]])
void retained(void) { use((__bridge_retained void *)(id)get()); }

// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm -O2 %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// The objc-arc pass misses uses of an object, and lets it die before them. The counts balance.
int stop(void);
void use(id);
__attribute__((objc_root_class)) @interface Box { @public id item; }
@end
id first;

// The owner is released between the load of its ivar and the retain.
void owner(Box *box) { stop(); id x = box->item; stop(); use(x); }
// CHECK-LABEL: define void @owner(
// CHECK: [[ITEM:%.*]] = load ptr, ptr %add.ptr
// CHECK-NEXT: call void @llvm.objc.release(ptr %box)
// CHECK-NEXT: call ptr @llvm.objc.retain(ptr [[ITEM]])

// Nothing keeps an object that has a precise lifetime.
void precise(id x) { __attribute__((objc_precise_lifetime)) id kept = x; stop(); }
// CHECK-LABEL: define void @precise(
// CHECK-NOT: @llvm.objc.retain
// CHECK: ret void

// Nothing keeps the capture of a block that is inlined.
void captured(id x) { ^{ stop(); use(x); }(); }
// CHECK-LABEL: define void @captured(
// CHECK-NOT: @llvm.objc.retain
// CHECK: call void @use(ptr noundef %x)

// Nothing keeps the object for the loop's later passes.
void looped(void) { id x = first; do use(x); while (stop()); }
// CHECK-LABEL: define void @looped(
// CHECK-NOT: @llvm.objc.retain
// CHECK: ret void

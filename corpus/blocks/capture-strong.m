// The literal retains a strong capture until its scope ends, and so does each copy on the heap.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OPT

void take(void (^)(void));
void use(id);

// CHECK-LABEL: define void @run(
// CHECK:         [[OBJECT:%.*]] = load ptr, ptr %object.addr
// CHECK-NEXT:    [[HELD:%.*]] = call ptr @llvm.objc.retain(ptr [[OBJECT]])
// CHECK-NEXT:    store ptr [[HELD]], ptr %block.captured
// CHECK-NEXT:    call void @take(
// CHECK-NEXT:    call void @use(ptr noundef null)
// PLAIN-NEXT:    call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
// OPT-NEXT:      [[OLD:%.*]] = load ptr, ptr %block.captured
// OPT-NEXT:      call void @llvm.objc.release(ptr [[OLD]]) {{.*}} !clang.imprecise_release
void run(id object) {
    take(^{ use(object); });
    use(0);
}

// CHECK-LABEL: define linkonce_odr hidden void @__copy_helper_block_8_32s(
// PLAIN:         store ptr null, ptr [[FIELD:%[0-9]+]]
// PLAIN-NEXT:    call void @llvm.objc.storeStrong(ptr [[FIELD]], ptr %blockcopy.src)
// OPT:           call ptr @llvm.objc.retain(ptr %blockcopy.src)
// CHECK-NEXT:    ret void

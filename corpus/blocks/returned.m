// A literal in a return statement ends with the expression, once it has been copied to the heap.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void use(id);

// CHECK-LABEL: define ptr @make(
// CHECK:         [[COPY:%.*]] = call ptr @llvm.objc.retainBlock(ptr %block)
// CHECK-NEXT:    call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
// CHECK-NEXT:    call void @llvm.objc.storeStrong(ptr %object.addr, ptr null)
// CHECK-NEXT:    tail call ptr @llvm.objc.autoreleaseReturnValue(ptr [[COPY]])
void (^make(id object))(void) {
    return ^{ use(object); };
}

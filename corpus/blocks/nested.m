// An inner block takes a variable from the captures of the block around it.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id, int);

// CHECK-LABEL: define internal void @__run_block_invoke(
// CHECK:         store ptr @__run_block_invoke_2, ptr %block.invoke
// CHECK:         [[OBJECT:%.*]] = load ptr, ptr %block.capture.addr1
// CHECK-NEXT:    call ptr @llvm.objc.retain(ptr [[OBJECT]])
// CHECK:         %byref.capture = load ptr, ptr %block.capture.addr3
// CHECK-NEXT:    store ptr %byref.capture, ptr %block.captured2
void run(id object) {
    __block int shared = 0;
    take(^{ take(^{ use(object, shared); }); });
}

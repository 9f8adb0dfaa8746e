// A block with captures is built on the stack: the header, then each capture in order of first use.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(long (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         %block = alloca [[T:<{ ptr, i32, i32, ptr, ptr, i64, i8 }>]], align 8
// CHECK:         store ptr @_NSConcreteStackBlock, ptr %block.isa
// CHECK:         store i32 -1073741824, ptr %block.flags
// CHECK:         store i32 0, ptr %block.reserved
// CHECK:         store ptr @__run_block_invoke, ptr %block.invoke
// CHECK:         store ptr @"__block_descriptor_41_e5_q8\01?0l", ptr %block.descriptor
// CHECK-NEXT:    %block.captured = getelementptr inbounds nuw [[T]], ptr %block, i32 0, i32 6
// CHECK:         %block.captured1 = getelementptr inbounds nuw [[T]], ptr %block, i32 0, i32 5
// CHECK:         call void @take(ptr noundef %block)
void run(char small, long large) {
    take(^{ return small + large; });
}

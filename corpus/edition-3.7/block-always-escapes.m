// Every __block variable lives in a byref struct, and noescape makes no difference to a block.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// CHECK: %struct.__block_byref_unused = type { i8*, %struct.__block_byref_unused*, i32, i32, i32 }

void run_now(__attribute__((noescape)) void (^)(void));

// CHECK-LABEL: define void @run(
// CHECK:         store i8* bitcast (i8** @_NSConcreteStackBlock to i8*), i8** %block.isa
// CHECK:         store i32 -1040187392, i32* %block.flags
// CHECK-COUNT-2: call void @_Block_object_dispose(i8* %{{[0-9]+}}, i32 8)
void run(void) {
    __block int unused = 0, result = 0;
    run_now(^{ result = 1; });
}

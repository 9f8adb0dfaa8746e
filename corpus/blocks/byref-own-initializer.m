// A __block variable that its own initialiser captures may have moved by the time it is stored to.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define void @run(
// CHECK:         [[COPY:%.*]] = call ptr @llvm.objc.retainBlock(ptr %block)
// CHECK:         [[CURRENT:%.*]] = load ptr, ptr %forwarding
// CHECK-NEXT:    [[SLOT:%.*]] = getelementptr inbounds nuw %struct.__block_byref_again, ptr [[CURRENT]]
// CHECK:         store ptr [[COPY]], ptr [[SLOT]]
void run(void) {
    __block void (^again)(int) = ^(int n) {
        if (n)
            again(n - 1);
    };
    again(3);
}

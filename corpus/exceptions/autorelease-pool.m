// A pool is popped on normal exits only. Runtimes without ARC get an NSAutoreleasePool.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=NATIVE
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=OBJECT

void work(void);

// OBJECT: @"OBJC_CLASS_$_NSAutoreleasePool"
// OBJECT: c"drain\00"

// NATIVE-LABEL: define void @pooled(
// NATIVE: [[POOL:%.*]] = call ptr @llvm.objc.autoreleasePoolPush()
// NATIVE-NEXT: call void @work()
// NATIVE-NEXT: call void @llvm.objc.autoreleasePoolPop(ptr [[POOL]])
void pooled(void) {
    @autoreleasepool {
        work();
    }
}

// NATIVE-LABEL: define void @pooled_in_try(
// NATIVE: invoke void @objc_autoreleasePoolPop(
void pooled_in_try(void) {
    @try {
        @autoreleasepool {
            work();
        }
    } @catch (id e) {
    }
}

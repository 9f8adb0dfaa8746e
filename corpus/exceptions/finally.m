// A @finally body is emitted once. Every way out passes through it, an exception by being caught
// and thrown again.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fexceptions -fobjc-exceptions -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

int work(void);
void tidy(void);

// CHECK-LABEL: define i32 @attempt(
// CHECK: store i1 false, ptr %finally.for-eh
// CHECK: invoke i32 @work()
// CHECK: invoke void @tidy()
// CHECK: br i1 %finally.shouldthrow, label %finally.rethrow, label %finally.cont
// CHECK: invoke void @objc_exception_rethrow()
// CHECK: finally.catchall:
// CHECK: store i1 true, ptr %finally.for-eh
// CHECK-NOT: invoke void @tidy()
int attempt(void) {
    @try {
        if (work())
            return 1;
    } @finally {
        tidy();
    }
    return 0;
}

// @synchronized holds its lock, and under ARC a retain on it, and unlocks on every way out.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fexceptions -fobjc-exceptions -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

void work(void);

// CHECK-LABEL: define void @guarded(
// CHECK: call i32 @objc_sync_enter(ptr [[LOCK:%[0-9]+]])
// CHECK-NEXT: invoke void @work()
// CHECK: call i32 @objc_sync_exit(ptr [[LOCK]])
// CHECK-NEXT: call void @llvm.objc.release(ptr [[LOCK]])
// CHECK: landingpad
// CHECK: call i32 @objc_sync_exit(ptr [[LOCK]])
void guarded(id lock) {
    @synchronized(lock) {
        work();
    }
}

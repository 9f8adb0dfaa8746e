// A weak variable is captured by loading it, and the load's reference is released at once.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id);

// CHECK-LABEL: define void @run(
// CHECK:         [[OBJECT:%.*]] = call i8* @objc_loadWeakRetained(i8** %weak)
// CHECK-NEXT:    call i8* @objc_initWeak(i8** %block.captured, i8* [[OBJECT]])
// CHECK-NEXT:    call void @objc_release(i8* [[OBJECT]])
// CHECK:         call void @take(
void run(id object) {
    __weak id weak = object;
    take(^{ use(weak); });
}

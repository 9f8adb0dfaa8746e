// A landing pad receives the object itself, so nothing begins or ends a handler, and throwing again
// is throwing.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=objfw -fobjc-arc -fexceptions \
// RUN:   -fobjc-exceptions -emit-llvm -o - %s | FileCheck %s --implicit-check-not=_catch

void use(id);

// CHECK-LABEL: define {{.*}}@attempt({{.*}} personality ptr @__gnu_objc_personality_v0
// CHECK: finally.rethrow:
// CHECK-NEXT: [[SAVED:%.*]] = load ptr, ptr %finally.exn
// CHECK-NEXT: call void @objc_exception_throw(ptr [[SAVED]])
// CHECK: call ptr @llvm.objc.retain(ptr %exn)
void attempt(id object) {
    @try {
        use(object);
    } @catch (id failure) {
        use(failure);
    } @finally {
        use(0);
    }
}

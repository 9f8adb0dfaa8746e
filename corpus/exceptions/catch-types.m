// Each @catch matches a type descriptor. An objc_exception class defines its own; any other gets
// a weak one wherever it is caught.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=macosx-10.15 -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_exception))
@interface Exported
@end
@interface Ordinary
@end

void work(void);

// CHECK: @"OBJC_EHTYPE_$_Exported" = external global
// CHECK: @"OBJC_EHTYPE_$_Ordinary" = weak global
// CHECK-LABEL: define {{.*}}void @attempt(
// CHECK: catch ptr @"OBJC_EHTYPE_$_Exported"
// CHECK-NEXT: catch ptr @"OBJC_EHTYPE_$_Ordinary"
// CHECK-NEXT: catch ptr @OBJC_EHTYPE_id
// CHECK-NEXT: catch ptr null
void attempt(void) {
    @try {
        work();
    } @catch (Exported *e) {
        // CHECK: invoke void @objc_exception_rethrow()
        @throw;
    } @catch (Ordinary *e) {
    } @catch (id e) {
        // CHECK: invoke void @objc_exception_throw(
        @throw e;
    } @catch (...) {
    }
}

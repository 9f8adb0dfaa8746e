// -fobjc-dispatch-method sends all, some or no messages through references that can be rebound.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 -fobjc-dispatch-method=legacy \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=LEGACY
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 -fobjc-dispatch-method=mixed \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=MIXED
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 -fobjc-dispatch-method=non-legacy \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=ALL

@interface List
- (int)count;
- (void)insert:(id)object at:(int)index;
@end

// LEGACY-NOT: fixup
// MIXED: @_objc_msgSend_fixup_count = weak hidden global { ptr, ptr } { ptr @objc_msgSend_fixup,
// MIXED-NOT: fixup_insert
// ALL: @_objc_msgSend_fixup_insert_at_ = weak hidden global
void append(List *list, id object) {
    // LEGACY: call i32 @objc_msgSend(
    // MIXED: %msgSend_fn = load ptr, ptr @_objc_msgSend_fixup_count
    // MIXED: call i32 %msgSend_fn({{.*}}, ptr noundef @_objc_msgSend_fixup_count)
    // MIXED: call void @objc_msgSend(
    [list insert:object at:[list count]];
}

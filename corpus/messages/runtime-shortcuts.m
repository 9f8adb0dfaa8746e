// Newer runtimes have functions for the commonest messages.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ARC
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,CALLS
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fno-objc-convert-messages-to-runtime-calls \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,SENDS
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-runtime=macosx-10.6 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,SENDS

@interface Thing
+ (id)alloc;
+ (id)allocWithZone:(void *)zone;
- (id)init;
- (id)retain;
- (id)autorelease;
- (void)release;
@end

// CHECK-LABEL: define void @shortcuts(
// SENDS-COUNT-6: call {{.*}} @objc_msgSend(
void shortcuts(Thing *thing, void *zone) {
    // CALLS: call ptr @objc_alloc(
    // ARC: call ptr @objc_alloc(
    [Thing alloc];
    // CALLS: call ptr @objc_allocWithZone(
    [Thing allocWithZone:0];
    // CALLS: call ptr @objc_msgSend(
    [Thing allocWithZone:zone];
#if !__has_feature(objc_arc)
    // CALLS: call ptr @objc_retain(
    [thing retain];
    // CALLS: tail call ptr @objc_autorelease(
    [thing autorelease];
    // CALLS: call void @objc_release(
    [thing release];
#endif
}

// CHECK-LABEL: define ptr @create(
// CALLS: call ptr @objc_alloc_init(
id create(void) { return [[Thing alloc] init]; }

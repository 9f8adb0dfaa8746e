// A module that catches no object by its type has C++'s personality routine.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fobjc-arc-exceptions -fexceptions -fobjc-exceptions -emit-llvm -o - %s | FileCheck %s --check-prefix=CXX
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fobjc-arc-exceptions -fexceptions -fobjc-exceptions -DCATCHES -emit-llvm -o - %s | FileCheck %s --check-prefix=OBJC

void show(id);

// CXX:  define void @_Z7present{{.*}} personality ptr @__gxx_personality_v0
// OBJC: define void @_Z7present{{.*}} personality ptr @__objc_personality_v0
void present(id thing) { show(thing); }

#ifdef CATCHES
void attempt() {
    @try {
        show(0);
    } @catch (id error) {
    }
}
#endif

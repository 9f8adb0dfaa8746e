// A class is loaded from a reference, unless it is a stub or is visible only to the runtime.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@interface Base
+ (void)run;
@end

__attribute__((weak_import))
@interface Optional : Base
@end

__attribute__((objc_runtime_name("Renamed")))
@interface Spelled : Base
@end

__attribute__((objc_runtime_visible))
@interface Unexported : Base
@end

__attribute__((objc_class_stub, objc_subclassing_restricted))
@interface Stub : Base
@end

// CHECK: @"OBJC_CLASS_$_Optional" = extern_weak global
// CHECK: @"OBJC_CLASS_$_Renamed" = external global
// CHECK: = internal global ptr getelementptr (i8, ptr @"OBJC_CLASS_$_Stub", i32 1)
void run_all(void) {
    [Optional run];
    [Spelled run];
    // CHECK: call ptr @objc_lookUpClass(ptr @.str)
    [Unexported run];
    // CHECK: call ptr @objc_loadClassref(
    [Stub run];
}

// Layout strings tell the runtime which words of an object are strong and which are weak.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple thumbv7k-apple-watchos2 -fobjc-runtime=watchos-2 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

typedef struct { id key; long hash; __weak id owner; } Entry;

__attribute__((objc_root_class))
@interface Table {
    id first;
    __unsafe_unretained id unowned;
    Entry entries[2];
    long padding[20];
    id many[17];
}
@end

// CHECK: c"\01\11!\F0\7F\02\00", section "__TEXT,__objc_classname
// CHECK: c"A!\00", section "__TEXT,__objc_classname
@implementation Table
@end

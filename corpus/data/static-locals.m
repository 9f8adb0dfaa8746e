// A static local is named after its function or selector. In a block it is named after the last
// global that had an initialiser.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

int unrelated = 1;

// CHECK: @function.calls = internal global i32 0, align 4
// CHECK: @function.key = internal global ptr @function.key, align 8
// CHECK: @unrelated_block_invoke.runs = internal global i32 2, align 4
int function(void) {
    static int calls;
    static void *key = &key;
    return ^{
        static int runs = 2;
        return runs + calls;
    }();
}

__attribute__((objc_root_class))
@interface Counter
@end

// CHECK: @"add:to:.total" = internal global i64 0, align 8
@implementation Counter
- (long)add:(int)a to:(int)b {
    static long total;
    return total += a + b;
}
@end

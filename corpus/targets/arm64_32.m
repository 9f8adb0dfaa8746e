// arm64_32 passes small structs in words of 4 bytes, and places bit-fields as armv7 does.
// RUN: %clang_cc1 -triple arm64_32-apple-watchos9 -target-abi darwinpcs -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s

// CHECK: @"OBJC_IVAR_$_Flags.last" = {{.*}} i32 4,
__attribute__((objc_root_class))
@interface Flags {
    char first : 1;
    char : 0;
    char last;
}
@end
@implementation Flags
@end

typedef struct { void *first, *second; } Pair;
typedef float Wide __attribute__((vector_size(32)));
id make(void);

// CHECK-LABEL: define i64 @pass([2 x i32] %pair.coerce, <8 x float> noundef %wide)
// CHECK: call void asm sideeffect "mov\09fp, fp
Pair pass(Pair pair, Wide wide) {
    make();
    return pair;
}

// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15
// Correct: the getter copies the struct with a retain of each strong field.
// Observed: -[Shelf slot] is a bare llvm.memcpy; 16+ call __copy_constructor_8_8_s0.
// Reported: https://github.com/llvm/llvm-project/issues/56680

typedef struct { id item; } Slot;
__attribute__((objc_root_class))
@interface Shelf
@property (nonatomic) Slot slot;
@end
@implementation Shelf
@end

// CHECK-LABEL: @"\01-[Shelf slot]"(
// CHECK: call void @__copy_constructor_8_8_s0(ptr %retval,
